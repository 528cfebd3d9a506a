package ptx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

type token struct {
	text string
	line int
}

// scan splits PTX into tokens, without its comments and white space. Each process that uses the
// stand-in scans megabytes, which a regular expression would take about a second for.
func scan(source string) []token {
	var tokens []token
	line := 1
	for source != "" {
		text := source[:tokenLength(source)]
		source = source[len(text):]
		isComment := strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
		if isComment || strings.TrimSpace(text) == "" {
			line += strings.Count(text, "\n")
			continue
		}
		tokens = append(tokens, token{text, line})
	}
	return tokens
}

// tokenLength measures the comment, string, word or single character that source begins with.
func tokenLength(source string) int {
	switch {
	case strings.HasPrefix(source, "//"):
		comment, _, _ := strings.Cut(source, "\n")
		return len(comment)
	case strings.HasPrefix(source, "/*"):
		comment, _, closed := strings.Cut(source[2:], "*/")
		if closed {
			return len("/*") + len(comment) + len("*/")
		}
	case source[0] == '"':
		text, _, closed := strings.Cut(source[1:], `"`)
		if closed && !strings.Contains(text, "\n") {
			return len(text) + len(`""`)
		}
	}
	_, character := utf8.DecodeRuneInString(source)
	return max(character, wordLength(source))
}

// wordLength measures a name, opcode, register or number, such as ld.shared::cta.u32 or %tid.x.
func wordLength(source string) int {
	length := 0
	for length < len(source) {
		switch c := source[length]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '_', c == '$', c == '%', c == '.':
			length++
		case strings.HasPrefix(source[length:], "::"):
			length += len("::")
		default:
			return length
		}
	}
	return length
}

// refusal is why a translation stopped. It travels as a panic, which Translate recovers.
type refusal struct {
	line   int
	reason string
}

func (r refusal) Error() string { return fmt.Sprintf("PTX line %d: %s", r.line, r.reason) }

func refuse(line int, format string, args ...any) {
	panic(refusal{line, fmt.Sprintf(format, args...)})
}

// cursor reads tokens in order.
type cursor struct {
	tokens []token
	line   int // of the last token read
}

func (c *cursor) peek() string {
	if len(c.tokens) == 0 {
		return ""
	}
	return c.tokens[0].text
}

func (c *cursor) next() string {
	if len(c.tokens) == 0 {
		refuse(c.line, "the text ends early")
	}
	t := c.tokens[0]
	c.tokens, c.line = c.tokens[1:], t.line
	return t.text
}

func (c *cursor) accept(text string) bool {
	if c.peek() != text {
		return false
	}
	c.next()
	return true
}

func (c *cursor) expect(text string) {
	if got := c.next(); got != text {
		refuse(c.line, "expected %q, found %q", text, got)
	}
}

func (c *cursor) integer() int {
	negative := c.accept("-")
	text := c.next()
	n, ok := parseInteger(text)
	if !ok {
		refuse(c.line, "expected an integer, found %q", text)
	}
	if negative {
		return -int(n)
	}
	return int(n)
}

// list calls item for each of the comma-separated items before the closing token.
func (c *cursor) list(closing string, item func()) {
	if c.accept(closing) {
		return
	}
	for item(); c.accept(","); {
		item()
	}
	c.expect(closing)
}

// parseInteger returns a literal in two's complement.
func parseInteger(text string) (value uint64, ok bool) {
	digits, negative := strings.CutPrefix(text, "-")
	value, err := strconv.ParseUint(strings.TrimSuffix(digits, "U"), 0, 64)
	if negative {
		value = -value
	}
	return value, err == nil
}

// parseFloatBits reads the literals 0fXXXXXXXX and 0dXXXXXXXXXXXXXXXX.
func parseFloatBits(text string) (bits uint64, t dataType, ok bool) {
	switch lower := strings.ToLower(text); {
	case strings.HasPrefix(lower, "0f") && len(text) == 2+8:
		t = "f32"
	case strings.HasPrefix(lower, "0d") && len(text) == 2+16:
		t = "f64"
	default:
		return 0, "", false
	}
	bits, err := strconv.ParseUint(text[2:], 16, 64)
	return bits, t, err == nil
}

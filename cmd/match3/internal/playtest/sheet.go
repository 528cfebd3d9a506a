package playtest

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/match3-sim/match3/internal/format/text"
)

const maxSheetBytes = 16 << 20

// line is a row of a spreadsheet, with its number in the file. It has no blank cell at its end.
type line struct {
	number int
	cells  []string
}

func (l line) cell(column int) string {
	if column >= len(l.cells) {
		return ""
	}
	return l.cells[column]
}

// readSheet returns the rows of a file as each of the usual separators would split it.
func readSheet(r io.Reader) (splits [][]line, err error) {
	data, err := io.ReadAll(io.LimitReader(text.NewReader(r), maxSheetBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxSheetBytes:
		return nil, errors.New("the file is larger than 16 MiB")
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("the file is not text; save it as CSV in UTF-8")
	case !utf8.Valid(data):
		// This is what Excel's plain CSV is in, in western Europe and the Americas.
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
	}
	tidy := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "").Replace(string(data))
	// The comma is last, as it may be a decimal one.
	for _, separator := range "\t;|," {
		splits = append(splits, split(tidy, separator))
	}
	return splits, nil
}

// spacedQuote finds the spaces between a closing quote and the separator, which package csv would
// take for more of the cell.
var spacedQuote = regexp.MustCompile(`" +([\t;|,\n])`)

func split(text string, separator rune) (lines []line) {
	reader := csv.NewReader(strings.NewReader(spacedQuote.ReplaceAllString(text+"\n", `"$1`)))
	reader.Comma = separator
	reader.FieldsPerRecord = -1 // Rows may differ in length.
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'
	for {
		cells, err := reader.Read()
		if err != nil { // With lazy quotes, only the end of the text is an error.
			return lines
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			number, _ := reader.FieldPos(0)
			lines = append(lines, line{number, slices.Clip(cells)})
		}
	}
}

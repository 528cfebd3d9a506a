package ptx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
)

type parser struct{ cursor }

func parse(source string) *module {
	p := parser{cursor{tokens: scan(source)}}
	m := &module{}
	for p.peek() != "" {
		switch directive := p.next(); directive {
		case ".version":
			p.next()
		case ".target":
			target := p.next()
			if _, err := fmt.Sscanf(target+"\n", "sm_%d\n", &m.target); err != nil {
				p.unknownDirective(".target " + target)
			}
		case ".address_size":
			p.expect("64")
		case ".visible", ".weak": // linkage means nothing within one module
		case ".global", ".const", ".shared":
			m.variables = append(m.variables, p.declarations(directive)...)
		case ".entry", ".func":
			if f := p.function(directive == ".entry"); f != nil {
				m.functions = append(m.functions, f)
			}
		case ".extern":
			refuse(p.line, "unknown directive .extern: dynamic shared memory, printf and assert are not modeled")
		default:
			p.unknownDirective(directive)
		}
	}
	return m
}

func (p *parser) unknownDirective(directive string) {
	refuse(p.line, "unknown directive %s: teach it to internal/check/standin/ptx/parse.go", directive)
}

// function returns nil for a prototype.
func (p *parser) function(isKernel bool) *function {
	f := &function{line: p.line, isKernel: isKernel}
	f.results = p.parameters()
	f.name = p.next()
	f.params = p.parameters()
	for {
		switch directive := p.next(); directive {
		case ";":
			return nil
		case "{":
			f.body = p.block()
			return f
		case ".maxntid":
			size := p.extent()
			f.maxThreads = size[0] * size[1] * size[2]
		case ".reqntid":
			f.requiredBlock = p.extent()
		case ".minnctapersm", ".maxnreg": // these only steer register allocation
			p.integer()
		default:
			p.unknownDirective(directive)
		}
	}
}

func (p *parser) extent() [3]int {
	size := [3]int{p.integer(), 1, 1}
	for i := 1; i < len(size) && p.accept(","); i++ {
		size[i] = p.integer()
	}
	return size
}

func (p *parser) parameters() []*variable {
	var params []*variable
	if p.accept("(") {
		p.list(")", func() {
			p.expect(".param")
			params = append(params, p.declarator(p.specifiers(".param")))
		})
	}
	return params
}

// declarations reads what follows a state space, through the semicolon.
func (p *parser) declarations(space string) []*variable {
	var variables []*variable
	common := p.specifiers(space)
	p.list(";", func() { variables = append(variables, p.declarator(common)) })
	return variables
}

func (p *parser) specifiers(space string) variable {
	v := variable{line: p.line, space: space[1:]}
	if p.accept(".align") {
		v.align = p.integer()
	}
	typeName := p.next()
	v.dataType = dataType(strings.TrimPrefix(typeName, "."))
	if v.bytes = v.dataType.bytes(); v.bytes == 0 {
		refuse(p.line, "unknown type %s: add it to internal/check/standin/ptx/syntax.go", typeName)
	}
	v.align = cmp.Or(v.align, v.bytes)
	return v
}

func (p *parser) declarator(v variable) *variable {
	if v.name = p.next(); strings.HasPrefix(v.name, ".") {
		p.unknownDirective(v.name)
	}
	if p.accept("<") {
		v.series = p.integer()
		p.expect(">")
	}
	for p.accept("[") {
		v.bytes *= p.integer()
		p.expect("]")
	}
	if !p.accept("=") {
		return &v
	}
	element := func() {
		bits, _, isFloat := parseFloatBits(p.peek())
		if isFloat {
			p.next()
		} else {
			bits = uint64(p.integer())
		}
		v.initial = append(v.initial, binary.LittleEndian.AppendUint64(nil, bits)[:v.dataType.bytes()]...)
	}
	if p.accept("{") {
		p.list("}", element)
	} else {
		element()
	}
	return &v
}

// block reads through the closing brace.
func (p *parser) block() block {
	var b block
	for {
		switch first := p.next(); {
		case first == "}":
			return b
		case first == "{":
			b = append(b, p.block())
		case first == ".reg", first == ".param", first == ".shared", first == ".local":
			for _, v := range p.declarations(first) {
				b = append(b, v)
			}
		case first == ".pragma":
			// These two are hints to the assembler.
			if pragma := p.next(); pragma != `"nounroll"` && !strings.HasPrefix(pragma, `"used_bytes_mask `) {
				p.unknownDirective(".pragma " + pragma)
			}
			p.expect(";")
		case strings.HasPrefix(first, "."):
			p.unknownDirective(first)
		case p.accept(":"):
			b = append(b, p.labeled(first))
		default:
			b = append(b, p.instruction(first))
		}
	}
}

func (p *parser) labeled(name string) statement {
	if !p.accept(".branchtargets") {
		return label{p.line, name}
	}
	table := branchTable{name: name}
	p.list(";", func() { table.targets = append(table.targets, p.next()) })
	return table
}

func (p *parser) instruction(first string) *instruction {
	in := &instruction{line: p.line, opcode: first}
	if first == "@" {
		guard := p.scalar()
		in.guard, in.opcode = &guard, p.next()
	}
	p.list(";", func() { in.operands = append(in.operands, p.operand()) })
	return in
}

func (p *parser) operand() operand {
	switch {
	case p.accept("["):
		o := operand{kind: address, text: p.next()}
		if p.accept("+") {
			o.offset = p.integer()
		}
		p.expect("]")
		return o
	case p.accept("{"):
		return p.group(vector, "}")
	case p.accept("("):
		return p.group(callList, ")")
	}
	first := p.scalar()
	if p.accept("|") {
		return operand{kind: pair, items: []operand{first, p.scalar()}}
	}
	return first
}

func (p *parser) group(kind operandKind, closing string) operand {
	o := operand{kind: kind}
	p.list(closing, func() { o.items = append(o.items, p.scalar()) })
	return o
}

func (p *parser) scalar() operand {
	o := operand{negated: p.accept("!")}
	if p.accept("-") {
		o.text = "-"
	}
	o.text += p.next()
	return o
}

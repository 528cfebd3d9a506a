package ptx

import "strconv"

// dataType is a PTX type without its dot. The C++ side has a type of the same name for each.
type dataType string

var typeBytes = map[dataType]int{
	"pred": 1,
	"b8":   1, "b16": 2, "b32": 4, "b64": 8,
	"u8": 1, "u16": 2, "u32": 4, "u64": 8,
	"s8": 1, "s16": 2, "s32": 4, "s64": 8,
	"f32": 4, "f64": 8,
}

func (t dataType) bytes() int    { return typeBytes[t] }
func (t dataType) isFloat() bool { return t[0] == 'f' }

// sized is the type of the same kind with another size.
func (t dataType) sized(bytes int) dataType { return t[:1] + dataType(strconv.Itoa(8*bytes)) }

// raw is the untyped bits of the same size.
func (t dataType) raw() dataType { return dataType("b").sized(t.bytes()) }

type module struct {
	target    int // 80 for sm_80
	variables []*variable
	functions []*function
}

// variable is a register, a parameter, or memory in a state space.
type variable struct {
	line     int
	space    string // reg, param, global, const, shared or local
	name     string
	dataType dataType
	align    int
	bytes    int
	// series is n for the registers %r<n>.
	series  int
	initial []byte
}

type function struct {
	line            int
	name            string
	isKernel        bool
	results, params []*variable
	// maxThreads and requiredBlock are the launch bounds, or zero.
	maxThreads    int
	requiredBlock [3]int
	body          block
}

// A statement is a block, *variable, label, branchTable or *instruction.
type statement any

type block []statement

type label struct {
	line int
	name string
}

// branchTable lists the targets of a brx.idx.
type branchTable struct {
	name    string
	targets []string
}

type instruction struct {
	line     int
	guard    *operand
	opcode   string // with its modifiers: "mul.wide.u32"
	operands []operand
}

type operandKind int

const (
	scalar   operandKind = iota // a name or a literal
	address                     // [name+offset]
	vector                      // {a, b}
	pair                        // a|b
	callList                    // (a, b)
)

type operand struct {
	kind    operandKind
	text    string
	negated bool
	offset  int
	items   []operand
}

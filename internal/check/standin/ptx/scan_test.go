package ptx

import (
	"slices"
	"testing"
)

func TestScanDropsCommentsAndCountsLines(t *testing.T) {
	source := "ld.shared::cta.u32 %r1,[$a_b+-4]; // one \"\n/* two\n*/ L1:\t\"a b\" \"\n\" /* é"
	want := []token{
		{"ld.shared::cta.u32", 1}, {"%r1", 1}, {",", 1}, {"[", 1}, {"$a_b", 1}, {"+", 1}, {"-", 1}, {"4", 1}, {"]", 1}, {";", 1},
		{"L1", 3}, {":", 3}, {`"a b"`, 3},
		// A string or a comment that is not closed leaves its characters for the parser to refuse.
		{`"`, 3}, {`"`, 4}, {"/", 4}, {"*", 4}, {"é", 4},
	}
	got := scan(source)
	if !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

package devicetest

import (
	"flag"
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same cases every time, unless -rapid.seed or -rapid.checks is given.
func Property(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	defer setFlag(t, "rapid.seed", "1")()
	defer setFlag(t, "rapid.checks", fmt.Sprint(cases))()
	defer setFlag(t, "rapid.nofailfile", "true")()
	rapid.Check(t, property)
}

// setFlag sets a flag that is at its default, and returns the function that puts it back.
func setFlag(t *testing.T, name, value string) (restore func()) {
	setting := flag.Lookup(name)
	if setting.Value.String() != setting.DefValue {
		return func() {}
	}
	Check(t, setting.Value.Set(value))
	return func() { Check(t, setting.Value.Set(setting.DefValue)) }
}

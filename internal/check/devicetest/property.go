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
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": fmt.Sprint(cases), "rapid.nofailfile": "true"} {
		setting := flag.Lookup(name)
		if setting.Value.String() == setting.DefValue {
			Check(t, setting.Value.Set(value))
			defer func() { Check(t, setting.Value.Set(setting.DefValue)) }()
		}
	}
	rapid.Check(t, property)
}

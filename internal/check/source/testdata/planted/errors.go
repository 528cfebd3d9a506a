// Package planted has uses of cmp.Or for the test to judge.
package planted

import (
	"cmp"
	"os"
)

func ordersEffects() error { return cmp.Or(os.Chdir("a"), os.Chdir("b")) }

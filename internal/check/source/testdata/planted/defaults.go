package planted

import (
	"cmp"
	"os"
)

func choosesADefault() string { return cmp.Or(os.Getenv("NAME"), os.Getenv("USER")) }

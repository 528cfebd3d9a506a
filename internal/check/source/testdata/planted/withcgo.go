//go:build cgo

package planted

import "cmp"

func isNotTypeChecked(a, b error) error { return cmp.Or(a, b) }

func hasALiteral(size int) int { return cmp.Or(size, 1) }

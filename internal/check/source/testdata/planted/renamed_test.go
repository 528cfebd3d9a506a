package planted

import compare "cmp"

func picksAnError(failures []error) error { return compare.Or(failures...) }

// Package version names this release.
package version

// Number is the release's version. The Makefile and python/pyproject.toml read it from this line.
const Number = "0.2.0"

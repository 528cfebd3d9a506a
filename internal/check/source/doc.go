// Package source has the tests of the module's own source code: rules that no linter of ours checks.
package source

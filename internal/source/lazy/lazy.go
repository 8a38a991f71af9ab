// Package lazy defers compiling a regular expression until its first use.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression, and compiles it the first time.
type Pattern func() *regexp.Regexp

// Regexp is a deferred regexp.MustCompile.
func Regexp(expr string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

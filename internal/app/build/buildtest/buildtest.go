// Package buildtest compiles books for the tests of the writers.
package buildtest

import (
	"testing"

	"rulebook/internal/app/build"
)

// Compile returns the book at path, and stops the test if it has an error.
func Compile(tb testing.TB, path string, games build.Games) *build.Book {
	tb.Helper()
	book, diagnostics := build.Builder{Games: games}.Compile(path)
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	return book
}

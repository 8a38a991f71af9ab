// Package mdtest provides inputs and formatters for the tests of Markdown parsing and writing.
package mdtest

import (
	"os"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// Example is Markdown and the HTML that the specification gives for it.
type Example struct {
	Number         int
	Markdown, HTML string
}

// ReadSpecExamples returns every example, or skips the test if the specification is absent.
func ReadSpecExamples(tb testing.TB) []Example {
	tb.Helper()
	spec, err := os.ReadFile(testenv.RequireShared(tb, "corpus/commonmark/spec.txt"))
	if err != nil {
		tb.Fatal(err)
	}
	fence := strings.Repeat("`", 32)
	var examples []Example
	for i, part := range strings.Split(strings.ReplaceAll(string(spec), "→", "\t"), fence+" example\n")[1:] {
		example, _, _ := strings.Cut(part, fence)
		markdown, html, _ := strings.Cut(example, "\n.\n")
		examples = append(examples, Example{Number: i + 1, Markdown: markdown + "\n", HTML: html})
	}
	return examples
}

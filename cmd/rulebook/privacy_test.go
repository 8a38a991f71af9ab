package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/testenv"
)

// TestRandomPrivateTextIsInNoPublicFile builds seeded random books in every format, and searches every byte of the
// output directory, including the content of archives and PDF streams.
func TestRandomPrivateTextIsInNoPublicFile(t *testing.T) {
	testenv.MarkIntegration(t)
	const chapterCount = 60
	for seed, dialect := range mdtest.PrivateDialects {
		t.Run(dialect.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 2))
			book, output := filepath.Join(t.TempDir(), "book"), filepath.Join(t.TempDir(), "out")
			testenv.WriteFiles(t, book, dialect.Settings)
			for i := range chapterCount {
				testenv.WriteFiles(t, book, dialect.GeneratePrivateFiles(random, fmt.Sprint("c", i)))
			}
			// An error stops the whole build, so the chapters that are rejected are removed first.
			_, diagnostics := build.Builder{}.Compile(book)
			for _, diagnostic := range diagnostics {
				if name := filepath.Base(diagnostic.Pos.File); diagnostics.HasErrors() &&
					diagnostic.Severity == "error" {
					must(t, os.WriteFile(filepath.Join(book, name), []byte("Rejected.\n"), 0o666))
				}
			}
			if _, stderr, code := runArgs(t, "build", book, "--out", output, "--format", allFormats); code != 0 {
				t.Fatalf("exit code %d\n%s", code, stderr)
			}
			assertNoMatch(t, output, regexp.MustCompile("(?i)"+mdtest.PrivateWord))
			if count := strings.Count(readFile(t, filepath.Join(output, "book", "rulebook.md")),
				"# "+mdtest.PublicWord); count < chapterCount*3/4 {
				t.Errorf("only %d of %d chapters have their public text", count, chapterCount)
			}
		})
	}
}

// Package lint finds the defects that any rulebook can have, whatever its rules: roll tables that do not fit their
// dice, wrong averages and typed page numbers.
package lint

import (
	"regexp"
	"slices"
	"sync"

	"rulebook/dice"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
)

// The codes of this package's findings.
const (
	codeGap       = "roll-gap"
	codeOverlap   = "roll-overlap"
	codeRange     = "roll-range"
	codeAverage   = "average"
	codeTypedPage = "typed-page"
)

// CheckBook returns the book's findings in order of position, including those that RemoveSuppressed would remove.
func CheckBook(book *doc.Book) diag.List {
	chapters := listDistinctChapters(book)
	findings, averages := make([]diag.List, len(chapters)), make([][]statedAverage, len(chapters))
	pagePattern := sync.OnceValue(func() *regexp.Regexp { return newPagePattern(book.Locale()) })
	parallel.For(len(chapters), func(i int) {
		findings[i] = append(checkRolls(chapters[i]), checkTypedPages(pagePattern, chapters[i])...)
		averages[i] = findStatedAverages(book.Locale(), chapters[i])
	})
	return append(slices.Concat(findings...), checkAverages(slices.Concat(averages...))...).Sorted()
}

// hasExtendedNotation reports whether e explodes, rerolls or the like, which games notate in different ways.
func hasExtendedNotation(e dice.Expr) bool {
	for _, t := range e.Terms() {
		if t != (dice.Term{
			Count: t.Count, Sides: t.Sides, Fudge: t.Fudge, Keep: t.Keep, Lowest: t.Lowest, Compare: t.Compare,
			Target: t.Target, Factor: t.Factor,
		}) {
			return true
		}
	}
	return false
}

// listDistinctChapters returns each chapter once, however many documents include it. The chapters that one file
// generates from records differ only in their paths.
func listDistinctChapters(book *doc.Book) []*doc.Chapter {
	var chapters []*doc.Chapter
	type identity struct{ file, path string }
	seen := map[identity]bool{}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			if id := (identity{chapter.Pos.File, chapter.Path}); !seen[id] {
				chapters, seen[id] = append(chapters, chapter), true
			}
		}
	}
	return chapters
}

// RemoveSuppressed returns list without the findings that a lint-ignore comment covers. A finding is a warning with a
// code. An error, such as a failed assert, is never removed.
func RemoveSuppressed(book *doc.Book, list diag.List) diag.List {
	if len(list) == 0 {
		return list
	}
	suppressed := map[suppressedLine]bool{}
	for span := range collectSuppressedSpans(book) {
		for at := span.first; at.line <= span.last; at.line++ {
			suppressed[at] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(list), func(d diag.Diagnostic) bool {
		covers := func(code string) bool { return suppressed[suppressedLine{d.Pos.File, d.Pos.Line, code}] }
		return d.Severity == diag.Warning && d.Code != "" && (covers(anyCode) || covers(d.Code))
	})
}

type suppressedLine struct {
	file string
	line int32
	code string
}

type suppressedSpan struct {
	first suppressedLine
	last  int32
}

const anyCode = "*"

// collectSuppressedSpans returns a set, because a block may repeat the same comment many times.
func collectSuppressedSpans(book *doc.Book) map[suppressedSpan]bool {
	spans := map[suppressedSpan]bool{}
	for _, chapter := range listDistinctChapters(book) {
		for _, s := range chapter.Suppressions {
			codes := s.Codes
			if len(codes) == 0 {
				codes = []string{anyCode}
			}
			for _, code := range codes {
				spans[suppressedSpan{suppressedLine{s.File, s.FirstLine, code}, s.LastLine}] = true
			}
		}
	}
	return spans
}

package check

import (
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/template/expand"
	"rulebook/internal/verify/figure"
)

// The codes of this package's diagnostics, which docs/check-json.md lists. A figure's code ends in its figure.Kind.
const (
	figureCodePrefix = "figure-"
	goldenCodePrefix = "golden-"

	// CodeChanged is for a figure whose value differs from the published one.
	CodeChanged = figureCodePrefix + string(figure.Changed)
	// CodeMoved is for a figure that has its published value, but another location or call.
	CodeMoved = figureCodePrefix + string(figure.Moved)

	codeMissing     = goldenCodePrefix + "missing"
	codeDiffers     = goldenCodePrefix + "differs"
	codeCorrupt     = goldenCodePrefix + "damaged"
	codeOrphan      = goldenCodePrefix + "orphan"
	codeOutdated    = goldenCodePrefix + "outdated"
	codeBookRemoved = "book-removed"
	codeBehavior    = "behaviour-changed" //nolint:misspell // The code is released.
	codeStale       = "explanation-stale"
	codeUnprinted   = "entry-unprinted"
)

// IsChangeCode reports whether code is that of a changed figure, behavior, entry or assertion.
func IsChangeCode(code string) bool {
	return strings.HasPrefix(code, figureCodePrefix) ||
		slices.Contains([]string{codeBehavior, codeStale, codeUnprinted, expand.CodeAssert}, code)
}

// Report is the result of checking one or more books.
type Report struct {
	// Books are those that compiled.
	Books     []*build.Book
	Documents []Document
	// Diagnostics holds lint findings as errors.
	Diagnostics diag.List
	// Linted names the books that have no goldens to compare with.
	Linted []string
	// Updated lists the golden directories that were rewritten.
	Updated []string
	Unused  []Unused

	outdatedPaths []string
}

// Document is the result for one document.
type Document struct {
	Book, Name string
	// RulesUnused is set when the book has rules, and no figure in any document.
	RulesUnused bool
	// Total counts the computed figures, and any that were published and are gone. Passed counts those that equal
	// their published value.
	Passed, Total int
	Inventory     figure.Inventory
	Changes       []figure.Change
	// Diff is the unified diff from the golden Markdown, or "".
	Diff string

	// Unconfirmed has the position of each sentence that needs confirmation.
	Unconfirmed []diag.Pos
}

// Unused is a rule that its book neither prints nor explains, or an unprinted entry of a partly printed collection.
type Unused struct {
	Book string
	// Rule is the rule's name or the entry's call. Collection is the call of the entry's list or map, or "".
	Rule, Collection string
	// Pos is where a rule is defined or, for a Go game, where book.toml names the game. For an entry, it is where
	// another entry is printed.
	Pos diag.Pos
}

// OK reports whether the check passed.
func (r *Report) OK() bool { return !r.Diagnostics.HasErrors() }

// Count returns the number of figures that passed, and of all figures, over every document.
func (r *Report) Count() (passed, total int) {
	for _, d := range r.Documents {
		passed, total = passed+d.Passed, total+d.Total
	}
	return passed, total
}

// Summary returns the document's line of output, such as "custodians/gm-screen: 58 of 58 figures".
func (d Document) Summary() string {
	line := fmt.Sprintf("%s/%s: %d of %d figures", d.Book, d.Name, d.Passed, d.Total)
	if d.RulesUnused {
		line = fmt.Sprintf("%s/%s: no figures", d.Book, d.Name)
	}
	var others []string
	for _, origin := range []doc.Origin{doc.Given, doc.Literal, doc.Typed} {
		if count := d.Inventory.Count(origin); count > 0 {
			others = append(others, fmt.Sprint(count, " ", figure.OriginName(origin)))
		}
	}
	if len(others) > 0 {
		line += " (and " + strings.Join(others, ", ") + ")"
	}
	return line
}

// FormatDiagnostics returns the diagnostics, the diffs, and the commands that would accept the changes.
func (r *Report) FormatDiagnostics() string {
	var b strings.Builder
	b.WriteString(r.Diagnostics.String())
	var unconfirmed []diag.Pos
	for _, d := range r.Documents {
		if unconfirmed = append(unconfirmed, d.Unconfirmed...); d.Diff != "" {
			b.WriteString("\n" + truncateDiff(d.Diff))
		}
	}
	if len(r.Updated) == 0 && slices.ContainsFunc(r.Diagnostics, isResolvedByUpdate) {
		b.WriteString("\nIf these changes are intended, accept them with: rulebook check --update\n")
	}
	if len(unconfirmed) > 0 {
		fmt.Fprintf(&b, "\nReread each sentence above whose rule changed. Edit it or, if it is still true, run:\n"+
			"  rulebook check --update --confirm %s:%d\n", unconfirmed[0].File, unconfirmed[0].Line)
	}
	return b.String()
}

func isResolvedByUpdate(d diag.Diagnostic) bool {
	isChange := IsChangeCode(d.Code) && d.Code != expand.CodeAssert
	return d.Severity == diag.Error && (isChange || strings.HasPrefix(d.Code, goldenCodePrefix))
}

func truncateDiff(diff string) string {
	const maxLines = 80
	lines := strings.SplitAfter(diff, "\n")
	if len(lines) <= maxLines+1 {
		return diff
	}
	omitted := len(lines) - 1 - maxLines
	return fmt.Sprintf("%s… and %d more lines; --json gives them all\n", strings.Join(lines[:maxLines], ""), omitted)
}

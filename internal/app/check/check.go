// Package check compares a book with what was last published, and accepts changes.
package check

import (
	"slices"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/verify/behavior"
)

// Options configure Run.
type Options struct {
	// Update first accepts each book that builds, except for the sentences that need confirmation.
	Update bool
	// Confirm lists the sentences to accept unchanged, each as FILE:LINE, or is ConfirmAll.
	Confirm []string
	// Prompt, if set, is asked about each other such sentence, and reports whether it is still true.
	Prompt func(diag.Diagnostic) bool
	// SkipLayout skips the check that screens and cards fit their pages.
	SkipLayout bool
	// StopAtChange reports only the first changed figure or stale sentence of a book that has one, which is faster.
	StopAtChange bool
}

// Run checks the books at paths.
func Run(builder build.Builder, paths []string, options Options) *Report {
	report := &Report{}
	builder.KeepsCheckData = true
	confirmer := newConfirmer(options)
	for _, path := range paths {
		report.checkBook(builder, path, options, confirmer)
	}
	report.Diagnostics.Add(confirmer.reportUnmatched()...)
	return report
}

// Migrate rewrites the goldens of the books at paths in the current format, unless the check fails. That check does not
// compare prose, so the new Markdown goldens have the current text. A book without goldens stays without.
func Migrate(builder build.Builder, paths []string) *Report {
	report := Run(builder, paths, Options{SkipLayout: true})
	if !report.OK() || len(report.outdatedPaths) == 0 {
		return report
	}
	return Run(builder, report.outdatedPaths, Options{Update: true, SkipLayout: true})
}

func (r *Report) checkBook(builder build.Builder, path string, options Options, confirmer *confirmer) {
	book, diagnostics := builder.Compile(path)
	if book == nil {
		r.addFindings(diagnostics, nil, false)
		return
	}
	r.Books = append(r.Books, book)
	overflows := make(chan diag.List, 1)
	go func() {
		defer close(overflows)
		if !options.SkipLayout {
			overflows <- builder.CheckOverflow(book)
		}
	}()
	defer func() { r.Diagnostics.Add(<-overflows...) }()

	c := newComparison(book, builder.Cache)
	if options.StopAtChange && c.findFirstChange() {
		r.Diagnostics.Add(c.diagnostics...)
		return
	}
	c.probes = behavior.NewProbes(book.Rules, book.Sources)
	c.unprinted = behavior.FindUnprintedEntries(book.Globals, book.Inventories)
	isUpdated := options.Update && !diagnostics.HasErrors()
	if isUpdated {
		if err := c.update(builder, path, confirmer); err != nil {
			r.Diagnostics.Add(diag.From(diag.Pos{}, err))
			return
		}
		r.Updated = append(r.Updated, book.Plan.GoldenDir())
		c.loadGoldens()
	}
	r.addFindings(diagnostics, book, c.hasGoldens() && !c.isOutdated())
	r.Unused = append(r.Unused, c.listUnused()...)
	if book.Plan.IsPlainMarkdown && !c.hasGoldens() {
		r.Linted = append(r.Linted, book.Doc.Name)
		return
	}
	if c.isOutdated() {
		r.outdatedPaths = append(r.outdatedPaths, path)
	}
	r.Documents = append(r.Documents, c.compare(isUpdated)...)
	for _, diagnostic := range c.diagnostics {
		if diagnostic.Code != codeBookRemoved || !slices.Contains(r.Diagnostics, diagnostic) {
			r.Diagnostics.Add(diagnostic)
		}
	}
}

// addFindings adds a book's diagnostics, with lint findings as errors. An advisory finding, or a broken wikilink,
// which is normal in a directory of notes, is an error only if isAccepted: the book has up-to-date goldens.
func (r *Report) addFindings(diagnostics diag.List, book *build.Book, isAccepted bool) {
	for _, diagnostic := range diagnostics {
		isFinding := diagnostic.Code != "" && !diagnostic.Hint
		if isFinding && (isAccepted || !diagnostic.Advisory && !isBrokenWikilink(diagnostic, book)) {
			diagnostic.Severity = diag.Error
		}
		r.Diagnostics.Add(diagnostic)
	}
}

func isBrokenWikilink(finding diag.Diagnostic, book *build.Book) bool {
	if book == nil || !strings.HasPrefix(finding.Code, "broken-") {
		return false
	}
	file, _ := book.Plan.Root.ReadText(finding.Pos.File, diag.Pos{}) // Compile has reported any read error.
	if file == nil {
		return false
	}
	lines := strings.SplitN(file.Text, "\n", int(finding.Pos.Line)+1)
	line := []rune(lines[max(0, min(int(finding.Pos.Line), len(lines))-1)])
	link := string(line[max(0, min(int(finding.Pos.Col)-1, len(line))):])
	return strings.HasPrefix(strings.TrimPrefix(link, "!"), "[[")
}

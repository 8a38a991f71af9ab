package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/verify/behavior"
	"rulebook/internal/verify/figure"
	"rulebook/internal/verify/ledger"
	"rulebook/internal/write"
	"rulebook/internal/write/md"
)

// compare adds a diagnostic for each difference from the goldens. With isUpdated the probes have just been run, and are
// not run again.
func (c *comparison) compare(isUpdated bool) []Document {
	var recorded []ledger.ProbeResults
	for _, golden := range c.goldens {
		if golden != nil {
			recorded = append(recorded, golden.Probes...)
		}
	}
	probeResults := c.probes.GetPublishedResults(recorded)
	documents := make([]Document, len(c.goldens))
	for i := range documents {
		documents[i] = c.compareDocument(i, probeResults)
	}
	groups := groupChanges(documents, c.book.Globals)
	for _, group := range groups {
		c.diagnostics.Add(group.describe())
	}
	if !isUpdated {
		for _, change := range c.verifyProbes(probeResults) {
			if !slices.ContainsFunc(groups, func(group changeGroup) bool { return group.rule == change.Rule }) {
				c.diagnostics.Add(describeBehaviorChange(documents[change.Document].Name, change))
			}
		}
	}
	c.reportOrphans()
	if c.isOutdated() {
		c.diagnostics.Add(diag.Warnf(c.getGoldenPos(""), "these goldens have an earlier format, so only their figures "+
			"and behavior were compared; run rulebook check --update to convert them").WithCode(codeOutdated))
	} else if !isUpdated && !c.diagnostics.HasErrors() {
		c.comparePlayersGoldens()
	}
	hasRules := c.book.Plan.Game.Name != "" || c.book.Plan.Module.Name != ""
	hasFigures := slices.ContainsFunc(documents, func(d Document) bool { return d.Total > 0 })
	for i := range documents {
		documents[i].RulesUnused = hasRules && !hasFigures
	}
	return documents
}

// findFirstChange adds a diagnostic for one figure whose value has changed, or for a document's stale sentences, and
// reports whether there was any.
func (c *comparison) findFirstChange() bool {
	for i, golden := range c.goldens {
		if golden == nil {
			continue
		}
		document := c.book.Doc.Documents[i]
		for _, change := range golden.CompareFigures(c.book.Inventories[i].Figures, c.book.Doc.Locale()) {
			if change.Kind != figure.Moved {
				c.diagnostics.Add(changeGroup{changes: []documentChange{{change, document.Name}}}.describe())
				return true
			}
		}
		if c.compareSentences(new(Document), golden, document); len(c.diagnostics) > 0 {
			return true
		}
	}
	return false
}

func (c *comparison) compareDocument(index int, probeResults []string) Document {
	document, golden := c.book.Doc.Documents[index], c.goldens[index]
	result := Document{Book: c.book.Doc.Name, Name: document.Name, Inventory: c.book.Inventories[index]}
	result.Total = result.Inventory.Count(doc.Computed)
	if err := c.loadErrors[index]; err != nil {
		c.diagnostics.Add(diag.From(document.Pos, err).WithCode(codeCorrupt))
		return result
	}
	if golden == nil {
		c.reportMissing(document, ledger.FiguresSuffix)
		return result
	}
	diagnosticCount := len(c.diagnostics)
	result.Changes = golden.CompareFigures(result.Inventory.Figures, c.book.Doc.Locale())
	result.countPassed()
	c.compareSentences(&result, golden, document)
	if golden.Converted {
		return result
	}
	c.compareUnprinted(index)
	c.compareAssets(golden, document)

	// Any difference in the text of a golden fails. It needs a diagnostic of its own only if none explains it.
	isExplained := func() bool { return len(c.diagnostics) > diagnosticCount || len(result.Changes) > 0 }
	compareText := func(stored *source.File, suffix, expected string) {
		if stored == nil && expected != "" {
			c.reportMissing(document, suffix)
		} else if stored != nil && !isExplained() && stored.Text != expected {
			c.reportDifference(stored, expected)
		}
	}
	markdown := source.Clean(string(md.RenderGolden(c.book.Doc, document)))
	if stored := golden.Markdown; stored != nil && stored.Text != markdown {
		result.Diff = udiff.Unified(stored.Name+" (published)", stored.Name+" (now)", stored.Text, markdown)
	}
	compareText(golden.Markdown, ledger.MarkdownSuffix, markdown)
	if !isExplained() || golden.TablesFile == nil {
		figures, tables := c.buildLedger(index, probeResults).Encode()
		compareText(golden.FiguresFile, ledger.FiguresSuffix, source.Clean(figures))
		// One that is not needed must be absent.
		compareText(golden.TablesFile, ledger.TablesSuffix, source.Clean(tables))
	}
	return result
}

func (d *Document) countPassed() {
	d.Passed = d.Total
	for _, change := range d.Changes {
		switch {
		case change.Latest().Origin != doc.Computed || change.Kind == figure.Moved:
		case change.Kind == figure.Removed:
			d.Total++
		default:
			d.Passed--
		}
	}
}

func (c *comparison) compareSentences(result *Document, golden *ledger.Golden, document *doc.Document) {
	var previous behavior.StaleSentence
	for _, stale := range behavior.FindStaleSentences(golden.Tables, document) {
		if stale.Explanation == previous.Explanation && (previous.NeedsConfirmation() || !stale.NeedsConfirmation()) {
			continue // One example is enough for a sentence with several marks.
		}
		c.diagnostics.Add(describeStaleSentence(document.Name, stale))
		if previous = stale; stale.NeedsConfirmation() {
			result.Unconfirmed = append(result.Unconfirmed, stale.Position())
		}
	}
}

func describeStaleSentence(documentName string, s behavior.StaleSentence) diag.Diagnostic {
	consequence := "is this still true? “" + s.Sentence + "”"
	switch {
	case s.Table.Field != nil:
		consequence = "the sheets that players hold are out of date"
	case !s.NeedsConfirmation():
		consequence = "its sentence now reads “" + s.Sentence + "”"
	}
	if s.Count == 0 {
		return diag.Errorf(s.Position(), "%s: the inputs of %s have changed, so its results cannot be compared; %s",
			documentName, s.Table.Rule, consequence).WithCode(codeStale)
	}
	count := ""
	if resultCount := len(s.Table.Results); resultCount > 1 {
		count = fmt.Sprintf(" (%d of %d results differ)", s.Count, resultCount)
	}
	example := strings.TrimSuffix(s.Table.Rule+", "+s.Inputs, ", ")
	return diag.Errorf(s.Position(), "%s: %s: was %s, now %s%s; %s", documentName, example, s.Was, s.Now, count,
		consequence).
		WithCode(codeStale)
}

func describeBehaviorChange(documentName string, change behavior.Change) diag.Diagnostic {
	message := fmt.Sprintf("%s: %s has changed: %s was %s, now %s",
		documentName, change.Rule, change.Example, cmp.Or(change.Was, "something else"), change.Now)
	if change.BookCallUnchanged {
		message += fmt.Sprintf(", though %s is the same; reread what the book says of it", change.Text)
	}
	return diag.Errorf(change.Pos, "%s", message).WithCode(codeBehavior)
}

// compareUnprinted reports, once for each collection, the unprinted entries that no ledger of the book has accepted.
func (c *comparison) compareUnprinted(index int) {
	accepted := map[string]bool{}
	for _, golden := range c.goldens {
		for i := 0; golden != nil && i < len(golden.Unprinted); i++ {
			accepted[golden.Unprinted[i]] = true
		}
	}
	var firsts []behavior.UnprintedEntry
	calls := map[string][]string{}
	for _, entry := range c.unprinted {
		if entry.Document != index || accepted[entry.Call] {
			continue
		}
		if calls[entry.Collection] == nil {
			firsts = append(firsts, entry)
		}
		calls[entry.Collection] = append(calls[entry.Collection], entry.Call)
	}
	for _, entry := range firsts {
		c.addError(codeUnprinted, entry.Pos,
			"%s: the book prints part of %s, but not %s; print it, or accept the omission",
			c.book.Doc.Documents[index].Name, entry.Collection, strings.Join(calls[entry.Collection], ", "))
	}
}

// compareAssets reports each image and handout whose content has changed, and so its published path.
func (c *comparison) compareAssets(golden *ledger.Golden, document *doc.Document) {
	assets := collectAssets(document)
	removeHash := func(published string) string { return published[:strings.LastIndexByte(published, '-')+1] }
	published, replaced := map[string]bool{}, map[string]bool{}
	for _, file := range golden.Files {
		if _, isCurrent := assets[file]; !isCurrent {
			replaced[removeHash(file)] = true
		}
		published[file] = true
	}
	for _, file := range slices.Sorted(maps.Keys(assets)) {
		if !published[file] && replaced[removeHash(file)] {
			c.addError(codeDiffers, assets[file].pos, "%s: %s has changed since it was published", document.Name,
				assets[file].name)
		}
	}
}

func (c *comparison) comparePlayersGoldens() {
	files, err := c.encodePlayersGoldens()
	if err != nil {
		c.diagnostics.Add(diag.From(diag.Pos{}, err))
	}
	for _, file := range files {
		switch stored, err := c.read(file.Path); {
		case err != nil:
			c.diagnostics.Add(diag.From(diag.Pos{}, err).WithCode(codeCorrupt))
		case stored == nil:
			c.addError(codeMissing, c.getGoldenPos(file.Path), "this golden of the players' edition is missing")
		case stored.Text != source.Clean(string(file.Data)):
			c.reportDifference(stored, source.Clean(string(file.Data)))
		}
	}
	for _, stem := range c.listLedgerStems(project.PlayersDir + "/*") {
		name := stem + ledger.FiguresSuffix
		if err == nil && !slices.ContainsFunc(files, func(file write.File) bool {
			return strings.EqualFold(file.Path, name)
		}) {
			c.addError(codeOrphan, c.getGoldenPos(name),
				"this was published for a players' edition that the book no longer has")
		}
	}
}

func (c *comparison) reportMissing(document *doc.Document, suffix string) {
	c.addError(codeMissing, document.Pos, "%s is missing, so there is nothing to check %s against",
		c.getGoldenPos(document.Name+suffix).File, document.Name)
}

// reportDifference reports a golden at its first byte that differs from expected.
func (c *comparison) reportDifference(stored *source.File, expected string) {
	offset := 0
	for offset < min(len(expected), len(stored.Text)) && expected[offset] == stored.Text[offset] {
		offset++
	}
	c.addError(codeDiffers, stored.Pos(len(strings.ToValidUTF8(stored.Text[:offset], ""))),
		"this golden differs from what the book now gives: either it was edited, or the rules or the text changed")
}

// listUnused returns the rules that no chapter uses, and then the unprinted entries.
func (c *comparison) listUnused() (unused []Unused) {
	book := c.book
	if book.Rules == nil {
		return nil
	}
	chapters := slices.Concat(book.Sources...)
	for _, name := range slices.Sorted(maps.Keys(book.Rules.Values)) {
		if !slices.ContainsFunc(chapters, func(chapter *source.Expanded) bool { return chapter.Uses.Rules[name] }) {
			pos := cmp.Or(book.Rules.Definitions[name], book.Plan.Game.Pos, book.Plan.Module.Pos)
			unused = append(unused, Unused{Book: book.Doc.Name, Rule: name, Pos: pos})
		}
	}
	for _, entry := range c.unprinted {
		unused = append(unused, Unused{
			Book: book.Doc.Name, Rule: entry.Call, Collection: entry.Collection, Pos: entry.Pos,
		})
	}
	return unused
}

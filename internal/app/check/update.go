package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/app/output"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project"
	"rulebook/internal/verify/behavior"
	"rulebook/internal/verify/ledger"
	"rulebook/internal/write"
)

// ConfirmAll is the element of Options.Confirm that confirms every sentence.
const ConfirmAll = "all"

// update rewrites the book's goldens. An unconfirmed sentence keeps its published table, so it still fails the check.
func (c *comparison) update(builder build.Builder, path string, confirmer *confirmer) error {
	files, err := c.encodePlayersGoldens()
	if err != nil {
		return err
	}
	probeResults := runProbes(builder, path, c.probes)
	for i, document := range c.book.Doc.Documents {
		current := c.buildLedger(i, probeResults)
		hasSentences := slices.ContainsFunc(current.Tables, func(table ledger.Table) bool {
			return table.Wording != ""
		})
		if err := c.loadErrors[i]; err != nil && hasSentences && !confirmer.all {
			diagnostic := diag.From(diag.Pos{}, err).WithCode(codeCorrupt)
			diagnostic.Message += "; restore it from git (in a merge, take either side), or reread every sentence " +
				"that " +
				"explains a rule and pass --confirm all"
			return diagnostic
		}
		if golden := c.goldens[i]; golden != nil {
			restoreUnconfirmed(current.Tables, golden.Tables, document, confirmer)
		}
		files = append(files, encodeGoldens(document.Name, c.book, document, current)...)
	}
	root := c.book.Plan.Root.Dir
	directory, err := filepath.Rel(root, c.book.Plan.GoldenDir())
	if err != nil {
		return err
	}
	return output.ReplaceFiles(root, directory, files, c.listObsoleteFiles(files)...)
}

// restoreUnconfirmed puts the published table in place of each of current whose sentence is not confirmed.
func restoreUnconfirmed(current, published []ledger.Table, document *doc.Document, confirmer *confirmer) {
	for _, stale := range behavior.FindStaleSentences(published, document) {
		if stale.NeedsConfirmation() && !confirmer.confirm(document.Name, stale) {
			i := slices.IndexFunc(current, func(table ledger.Table) bool { return table.RuleTable == stale.Table })
			current[i].RuleTable = stale.Published.RuleTable
		}
	}
}

// listObsoleteFiles returns the files of an earlier update that are not among the current ones.
func (c *comparison) listObsoleteFiles(current []write.File) []string {
	names := []string{ledger.ObsoleteFile}
	for _, stem := range slices.Concat(c.listLedgerStems("*"), c.listLedgerStems(project.PlayersDir+"/*")) {
		names = append(names, stem+ledger.FiguresSuffix, stem+ledger.TablesSuffix, stem+ledger.MarkdownSuffix)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(current, func(file write.File) bool { return strings.EqualFold(file.Path, name) })
	})
}

// A confirmer decides which sentences are accepted although their rule changed and their wording did not.
type confirmer struct {
	all       bool
	requested []string
	matched   map[string]bool
	prompt    func(diag.Diagnostic) bool
	// answers has the decision for each sentence, which may have several marks and be in several documents.
	answers map[sentenceKey]bool
}

type sentenceKey struct {
	pos      diag.Pos
	sentence string
}

func newConfirmer(options Options) *confirmer {
	return &confirmer{
		all: slices.Contains(options.Confirm, ConfirmAll), requested: options.Confirm, prompt: options.Prompt,
		matched: map[string]bool{ConfirmAll: true}, answers: map[sentenceKey]bool{},
	}
}

// ParsePosition splits an element of Options.Confirm into its file and line. A column after the line is ignored.
func ParsePosition(text string) (file string, line int, err error) {
	file = strings.TrimSuffix(text, ":")
	for range 2 {
		rest, digits, _ := strings.CutLast(file, ":")
		number, err := strconv.Atoi(digits)
		if err != nil {
			break
		}
		file, line = rest, number
	}
	if line < 1 || file == "" {
		return "", 0, fmt.Errorf("--confirm takes FILE:LINE or %s, not %q", ConfirmAll, text)
	}
	return file, line, nil
}

func (c *confirmer) confirm(documentName string, stale behavior.StaleSentence) bool {
	key := sentenceKey{stale.Pos, stale.Sentence}
	for _, request := range c.requested {
		file, line, _ := ParsePosition(request) // An invalid request matches nothing, and is reported.
		for _, pos := range []diag.Pos{stale.Table.Pos, stale.Pos} {
			if int(pos.Line) == line && project.IsSameFile(file, pos.File) {
				c.matched[request], c.answers[key] = true, true
			}
		}
	}
	if _, isAnswered := c.answers[key]; !isAnswered && !c.all && c.prompt != nil {
		c.answers[key] = c.prompt(describeStaleSentence(documentName, stale))
	}
	return c.all || c.answers[key]
}

func (c *confirmer) reportUnmatched() (diagnostics diag.List) {
	for _, request := range c.requested {
		if !c.matched[request] {
			diagnostics.Errorf(diag.Pos{}, "--confirm %s: no sentence at that position needs confirmation", request)
		}
	}
	return diagnostics
}

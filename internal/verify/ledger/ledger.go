// Package ledger reads and writes the record of a published document: its figures, the behavior of its rules, and the
// files that it links to. docs/checking.md specifies the format.
package ledger

import (
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/verify/figure"
)

// A document's goldens are named after it, with these suffixes.
const (
	FiguresSuffix  = ".figures"
	TablesSuffix   = ".tables"
	MarkdownSuffix = ".md"
)

const (
	currentFormat = 3
	headerPrefix  = "rulebook-figures "
)

// The first field of each kind of record. A figure's is its origin, and a continuation line's is empty.
const (
	sectionKeyword   = "section"
	explainsKeyword  = "explains"
	sentenceKeyword  = "sentence"
	sheetKeyword     = "sheet"
	nearbyKeyword    = "nearby"
	unprintedKeyword = "unprinted"
	fileKeyword      = "file"
	includeKeyword   = "include"
)

// Ledger is what is recorded of one document.
type Ledger struct {
	Figures []figure.Entry
	Tables  []Table
	Probes  []ProbeResults
	// Unprinted has the call of each unprinted entry of a list or map that the document prints in part.
	Unprinted []string
	// Files has the doc.Asset.Path, which includes a content hash, of each image and handout.
	Files []string
}

// Table is a rule's results over its inputs.
type Table struct {
	*doc.RuleTable
	// Wording is the doc.Explanation.Wording of the sentence that explains the rule, or "" if none is recorded.
	Wording string
}

// ProbeResults holds a call's own result, and then one run of results for each direction in which an input is varied.
type ProbeResults struct {
	Call    string
	Results [][]string
}

// Golden is a document's stored ledger and Markdown.
type Golden struct {
	Ledger
	// FiguresFile is never nil. TablesFile and Markdown are nil if the file does not exist.
	FiguresFile, TablesFile, Markdown *source.File
	// Converted is set if the files have an earlier format. They then record only Figures, Tables and Probes, and
	// their text cannot be compared with what this release writes.
	Converted bool

	omitsWords, requiresTables bool
}

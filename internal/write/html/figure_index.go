package html

import (
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/doc"
)

// figureIndex holds the places where the book explains a computed value.
type figureIndex struct {
	// explanations lists the marked sentences in reading order, by the getStepKey of their rule.
	explanations map[string][]explanationSource
	// rows holds the first table row that prints each value, by its computeSignature.
	rows map[string]rowSource
	// printed holds the computeSignature of every figure.
	printed map[string]bool
}

// explanationSource is one rule table of a marked sentence.
type explanationSource struct {
	explanation *doc.Explanation
	table       *doc.RuleTable
	sample      *doc.Trace
	block       doc.Block
	target      *doc.Target
}

// rowSource is a table cell that prints a figure, with its row.
type rowSource struct {
	table  *doc.Table
	row    *doc.Row
	cell   *doc.Cell
	text   string
	target *doc.Target
}

func (s *site) indexFigures() {
	s.figures = figureIndex{map[string][]explanationSource{}, map[string]rowSource{}, map[string]bool{}}
	for _, p := range s.listInReadingOrder() {
		for _, chapter := range p.chapters {
			target := &doc.Target{Document: p.document, Chapter: chapter}
			for block := range chapter.AllBlocks() {
				switch block := block.(type) {
				case *doc.Heading:
					target = &doc.Target{Document: p.document, Chapter: chapter, Heading: block}
				case *doc.Table:
					s.figures.addRows(block, target)
				}
				for _, run := range doc.TextRuns(block) {
					s.figures.addTexts(run, block, target, s.book.IsExcerpt)
				}
			}
		}
	}
}

func (index *figureIndex) addTexts(inlines []doc.Inline, block doc.Block, target *doc.Target, recordsPrinted bool) {
	for inline := range doc.Inlines(inlines) {
		text, ok := inline.(*doc.Text)
		if !ok {
			continue
		}
		if recordsPrinted && isComputed(text) && text.Figure.Trace != nil {
			index.printed[computeSignature(text.Figure.Trace)] = true
		}
		if text.Explains == nil {
			continue
		}
		for _, table := range text.Explains.Tables {
			if sample := skipFormatting(table.Sample, ""); sample != nil {
				key := getStepKey(sample)
				index.explanations[key] = append(index.explanations[key],
					explanationSource{text.Explains, table, sample, block, target})
			}
		}
	}
}

func (index *figureIndex) addRows(table *doc.Table, target *doc.Target) {
	const maxExtraText = 20 // A cell with more text than this only mentions the figure.
	if table.IsForm() {
		return
	}
	for _, row := range table.Body {
		for _, cell := range row.Cells {
			cellLength := len(doc.Plain(cell.Inlines))
			for inline := range doc.Inlines(cell.Inlines) {
				text, ok := inline.(*doc.Text)
				if !ok || !isComputed(text) || text.Figure.Trace == nil || cellLength > len(text.Value)+maxExtraText {
					continue
				}
				signature := computeSignature(skipFormatting(text.Figure.Trace, text.Value))
				if _, found := index.rows[signature]; !found {
					index.rows[signature] = rowSource{table, row, cell, text.Value, target}
				}
			}
		}
	}
}

// findRow returns the first table row that prints the value text of trace.
func (index *figureIndex) findRow(trace *doc.Trace, text string) (rowSource, bool) {
	source, found := index.rows[computeSignature(trace)]
	// Two lists may have records of the same name, so the values must agree too.
	return source, found && normalizeNumber(source.text) == normalizeNumber(text)
}

// explanationMatch is an explanationSource whose inputs cover one call.
type explanationMatch struct {
	explanationSource
	bindings map[string]doc.Operand
	result   string
}

// findExplanation returns the first formula whose inputs cover trace, or else the first such sentence, or nil. It
// skips a sentence in excludedBlock, because a sentence cannot explain a figure that it states.
func (index *figureIndex) findExplanation(trace *doc.Trace, excludedBlock doc.Block) (best *explanationMatch) {
	for _, source := range index.explanations[getStepKey(trace)] {
		bindings := map[string]doc.Operand{}
		isSkipped := source.table.Formula == nil && (best != nil || source.block == excludedBlock)
		if isSkipped || !bindInputs(source.sample, trace, bindings) {
			continue
		}
		if result, isCovered := findResult(source.table, bindings); isCovered {
			if best = (&explanationMatch{source, bindings, result}); source.table.Formula != nil {
				break
			}
		}
	}
	return best
}

// findInputName returns the name that a mark gives to operand operandIndex of trace's step, or "".
func (index *figureIndex) findInputName(trace *doc.Trace, operandIndex int) string {
	for _, source := range index.explanations[getStepKey(trace)] {
		if operands := listOperands(source.sample); len(operands) == len(listOperands(trace)) {
			if input := operands[operandIndex].Trace; input != nil && input.Kind == doc.FromRange {
				return input.Name
			}
		}
	}
	return ""
}

// isPublic reports whether readers can see every value that went into trace: each is a word or phrase of chapterText,
// or is printed as a figure somewhere in the book. visited caches the results.
func (index *figureIndex) isPublic(trace *doc.Trace, chapterText string, visited map[*doc.Trace]bool) bool {
	isPublic, found := visited[trace]
	if found || trace == nil {
		return isPublic || trace == nil
	}
	isHidden := func(text string) bool { return text != "" && !strings.Contains(chapterText, normalizeWords(text)) }
	isPublic = (trace.Kind != doc.FromItem || !isHidden(trace.Name)) &&
		!slices.ContainsFunc(listOperands(trace), func(operand doc.Operand) bool {
			isPrinted := operand.Trace != nil && index.printed[computeSignature(operand.Trace)]
			return !isPrinted && isHidden(operand.Text) || !index.isPublic(operand.Trace, chapterText, visited)
		})
	visited[trace] = isPublic
	return isPublic
}

// normalizeWords returns the lowercase words and numbers of text, each between spaces.
func normalizeWords(text string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isSeparator), " ") + " "
}

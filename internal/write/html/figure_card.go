package html

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"rulebook/internal/doc"
)

// maxCardDepth limits how many levels of inputs a card expands.
const maxCardDepth = 8

// cardData is FigureCard in the theme's figures.js. At most one of Formula, Row and Sentence is set.
type cardData struct {
	Title    string      `json:"title,omitempty"`
	Formula  string      `json:"formula,omitempty"`
	Row      []cellData  `json:"row,omitempty"`
	Sentence string      `json:"sentence,omitempty"`
	Section  string      `json:"section,omitempty"`
	URL      string      `json:"url,omitempty"`
	Inputs   []inputData `json:"inputs,omitempty"`
}

type cellData struct {
	Header   string `json:"header,omitempty"`
	Text     string `json:"text"`
	IsFigure bool   `json:"isFigure,omitempty"`
}

type inputData struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Card is the 1-based index of the card that explains the value, or 0.
	Card int `json:"card,omitempty"`
}

// cardKey identifies a value within a block.
type cardKey struct {
	trace *doc.Trace
	text  string
}

// cardList collects the cards of one page's figures.
type cardList struct {
	site         *site
	page         *page
	encoded      []string
	numberByJSON map[string]int
	// block is the paragraph or table that is being written, and numbers caches its cards.
	block   doc.Block
	numbers map[cardKey]int
	// pageText and publicTraces are used only in an excerpt. See figureIndex.isPublic.
	pageText     func() string
	publicTraces map[*doc.Trace]bool
}

func newCardList(s *site, p *page) *cardList {
	pageText := sync.OnceValue(func() string {
		var text strings.Builder
		for _, section := range p.sections {
			text.WriteString(normalizeWords(section.Title + " " + section.Text))
		}
		return text.String()
	})
	return &cardList{
		site: s, page: p, numberByJSON: map[string]int{}, numbers: map[cardKey]int{},
		pageText: pageText, publicTraces: map[*doc.Trace]bool{},
	}
}

func (l *cardList) enterBlock(block doc.Block) {
	l.block = block
	clear(l.numbers)
}

// addFigure returns the 1-based index of the card for the computed figure text, or 0 if it has none. In an excerpt,
// a figure has no card if any of its inputs could come from the omitted text.
func (l *cardList) addFigure(text *doc.Text) int {
	if l.site.book.IsExcerpt && !l.site.figures.isPublic(text.Figure.Trace, l.pageText(), l.publicTraces) {
		return 0
	}
	return l.addCard(text.Figure.Trace, text.Value, 0)
}

func (l *cardList) addCard(trace *doc.Trace, text string, depth int) int {
	key := cardKey{trace, text}
	if number, found := l.numbers[key]; found || trace == nil || depth > maxCardDepth {
		return number
	}
	card := l.buildCard(skipFormatting(trace, text), text, depth)
	if depth > 0 && card.URL == "" && card.Formula == "" && card.Inputs == nil {
		return 0 // An input already has a name, so a title alone adds nothing.
	}
	encoded := string(marshalJSON(card))
	if l.numberByJSON[encoded] == 0 {
		l.encoded = append(l.encoded, encoded)
		l.numberByJSON[encoded] = len(l.encoded)
	}
	l.numbers[key] = l.numberByJSON[encoded]
	return l.numbers[key]
}

// buildCard explains the value text of trace by the first of these that applies: a formula, a table's row, a sentence
// whose inputs cover the call, and the names of the rule and its inputs.
func (l *cardList) buildCard(trace *doc.Trace, text string, depth int) (card cardData) {
	match := l.site.figures.findExplanation(trace, l.block)
	row, hasRow := l.site.figures.findRow(trace, text)
	_, isInTable := l.block.(*doc.Table)
	switch sign := arithmeticSigns[trace.Name]; {
	case match != nil && match.table.Formula != nil:
		values := map[string]string{}
		for name, operand := range match.bindings {
			values[name] = l.localize(operand.Text)
		}
		card.Formula = l.formatEquation(match.table.Formula.Substitute(values), match.result)
		card.Inputs = l.listBoundInputs(match, depth)
		l.linkTo(&card, match.target)
	case trace.Kind == doc.FromBuiltin && sign != "":
		var values []string
		for _, operand := range trace.Inputs {
			value := doc.Expression{{IsInput: true}}.Substitute(map[string]string{"": l.localize(operand.Text)})
			values = append(values, value)
			if name := cmp.Or(operand.Name, formatTitle(operand.Trace)); name != "" {
				card.Inputs = append(card.Inputs, l.newInput(splitIdentifier(name), operand, depth))
			}
		}
		card.Formula = strings.Join(values, " "+sign+" ")
	case hasRow && doc.Block(row.table) != l.block && (match == nil || !isInTable):
		card.Row, card.Inputs = describeRow(row), l.listNamedInputs(trace, depth)
		l.linkTo(&card, row.target)
	case match != nil:
		card.Sentence, card.Inputs = match.explanation.Sentence, l.listBoundInputs(match, depth)
		l.linkTo(&card, match.target)
	default:
		card.Title, card.Inputs = formatTitle(trace), l.listNamedInputs(trace, depth)
	}
	return card
}

func (l *cardList) localize(text string) string { return l.site.book.Locale().LocalizeNumbers(text) }

// formatEquation returns "10 + 11 = 21", or "43 ÷ 20, rounded up, is 3" if formula has words.
func (l *cardList) formatEquation(formula, result string) string {
	if strings.ContainsFunc(formula, unicode.IsLetter) {
		return l.site.book.Locale().Translate("formula_result", formula, l.localize(result))
	}
	return formula + " = " + l.localize(result)
}

func (l *cardList) linkTo(card *cardData, target *doc.Target) {
	card.URL, card.Section = l.site.resolveTarget(l.page, target), target.Chapter.Title
	if target.Heading != nil {
		card.Section = doc.Plain(target.Heading.Inlines)
	}
}

func (l *cardList) newInput(name string, operand doc.Operand, depth int) inputData {
	return inputData{name, l.localize(operand.Text), l.addCard(operand.Trace, operand.Text, depth+1)}
}

func (l *cardList) listBoundInputs(match *explanationMatch, depth int) (inputs []inputData) {
	for _, input := range match.table.Inputs {
		inputs = append(inputs, l.newInput(splitIdentifier(input.Name), match.bindings[input.Name], depth))
	}
	return inputs
}

// listNamedInputs returns the operands of trace that have both a name and a value. A record that lacks either is
// replaced by the inputs that it was computed from.
func (l *cardList) listNamedInputs(trace *doc.Trace, depth int) (inputs []inputData) {
	if trace.Kind == doc.FromBuiltin || depth > maxCardDepth {
		return nil
	}
	for i, operand := range listOperands(trace) {
		name := cmp.Or(l.site.figures.findInputName(trace, i), operand.Name)
		isRecord := trace.Receiver != nil && i == 0 && !strings.ContainsFunc(operand.Text, unicode.IsDigit)
		if name == "" && !isRecord && operand.Trace != nil && operand.Trace.Kind != doc.FromItem {
			name = formatTitle(operand.Trace)
		}
		if (operand.Text == "" || isRecord && name == "") && operand.Trace != nil {
			inputs = append(inputs, l.listNamedInputs(operand.Trace, depth+1)...)
		} else if operand.Text != "" && name != "" {
			inputs = append(inputs, l.newInput(splitIdentifier(name), operand, depth))
		}
	}
	return inputs
}

// describeRow returns the cells of source's row with their column headers, omitting any other cell that is prose.
func describeRow(source rowSource) (cells []cellData) {
	const maxCellLength = 60
	headers := make([]string, len(source.table.Columns))
	for _, row := range source.table.Head {
		for _, cell := range row.Cells {
			headers[cell.Column] = doc.Plain(cell.Inlines)
		}
	}
	for _, cell := range source.row.Cells {
		if text := doc.Plain(cell.Inlines); cell == source.cell || text != "" && len(text) <= maxCellLength {
			cells = append(cells, cellData{headers[cell.Column], text, cell == source.cell})
		}
	}
	return cells
}

// formatTitle names the value of trace by its last rule or field, after the name of the record that it belongs to, as
// in "Cleaner: hit points". It returns "" for a built-in function.
func formatTitle(trace *doc.Trace) string {
	if trace == nil || trace.Kind == doc.FromBuiltin {
		return ""
	}
	if trace.Kind == doc.FromItem {
		return cmp.Or(trace.Name, formatTitle(trace.Receiver.Trace))
	}
	for step := trace; step != nil && step.Receiver != nil; step = step.Receiver.Trace {
		if record := step.Receiver.Text; strings.ContainsFunc(record, unicode.IsLetter) {
			return record + ": " + splitIdentifier(trace.Name)
		}
	}
	return splitIdentifier(trace.Name)
}

var (
	identifierWord = regexp.MustCompile(`\p{Lu}+s?(?:\b|_)|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+\d*|\p{Lu}+|\d+`)
	acronymEnd     = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
)

// splitIdentifier converts name to words: "maxHP" becomes "max HP", and "MAX_HIT_POINTS" becomes "max hit points".
// A name that has a space is unchanged.
func splitIdentifier(name string) string {
	const maxAcronymLength = 3
	if strings.Contains(name, " ") {
		return name
	}
	words := identifierWord.FindAllString(acronymEnd.ReplaceAllString(name, "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "_")
		if word != strings.ToUpper(word) || len(word) > maxAcronymLength || strings.Contains(name, "_") {
			words[i] = strings.ToLower(words[i])
		}
	}
	return strings.Join(words, " ")
}

// writeCardData writes the page's cards as JSON for the theme's figures.js.
func (b *pageWriter) writeCardData() {
	if len(b.cards.encoded) > 0 {
		b.WriteRaw(`<script type="application/json" id="rb:cards">[`, strings.Join(b.cards.encoded, ",\n"),
			"]</script>\n")
	}
}

package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/app/check"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
	"rulebook/internal/verify/figure"
)

// CodeAction replaces Range by NewText or, if ConfirmsSentence is set, is a ConfirmRequest for Range.
type CodeAction struct {
	Title            string
	Range            Range
	NewText          string
	ConfirmsSentence bool
}

var originMarkers = []string{"given", "literal"}

// listCodeActions returns the actions for the typed numbers in requested, and for the diagnostics on its lines.
func listCodeActions(c *cursor, requested Range, checked *checkResult) (actions []CodeAction) {
	isOnRequestedLines := func(pos diag.Pos) bool {
		return pos.File == c.file.Name && requested.Start.Line <= pos.Line && pos.Line <= requested.End.Line
	}
	for _, d := range checked.diagnostics {
		if !isOnRequestedLines(d.Pos) {
			continue
		}
		at := c.newCursorAt(c.file, convertToOffset(c.file, d.Pos))
		actions = append(actions, correctSpelling(at, d.Message)...)
		if d.Code == expand.CodeTypedArgument {
			actions = append(actions, markTypedArgument(at)...)
		}
	}
	start, end := c.offset, convertToOffset(c.file, requested.End)
	for _, document := range checked.documents {
		for _, pos := range document.Unconfirmed {
			if isOnRequestedLines(pos) {
				const title = "Confirm that this sentence is still true, and update the goldens"
				actions = append(actions, CodeAction{Title: title, Range: Range{pos, pos}, ConfirmsSentence: true})
			}
		}
		for _, entry := range document.Inventory.Typed {
			if isOnRequestedLines(entry.Pos) {
				actions = append(actions, fixTypedNumber(c, entry, start, end, checked.documents)...)
			}
		}
	}
	var distinct []CodeAction // A chapter may be in several documents.
	for _, action := range actions {
		if !slices.Contains(distinct, action) {
			distinct = append(distinct, action)
		}
	}
	return distinct
}

var (
	suggestionPattern = lazy.Regexp(`did you mean ("(?:[^"\\]|\\.)+")`)
	// namePatterns match ever larger tokens: an identifier, a hyphenated name and a path.
	namePatterns = []lazy.Pattern{
		lazy.Regexp(`[\pL\pN_]+`), lazy.Regexp(`[\pL\pN_-]+`), lazy.Regexp(`[\pL\pN_./%-]+`),
		lazy.Regexp("[^\"`'\\[\\]|#=]+"),
	}
)

// correctSpelling replaces the name that message has a suggestion for. It is the nearest token after the cursor on its
// line, since a diagnostic may point to the start of an expression or a link.
func correctSpelling(c *cursor, message string) []CodeAction {
	match := suggestionPattern().FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	suggestion, _ := strconv.Unquote(match[1]) // diag.Suggest quoted it.
	suggestion = strings.TrimLeft(suggestion, "#")
	line, offset := c.getLine()
	tokens := map[string]int{}
	for _, pattern := range namePatterns {
		for _, span := range slices.Backward(pattern().FindAllStringIndex(line[offset:], -1)) {
			if token := line[offset:][span[0]:span[1]]; token != suggestion && strings.Contains(message, token) {
				tokens[token] = c.offset + span[0]
			}
		}
	}
	if match = suggestionPattern().FindStringSubmatch(diag.Suggest(suggestion,
		slices.Collect(maps.Keys(tokens)))); match == nil {
		return nil
	}
	misspelled, _ := strconv.Unquote(match[1])
	if start := tokens[misspelled]; strings.HasSuffix(c.file.Text[:start], ".") && c.action != nil {
		suggestion = cmp.Or(convertToIdentifier(suggestion), suggestion)
	}
	replaced := newRange(c.file, tokens[misspelled], tokens[misspelled]+len(misspelled))
	return []CodeAction{
		{Title: fmt.Sprintf("Change %q to %q", misspelled, suggestion), Range: replaced, NewText: suggestion},
	}
}

var literalPattern = lazy.Regexp(`^(?:"[^"]*"|[-+]?[\d.]+)`)

func markTypedArgument(c *cursor) []CodeAction {
	argument := literalPattern().FindString(c.file.Text[c.offset:])
	if argument == "" {
		return nil
	}
	replaced := newRange(c.file, c.offset, c.offset+len(argument))
	return []CodeAction{{Title: "Mark " + argument + " as given", Range: replaced, NewText: "(given " + argument + ")"}}
}

// fixTypedNumber returns the replacements for entry, if it overlaps the selection from selectionStart to selectionEnd.
func fixTypedNumber(
	c *cursor, entry figure.Entry, selectionStart, selectionEnd int, documents []check.Document,
) (actions []CodeAction) {
	start := convertToOffset(c.file, entry.Pos)
	end, operand := start+len(entry.Value), strconv.Quote(entry.Value)
	if number := numeral.ToHyphenMinus(entry.Value); c.printsAs(number, entry.Value) {
		operand = number
	}
	if action := c.newCursorAt(c.file, min(start+len("{{"), len(c.file.Text))).action; action != nil &&
		action.Start == start {
		code := strings.TrimSuffix(strings.TrimPrefix(c.file.Text[start+len("{{"):action.End-len("}}")], "- "), " -")
		end, operand = action.End, "("+strings.TrimSpace(code)+")"
	} else if !strings.HasPrefix(c.file.Text[start:], entry.Value) {
		return nil // Markup or typography changed it.
	}
	if end < selectionStart || start > selectionEnd {
		return nil
	}
	// An action keeps its delimiters, which may trim white space.
	opening, closing := "{{ ", " }}"
	if strings.HasPrefix(c.file.Text[start:], "{{- ") {
		opening = "{{- "
	}
	if strings.HasSuffix(c.file.Text[:end], " -}}") {
		closing = " -}}"
	}
	add := func(title, expression string) {
		actions = append(actions, CodeAction{
			Title: title, Range: newRange(c.file, start, end), NewText: opening + expression + closing,
		})
	}
	for _, expression := range findMatchingExpressions(c.view, entry, documents) {
		add(fmt.Sprintf("Replace %s with {{ %s }}", entry.Value, expression), expression)
	}
	for _, marker := range originMarkers {
		add(fmt.Sprintf("Mark %s as %s", entry.Value, marker), marker+" "+operand)
	}
	return actions
}

// printsAs reports whether expression prints expected, whichever kind of minus sign that has.
func (v *view) printsAs(expression, expected string) bool {
	result, ok := v.evaluateExpression(expression)
	text, err := value.Print(funcs.Localize(v.library.Locale, result).V)
	return ok && err == nil && numeral.ToHyphenMinus(text) == numeral.ToHyphenMinus(expected)
}

// findMatchingExpressions returns constants, and calls that the book prints elsewhere, that print the value of entry.
// Those that share the most words with its paragraph come first.
func findMatchingExpressions(v *view, entry figure.Entry, documents []check.Document) (expressions []string) {
	const maxExpressions, maxEvaluations = 5, 200
	candidates := map[string]bool{}
	magnitude := strings.TrimLeft(entry.Value, "+-−")
	addCandidate := func(expression, text string) {
		if strings.TrimLeft(text, "+-−") != magnitude {
			return
		}
		if strings.HasPrefix(entry.Value, "+") && !strings.HasPrefix(text, "+") {
			expression = "signed " + expression
		}
		candidates[expression] = true
	}
	for name, global := range v.library.Globals() {
		walkConstants(name, value.Value{V: global}, 0, addCandidate)
	}
	for _, document := range documents {
		for _, printed := range document.Inventory.Figures {
			if printed.Origin == doc.Computed && printed.Value == entry.Value {
				candidates[printed.Call] = true
			}
		}
	}
	context := strings.ToLower(doc.Plain(entry.TextRun) + " " + entry.Name())
	scores := map[string]int{}
	for expression := range candidates {
		for _, word := range identifierWordPattern().FindAllString(expression, -1) {
			if strings.Contains(context, strings.ToLower(word)) {
				scores[expression]++
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(candidates), func(a, b string) int {
		return cmp.Or(scores[b]-scores[a], len(a)-len(b), strings.Compare(a, b))
	})
	for _, expression := range ranked[:min(len(ranked), maxEvaluations)] {
		if len(expressions) < maxExpressions && v.printsAs(expression, entry.Value) {
			expressions = append(expressions, expression)
		}
	}
	return expressions
}

// identifierWordPattern matches each word of three or more letters in camelCase.
var identifierWordPattern = lazy.Regexp(`\pL\p{Ll}{2,}`)

// walkConstants calls visit with each printable value in v, whose expression is given, and in the fields of its
// records.
func walkConstants(expression string, v value.Value, depth int, visit func(expression, text string)) {
	const maxDepth = 3
	if text, err := value.Print(v.V); err == nil {
		visit(expression, text)
	} else if depth < maxDepth && len(value.ListFieldNames(v.V)) > 0 {
		parts, _, _ := v.Parts()
		for _, part := range parts {
			if name := convertToIdentifier(fmt.Sprint(part.Key.V)); name != "" {
				walkConstants(expression+"."+name, part.Item, depth+1, visit)
			}
		}
	}
}

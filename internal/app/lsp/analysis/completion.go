package analysis

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// ItemKind classifies a Completion or a Symbol, for the editor's icon.
type ItemKind uint8

// The kinds of item.
const (
	RuleItem ItemKind = iota
	ConstantItem
	FunctionItem
	FieldItem
	VariableItem
	KeywordItem
	TemplateItem
	FileItem
	HeadingItem
	ClassItem
	KeyItem
)

// Completion is Text that can replace Range. Documentation is Markdown.
type Completion struct {
	Range                       Range
	Kind                        ItemKind
	Text, Detail, Documentation string
}

// listCompletions returns every candidate at c. The editor filters them by what has been typed.
func listCompletions(c *cursor) []Completion {
	start, completions := c.wordStart, []Completion(nil)
	stringStart, _, isInString := c.findString()
	_, isTemplateName := c.findTemplateName()
	switch {
	case c.isConfig():
		start, completions = completeConfig(c)
	case !c.hasTemplates():
	case c.action == nil:
		start, completions = completeMarkup(c)
	case strings.HasPrefix(strings.TrimLeft(c.file.Text[c.action.Start:], "{- "), "/*"):
	case isTemplateName:
		start = stringStart
		for _, name := range slices.Sorted(maps.Keys(findTemplates(c))) {
			completions = append(completions, Completion{Kind: TemplateItem, Text: name})
		}
	case isInString:
		start, completions = stringStart, completeColumns(c)
	case c.isAtField():
		completions = completeFields(c)
	case strings.HasPrefix(c.getWord(), "$"):
		completions = completeVariables(c)
	default:
		completions = completeGlobals(c)
	}
	replaced := newRange(c.file, start, c.offset)
	for i := range completions {
		completions[i].Range = replaced
	}
	return completions
}

func completeGlobals(c *cursor) (completions []Completion) {
	globals := c.library.Globals()
	declarations := c.listRuleDeclarations()
	for _, name := range slices.Sorted(maps.Keys(globals)) {
		d := declarations[name]
		completion := Completion{Kind: RuleItem, Text: name, Detail: d.signature, Documentation: d.documentation}
		if !value.IsFunc(globals[name]) {
			completion.Kind, completion.Detail = ConstantItem,
				formatValue(c.library.Locale, value.Value{V: globals[name]})
		}
		completions = append(completions, completion)
	}
	for _, name := range slices.Sorted(maps.Keys(funcs.GetFuncsByName())) {
		if _, isShadowed := globals[name]; !isShadowed {
			f := funcs.GetFuncsByName()[name]
			completions = append(completions,
				Completion{Kind: FunctionItem, Text: name, Detail: f.Usage, Documentation: describeFunction(f)})
		}
	}
	for _, keyword := range expand.ListKeywords() {
		completions = append(completions, Completion{Kind: KeywordItem, Text: keyword})
	}
	return completions
}

// evaluateInScope evaluates expression in place of the cursor's action, and passes the event to observe. If that action
// is never reached, as in a branch that is not taken, expression is evaluated after the end of the chapter.
func evaluateInScope(c *cursor, expression string, observe func(expand.Event)) {
	text, probe := c.file.Text, "{{ "+expression+" }}"
	before, after := text[:c.action.Start], text[c.action.End:]
	switch c.action.Keyword {
	case "if", "range", "with", "block":
		after = "{{ if false }}" + after // Its {{ end }} still needs an opening action.
	case "else":
		before += "{{ else }}"
	}
	evaluate := func(before, after string) (found bool) {
		c.inspectFile(&source.File{Name: c.file.Name, Text: before + probe + after}, func(event expand.Event) bool {
			if event.Kind == expand.ActionEvent && event.ActionOffset == len(before) {
				found = true
				observe(event)
			}
			return !found
		})
		return found
	}
	if evaluate(before, after) || c.isChapter() && evaluate(expand.RepairSyntax(before+after), "") {
		return
	}
	if result, ok := c.evaluateExpression(expression); ok {
		observe(expand.Event{Value: result, Variables: maps.All(map[string]value.Value{})})
	}
}

func completeVariables(c *cursor) (completions []Completion) {
	variables := map[string]value.Value{}
	evaluateInScope(c, "true", func(event expand.Event) { maps.Insert(variables, event.Variables) })
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		completions = append(completions, Completion{
			Kind: VariableItem, Text: name, Detail: formatValue(c.library.Locale, variables[name]),
		})
	}
	return completions
}

// findOperandStart returns the start of the operand that ends code: names and dots, after any parenthesized call.
func findOperandStart(code string) int {
	start := len(strings.TrimRightFunc(code, func(r rune) bool { return isIdentifierRune(r) || r == '.' || r == '$' }))
	if !strings.HasSuffix(code[:start], ")") {
		return start
	}
	for depth := 0; start > 0; {
		if start--; code[start] == ')' {
			depth++
		} else if code[start] == '(' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return start
}

func completeFields(c *cursor) (completions []Completion) {
	dotOffset := c.wordStart - 1
	expression := c.file.Text[c.action.Start+findOperandStart(c.action.Code[:dotOffset-c.action.Start]) : dotOffset]
	if expression == "" {
		expression = "."
	}
	evaluateInScope(c, expression, func(event expand.Event) {
		receiver := event.Value
		names := value.ListFieldNames(receiver.V)
		if instance, ok := receiver.V.(rule.Instance); ok {
			names = slices.Concat(names, instance.ListClassMembers())
		}
		for _, name := range names {
			d := c.findMemberDeclaration(receiver, name)
			completion := Completion{
				Kind: RuleItem, Text: convertToIdentifier(name), Detail: d.signature, Documentation: d.documentation,
			}
			if !receiver.IsComputedField(name) { // A method or a getter is not called, since it may be slow.
				if field, err := receiver.Field(name, nil); err == nil {
					completion.Kind, completion.Detail = FieldItem, formatValue(c.library.Locale, field)
				}
			}
			if completion.Text != "" {
				completions = append(completions, completion)
			}
		}
	})
	return completions
}

// convertToIdentifier returns the field name that selects a data column such as "Min STR", or "" if there is none.
func convertToIdentifier(name string) string {
	identifier := strings.NewReplacer(" ", "", "-", "").Replace(name)
	isInvalid := strings.ContainsFunc(identifier, func(r rune) bool { return !isIdentifierRune(r) })
	if isInvalid || strings.IndexFunc(identifier, unicode.IsDigit) == 0 {
		return ""
	}
	return identifier
}

var operandPattern = lazy.Regexp(`[\pL_$.][\pL\pN_.]*`)

// completeColumns returns the column names of each list of records that the action mentions, for where and its kin.
func completeColumns(c *cursor) (completions []Completion) {
	code := c.action.Code
	if start, end, _ := c.findString(); end == c.offset { // A string without its closing quote is not blanked.
		code = code[:start-c.action.Start] + code[end-c.action.Start:]
	}
	var columns []string
	for _, operand := range operandPattern().FindAllString(code, -1) {
		name, _, _ := strings.Cut(operand, ".")
		if _, isGlobal := c.library.Globals()[name]; !isGlobal && !strings.ContainsAny(operand[:1], "$.") {
			continue
		}
		evaluateInScope(c, operand, func(event expand.Event) {
			if items, _, isList := event.Value.Parts(); isList && len(items) > 0 {
				for _, column := range value.ListFieldNames(items[0].Item.V) {
					columns = appendDistinct(columns, column)
				}
			}
		})
	}
	for _, column := range columns {
		completions = append(completions, Completion{Kind: FieldItem, Text: column})
	}
	return completions
}

package preprocess

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
)

// brewLine matches a line that only a brew, legacy or V3, would have.
var brewLine = lazy.Regexp(`(?m)^(?:\\(?:page|column|pagebreakNum|columnbreak)(?: *\{.*\})? *$|` +
	`\{\{ ?[a-zA-Z]+(?:[,:;][^{}\n]*)? *$|___ *\n(?:___ *\n)?> *## |\{\{(?:pageNumber|footnote|frontCover)\b|` +
	`<div class=['"](?:descriptive|pageNumber|classTable)\b)`)

func isBrew(f *file) bool {
	return strings.HasPrefix(f.Markdown, "```metadata") ||
		containsAny(f.Markdown, `\page`, `\column`, "{{", "___\n>", "<div class") &&
			slices.ContainsFunc(brewLine().FindAllStringIndex(f.Markdown, -1), func(match []int) bool {
				return !f.isInCode(match[0])
			})
}

var brewBlock = lazy.Regexp(`\{\{(?:monster|note|descriptive|wide|classTable|pageNumber|footnote|toc|spellList|` +
	`frontCover|artist|watercolor\d*)(?:[,;\n]|\}\}| +[\pL\d]|$)`)

// ExplainBrewSyntax rewrites the template error in diagnostics that Homebrewery's braces in file have caused, if any.
func ExplainBrewSyntax(diagnostics diag.List, file *source.File) diag.List {
	match := brewBlock().FindStringIndex(file.Text)
	if match == nil {
		return diagnostics
	}
	pos := file.Pos(match[0])
	isCaused := func(d diag.Diagnostic) bool { return d.Pos.File == pos.File && d.Pos.Line >= pos.Line }
	if i := slices.IndexFunc(diagnostics, isCaused); i >= 0 {
		name, _ := syntax.CutWhile(file.Text[match[0]+len("{{"):], syntax.IsNameRune)
		diagnostics[i] = diag.Errorf(pos, "{{%s is Homebrewery's, but with a book.toml {{ starts a template; "+
			"write ::: statblock and ::: around a box, or build the brew in a directory with no book.toml", name)
	}
	return diagnostics
}

// variableToken is [name]: value, $[name](value), $[name] or [name], from start to stop.
type variableToken struct {
	start, stop       int
	name              string
	value             syntax.Segment
	assigns, isOutput bool
}

// findVariableTokens returns the tokens in segment that are outside code.
func findVariableTokens(f *file, segment syntax.Segment) (tokens []variableToken) {
	isInName := func(r rune) bool { return r != '[' && r != ']' && r != '\n' }
	for offset := segment.Start; offset < segment.Stop; offset++ {
		if f.Markdown[offset] != '[' {
			continue
		}
		name, rest := syntax.CutWhile(f.Markdown[offset+1:segment.Stop], isInName)
		rest, isClosed := strings.CutPrefix(rest, "]")
		t := variableToken{start: offset, stop: segment.Stop - len(rest), name: strings.TrimSpace(name)}
		if t.isOutput = strings.HasSuffix(f.Markdown[:offset], "$"); t.isOutput {
			t.start--
		}
		if !isClosed || t.name == "" || name[0] == '^' || isEscaped(f.Markdown, t.start) || f.isInCode(offset) {
			continue
		}
		if (t.start == 0 || f.Markdown[t.start-1] == '\n') && strings.HasPrefix(rest, ":") {
			t.assigns, t.isOutput = true, false
			t.value = f.Trim(text.NewSegment(t.stop+1, t.stop+measureDefinition(rest)))
			t.stop = t.value.Stop
		} else if end := syntax.FindCloser(rest, 0, '(', ')'); t.isOutput && end > 0 {
			t.assigns, t.value, t.stop = true, text.NewSegment(t.stop+1, t.stop+end), t.stop+end+1
		} else if !t.isOutput && (strings.IndexAny(rest, "([{]") == 0 || strings.HasSuffix(f.Markdown[:offset], "]")) {
			continue // This is part of a link or a span.
		}
		tokens, offset = append(tokens, t), t.stop-1
	}
	return tokens
}

// measureDefinition returns the length of the value that starts rest. It ends at a blank line, the next definition, or
// the end of a block.
func measureDefinition(rest string) (length int) {
	for line := range strings.Lines(rest) {
		trimmed := strings.TrimSpace(line)
		isDefinition := strings.HasPrefix(strings.TrimPrefix(line, "$"), "[") && strings.Contains(line, "]:")
		if length > 0 && (trimmed == "" || trimmed == "}}" || isDefinition || strings.IndexAny(line, `\$`) == 0) {
			break
		}
		length += len(line)
	}
	return length
}

// brewVariable is the value of a variable, and the offset of the token that assigned it.
type brewVariable struct {
	value  string
	offset int
}

// brewInterpreter evaluates the variables of Homebrewery V3.
type brewInterpreter struct {
	*file
	values map[string]brewVariable
	// hoisted holds the values that a use before any assignment gets: those at the end of the previous pass.
	hoisted map[string]brewVariable
	secrets []syntax.Segment
	// isFinalPass is set when output and diagnostics are written.
	isFinalPass bool
}

func expandBrewVariables(f *file) {
	if !containsAny(f.Markdown, "{{", "$[") {
		return
	}
	const hoistingPasses = 4
	tokens := findVariableTokens(f, text.NewSegment(f.getBodyStart(), len(f.Markdown)))
	b := &brewInterpreter{file: f}
	for pass := 0; pass <= hoistingPasses && len(tokens) > 0; pass++ {
		b.values, b.hoisted, b.isFinalPass = map[string]brewVariable{}, b.values, pass == hoistingPasses
		if b.isFinalPass && len(b.hoisted) > 0 {
			b.secrets = f.FindSecretRanges(f.Expanded, f.path, f.dialect)
		}
		for _, t := range tokens {
			if value, ok := b.evaluate(t); ok && b.isFinalPass {
				f.replace(t.start, t.stop, value)
			}
		}
	}
}

// lookUpVariable returns the value of the variable name, which is used at offset.
func (b *brewInterpreter) lookUpVariable(name string, offset int) (value string, found bool) {
	variable, found := b.values[name]
	if !found {
		variable, found = b.hoisted[name]
	}
	isSecret := func(offset int) bool {
		return slices.ContainsFunc(b.secrets, func(s syntax.Segment) bool {
			return s.Start <= offset && offset < s.Stop
		})
	}
	if found && isSecret(variable.offset) && !isSecret(offset) {
		b.Errorf(offset, "the variable %s is assigned in a secret, so it cannot be used outside one", name)
	}
	b.CountExpansion(len(variable.value), offset)
	return variable.value, found
}

// evaluate runs t, and returns the text that replaces it. ok is false if t stays as it is.
func (b *brewInterpreter) evaluate(t variableToken) (replacement string, ok bool) {
	if t.assigns {
		value, copiedOffset := "", t.value.Start
		for _, inner := range findVariableTokens(b.file, t.value) {
			if innerValue, ok := b.evaluate(inner); ok {
				value, copiedOffset = value+b.Markdown[copiedOffset:inner.start]+innerValue, inner.stop
			}
		}
		value += b.Markdown[copiedOffset:t.value.Stop]
		b.values[t.name] = brewVariable{value, t.start}
		if t.isOutput {
			return value, true
		}
		return "", !isLinkValue(value) // The parser needs the definitions of links and images.
	}
	value, found := b.lookUpVariable(t.name, t.start)
	switch {
	case !t.isOutput: // This is a link whose destination is the value, which leads nowhere unless it is a URL.
		return t.name, found && !isLinkValue(value)
	case found:
		return value, true
	}
	if expression, err := parser.ParseExpr(t.name); err == nil {
		if result, ok := b.calculate(expression, t.start); ok {
			return result, true
		}
	}
	if b.isFinalPass {
		b.WarnOncef(t.start, "$[%s] is not a variable or a supported formula, so it is printed as it is written",
			t.name)
	}
	return "", false
}

func isLinkValue(value string) bool {
	destination, title, _ := strings.Cut(value, " ")
	return syntax.IsURLOrPath(destination) && (title == "" || title[0] == '"') && !strings.Contains(value, "\n")
}

// calculate evaluates a formula that is used at offset. A result that is not finite is an error.
func (b *brewInterpreter) calculate(expression ast.Expr, offset int) (result string, ok bool) {
	var operator string
	var operands []ast.Expr
	switch e := ast.Unparen(expression).(type) {
	case *ast.BasicLit:
		return e.Value, e.Kind == token.INT || e.Kind == token.FLOAT
	case *ast.Ident:
		return b.lookUpVariable(e.Name, offset)
	case *ast.UnaryExpr:
		operator, operands = e.Op.String(), []ast.Expr{&ast.BasicLit{Kind: token.INT, Value: "0"}, e.X}
	case *ast.BinaryExpr:
		operator, operands = e.Op.String(), []ast.Expr{e.X, e.Y}
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok {
			operator, operands = name.Name, e.Args
		}
	}
	var numbers []float64
	for _, operand := range operands {
		value, ok := b.calculate(operand, offset)
		number, err := strconv.ParseFloat(value, 64)
		if !ok || err != nil {
			return "", false
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 0 {
		return "", false
	}
	x, y := numbers[0], numbers[len(numbers)-1]
	number, ok := map[string]float64{
		"+": x + y, "-": x - y, "*": x * y, "/": x / y, "min": slices.Min(numbers), "max": slices.Max(numbers),
		"round": math.Floor(x + 0.5), "floor": math.Floor(x), "ceil": math.Ceil(x), "abs": math.Abs(x), "signed": x,
	}[operator]
	if numbering, isLabel := brewNumberings[operator]; isLabel {
		return numbering.Label(int(x)), true
	}
	if result = strconv.FormatFloat(cmp.Or(number, 0), 'f', -1, 64); operator == "signed" && x >= 0 {
		result = "+" + result
	}
	return result, ok && !math.IsInf(number, 0) && !math.IsNaN(number)
}

var brewNumberings = map[string]doc.Numbering{
	"toRomans": "I", "toRomansUpper": "I", "toRomansLower": "i", "toChar": "A", "toCharUpper": "A", "toCharLower": "a",
}

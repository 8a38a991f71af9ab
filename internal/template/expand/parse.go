package expand

import (
	"iter"
	"regexp"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// bodyName is the parser's name for a file's top level. No template can have it.
const bodyName = "\x00"

var keywords = []string{
	"block", "break", "continue", "define", "else", "end", "false", "if", "nil", "range", "template", "true", "with",
}

// parseFile parses file, in which variables are already declared.
func parseFile(file *source.File, variables ...string) (body template, defined templates, diagnostics diag.List) {
	if diagnostic := checkActions(file); diagnostic != nil {
		return template{}, nil, diag.List{*diagnostic}
	}
	tree, trees, err := parseWithVariables(file.Text, variables)
	if err != nil {
		return template{}, nil, diag.List{convertSyntaxError(file, err, variables)}
	}
	defined = templates{}
	for name, t := range trees {
		if name != bodyName {
			defined[name] = template{t.Root, file}
		}
	}
	return template{tree.Root, file}, defined, nil
}

// An action is the text from {{ to }}, with its strings and comments blanked.
type action struct {
	start    int
	code     string
	isClosed bool
}

var (
	literalPattern   = `"(?:[^"\\\n]|\\.)*"|` + "`[^`]*`" + `|'(?:[^'\\\n]|\\.)*'|/\*(?s:.*?)\*/`
	actionEndPattern = regexp.MustCompile(literalPattern + `|\}\}|\{\{`)
)

func scanActions(text string) iter.Seq[action] {
	return func(yield func(action) bool) {
		for offset := 0; ; {
			next := strings.Index(text[offset:], "{{")
			if next < 0 {
				return
			}
			a := action{start: offset + next}
			var code strings.Builder
			code.WriteString("{{")
			for offset = a.start + 2; !a.isClosed; {
				span := actionEndPattern.FindStringIndex(text[offset:])
				if span == nil || text[offset+span[0]] == '{' {
					break
				}
				a.isClosed = text[offset+span[0]] == '}'
				code.WriteString(text[offset:offset+span[0]] + strings.Repeat(" ", span[1]-span[0]))
				offset += span[1]
			}
			a.code = code.String()
			if !yield(a) {
				return
			}
		}
	}
}

func (a action) getKeyword() string {
	code := strings.TrimLeft(a.code, "{- \t\n")
	return code[:len(code)-len(strings.TrimLeft(code,
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))]
}

// checkActions returns the first error that the parser would report unclearly or without a column. It also rejects
// nesting that would overflow the parser's stack.
func checkActions(file *source.File) *diag.Diagnostic {
	newError := func(offset int, format string, args ...any) *diag.Diagnostic {
		return new(diag.Errorf(file.Pos(offset), format, args...))
	}
	type block struct {
		action
		// depth counts an "else if" too, which the parser nests.
		depth int
		// variables is the number in scope. The parser searches them linearly.
		variables int
	}
	openBlocks := []block{{}}
	for a := range scanActions(file.Text) {
		if i := strings.IndexAny(a.code, "“”‘’„"); i >= 0 {
			return newError(a.start+i, `curly quotes cannot be used inside {{ }}; type straight ones (")`)
		}
		if i := strings.IndexAny(a.code, "−–—"); i >= 0 {
			return newError(a.start+i, "a dash or true minus cannot be used inside {{ }}; type a hyphen (-)")
		}
		if i := strings.Index(a.code, "\u00a0"); i >= 0 {
			return newError(a.start+i, "a no-break space cannot be used inside {{ }}; type an ordinary space")
		}
		if !a.isClosed {
			return newError(a.start, `this {{ has no }} to close it; to print the braces, write {{ "{{" }}`)
		}
		inner := &openBlocks[len(openBlocks)-1]
		switch a.getKeyword() {
		case "if", "range", "with", "define", "block":
			openBlocks = append(openBlocks, block{a, inner.depth + 1, inner.variables})
		case "else":
			inner.depth++
		case "end":
			if len(openBlocks) == 1 {
				return newError(a.start, "this {{ end }} has no if, range, with or define to close")
			}
			openBlocks = openBlocks[:len(openBlocks)-1]
		}
		inner = &openBlocks[len(openBlocks)-1]
		if inner.variables += strings.Count(a.code, ":="); inner.variables > maxVariables {
			return newError(a.start, "this passes the limit of %d variables in use at once", maxVariables)
		}
		if inner.depth+strings.Count(a.code, "(") > maxNesting {
			return newError(a.start, "actions and parentheses are nested past the limit of %d", maxNesting)
		}
	}
	if last := openBlocks[len(openBlocks)-1]; len(openBlocks) > 1 {
		return newError(last.start, "this %s has no {{ end }}", last.getKeyword())
	}
	return nil
}

// findActionStart returns the offset of the {{ before an offset inside an action.
func findActionStart(text string, offset int) int {
	return max(strings.LastIndex(text[:min(offset, len(text))], "{{"), 0)
}

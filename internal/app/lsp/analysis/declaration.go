package analysis

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/value"
)

// manualLinkPattern matches a link in a function's documentation, whose target is relative to the manual.
var manualLinkPattern = lazy.Regexp(`\[([^\]]+)\]\([^)]+\)`)

// A declaration is the source of a rule, or of a field or method of a Go type. The zero value is an unknown one.
type declaration struct {
	pos                                diag.Pos
	language, signature, documentation string
}

// format returns the signature and the documentation as Markdown.
func (d declaration) format() string {
	if d.signature == "" {
		return ""
	}
	return strings.TrimSpace(formatCodeBlock(d.language, d.signature) + "\n\n" + d.documentation)
}

// listRuleDeclarations returns the declaration of each rule by name. The map must not be modified.
func (v *view) listRuleDeclarations() map[string]declaration {
	if v.plan.Game.Name != "" {
		return v.getGoIndex().rules
	}
	if v.scriptDeclarations == nil {
		v.scriptDeclarations = map[string]declaration{}
		files := map[string]*source.File{}
		for name, pos := range v.library.Rules.Definitions {
			if files[pos.File] == nil {
				files[pos.File] = v.readFile(pos.File)
			}
			if file := files[pos.File]; file != nil {
				v.scriptDeclarations[name] = readScriptDeclaration(file, pos)
			}
		}
	}
	return v.scriptDeclarations
}

func (v *view) findMemberDeclaration(receiver value.Value, name string) declaration {
	receiverType := reflect.TypeOf(receiver.V)
	if v.plan.Game.Name == "" || receiverType == nil {
		return declaration{}
	}
	if receiverType.Kind() == reflect.Pointer {
		receiverType = receiverType.Elem()
	}
	return v.getGoIndex().findDeclaration(receiverType.String() + "." + name)
}

// readScriptDeclaration describes the JavaScript or TypeScript declaration on the line of pos.
func readScriptDeclaration(file *source.File, pos diag.Pos) declaration {
	lineStart := convertToOffset(file, diag.Pos{Line: pos.Line})
	d := declaration{pos: pos, language: "javascript", signature: extractSignature(file.Text[lineStart:])}
	if strings.HasSuffix(path.Ext(file.Name), "ts") {
		d.language = "typescript"
	}
	var commentLines []string
	for _, line := range slices.Backward(strings.Split(strings.TrimSuffix(file.Text[:lineStart], "\n"), "\n")) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "/*") && !strings.HasPrefix(line, "*") {
			break
		}
		text := strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(line, "*/"), "/*"))
		if strings.HasPrefix(text, "@") {
			text = "\n" + text // Each JSDoc tag is a paragraph.
		}
		commentLines = append(commentLines, text)
	}
	slices.Reverse(commentLines)
	d.documentation = strings.TrimSpace(strings.Join(commentLines, "\n"))
	return d
}

// extractSignature returns the declaration that starts code, up to its body or the end of its line.
func extractSignature(code string) string {
	depth, end := 0, 0
	for ; end < len(code); end++ {
		if depth == 0 && (strings.IndexByte("{[;\n", code[end]) >= 0 || strings.HasPrefix(code[end:], "=>")) {
			break
		}
		switch code[end] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	const maxBytes = 400
	signature := strings.ToValidUTF8(code[:min(end, maxBytes)], "")
	return strings.TrimPrefix(strings.Trim(signature, " \t="), "export ")
}

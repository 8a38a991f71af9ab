package typeset

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/typeset/frame"
)

// CodeSystemFont is the code of the warning that a PDF depends on an installed font.
const CodeSystemFont = "system-font"

// reportSystemFonts names each installed font that document uses, at its first use or else at defaultPos.
func reportSystemFonts(document *frame.Document, defaultPos diag.Pos) (diagnostics diag.List) {
	type use struct {
		character rune
		pos       diag.Pos
	}
	var paths []string
	uses := map[string]use{}
	for _, page := range document.Pages {
		for item := range frame.AllItems(page.Items) {
			text, ok := item.(frame.Text)
			if !ok || text.Face.SystemPath() == "" {
				continue
			}
			first, isKnown := uses[text.Face.SystemPath()]
			if !isKnown {
				paths = append(paths, text.Face.SystemPath())
			}
			if first.pos.File == "" {
				character, _ := utf8.DecodeRuneInString(strings.TrimSpace(text.Text))
				uses[text.Face.SystemPath()] = use{character, text.Pos}
			}
		}
	}
	for _, path := range paths {
		first := uses[path]
		warning := diag.Warnf(cmp.Or(first.pos, defaultPos),
			"no font of the book has %c (%[1]U), so the PDF uses the system font %s; "+
				"to get the same PDF on every machine, copy it into the project and list it under [look] fallback",
			first.character, path).WithCode(CodeSystemFont)
		warning.Hint = true
		diagnostics.Add(warning)
	}
	return diagnostics
}

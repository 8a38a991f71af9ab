package html

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// checkThemeFile decodes a project's theme file and checks its syntax. Files are concatenated, so an error in one would
// silently break the following ones.
func checkThemeFile(name string, data []byte) ([]byte, diag.List) {
	extension := strings.ToLower(path.Ext(name))
	if extension != ".html" && extension != ".css" && extension != ".js" {
		return data, nil
	}
	file, diagnostics := source.Decode(name, data)
	switch {
	case file == nil:
		return nil, diagnostics
	case extension == ".css":
		diagnostics.Add(checkStylesheet(file)...)
	case extension == ".js":
		diagnostics.Add(checkScript(file)...)
	}
	return []byte(file.Text), diagnostics
}

// checkStylesheet reports unbalanced syntax in file, which would invalidate the stylesheets concatenated after it.
func checkStylesheet(file *source.File) diag.List {
	newError := func(offset int, format string, args ...any) diag.List {
		return diag.List{diag.Errorf(file.Pos(offset), format, args...)}
	}
	closingBrackets := map[byte]byte{'{': '}', '(': ')', '[': ']'}
	var open []int
	lexer := css.NewLexer(parse.NewInputString(file.Text))
	for offset := 0; ; {
		kind, token := lexer.Next()
		switch kind {
		case css.ErrorToken:
			if len(open) > 0 {
				return newError(open[len(open)-1], "this %c is never closed", file.Text[open[len(open)-1]])
			}
			return nil
		case css.LeftBraceToken, css.LeftParenthesisToken, css.LeftBracketToken, css.FunctionToken:
			open = append(open, offset+len(token)-1)
		case css.RightBraceToken, css.RightParenthesisToken, css.RightBracketToken:
			if len(open) == 0 || closingBrackets[file.Text[open[len(open)-1]]] != token[0] {
				return newError(offset, "this %s matches no opening bracket", token)
			}
			open = open[:len(open)-1]
		case css.BadStringToken, css.BadURLToken:
			return newError(offset, "this string or URL is never closed")
		case css.CommentToken:
			if !strings.HasSuffix(string(token[2:]), "*/") {
				return newError(offset, "this comment is never closed")
			}
		case css.AtKeywordToken:
			if strings.EqualFold(string(token), "@import") {
				return newError(offset,
					"@import has no effect here; every stylesheet in this directory is already included")
			}
		}
		offset += len(token)
	}
}

// convertTemplateError converts an html/template error, whose position is only in its message, to a diagnostic.
func convertTemplateError(dir, name string, err error) diag.Diagnostic {
	pattern := regexp.MustCompile(`(?s)^(?:html/)?template: ?([^:]+):(?:(\d+):)?(?:(\d+):)? (?:executing "[^"]*" ` +
		`)?(.*)`)
	match := pattern.FindStringSubmatch(err.Error())
	if match == nil {
		return diag.From(diag.Start(path.Join(dir, name)), err)
	}
	line, _ := strconv.Atoi(match[2]) // An absent number reads as 0.
	column, _ := strconv.Atoi(match[3])
	pos := diag.Pos{File: path.Join(dir, match[1]), Line: int32(max(line, 1)), Col: int32(column + 1)}
	message := regexp.MustCompile(`can't evaluate field (\w+) in type \S+`).ReplaceAllString(match[4],
		"the field $1 does not exist")
	if strings.HasPrefix(message, "ends in a non-text context") {
		message = "the template ends inside a tag, a script or a comment"
	}
	return diag.Errorf(pos, "%s", message)
}

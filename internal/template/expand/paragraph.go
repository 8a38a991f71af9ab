package expand

import (
	"regexp"
	"strings"
	"text/template/parse"

	"rulebook/internal/source"
	"rulebook/internal/template/value"
)

var (
	blankLinesPattern = regexp.MustCompile(`[ \t]*\n([ \t]*\n)+[ \t]*`)
	// containerPrefixPattern matches the block quote and list item markers at the start of a line.
	containerPrefixPattern = regexp.MustCompile(`^([ \t>]|[-+*:][ \t]|\d+[.)][ \t])*`)
	// actionTailPattern matches the rest of an action, and any following end actions on the same line.
	actionTailPattern = regexp.MustCompile(`^(?s:.*?)\}\}[ ` +
		`\t]*(\{\{-?\s*(end|else\s*-?\}\}.*\{\{-?\s*end)\s*-?\}\}[ \t]*)*`)
)

// splitParagraphs splits text at blank lines, and returns the separator that keeps the parts inside the current block
// quote or list item. parts is nil if a paragraph break would corrupt the surrounding Markdown.
func (r *executor) splitParagraphs(n *parse.ActionNode, v value.Value, text string) (parts []string, separator string) {
	if _, isMarkdown := v.V.(value.Markdown); isMarkdown || !strings.Contains(text, "\n") {
		return nil, ""
	}
	if parts = blankLinesPattern.Split(strings.TrimSpace(text), -1); len(parts) == 1 {
		return nil, ""
	}
	out, rest := r.out.String(), r.file.Text[n.Pos:]
	line := out[strings.LastIndexByte(out, '\n')+1:]
	prefix := containerPrefixPattern.FindString(line)
	rest = rest[len(actionTailPattern.FindString(rest)):]
	if rest != "" && rest[0] != '\n' || strings.HasPrefix(line[len(prefix):], "#") || strings.Contains(line, "|") {
		return nil, ""
	}
	indent := source.MakeContinuationPrefix(prefix)
	return parts, "\n" + strings.TrimRight(indent, " \t") + "\n" + indent
}

func (r *executor) printParagraphs(n *parse.ActionNode, v value.Value, parts []string, separator string) error {
	for i, part := range parts {
		if i > 0 {
			if err := r.writeText(n, separator, source.Span{Offset: int(n.Pos)}); err != nil {
				return err
			}
		}
		if err := r.printValue(n, v.WithValue(part)); err != nil {
			return err
		}
	}
	return nil
}

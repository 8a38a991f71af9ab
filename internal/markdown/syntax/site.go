package syntax

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// removeMetadataLines removes the lines of paragraph that print nothing: a request for a table of contents, a line of
// tags in a vault, and an abbreviation's definition on a site.
func removeMetadataLines(s *state, paragraph *ast.Paragraph) {
	// Setting the lines also corrects goldmark's Paragraph.Pos, which is otherwise -1 for a paragraph of one line.
	setLines(paragraph, slices.DeleteFunc(paragraph.Source(), func(segment Segment) bool {
		line := strings.TrimSpace(s.GetText(segment))
		if label, _, isDefinition := strings.Cut(line, "]:"); s.IsSite && isDefinition &&
			strings.HasPrefix(label, "*[") {
			s.WarnOncef(segment.Start, "an abbreviation's definition is shown only on a web page, so it is left out")
			return true
		}
		if s.IsVault && !s.IsTemplated && isTagLine(line) {
			return paragraph.Parent().Kind() == ast.KindDocument
		}
		return s.IsExtended() && (line == "[TOC]" || line == "[[_TOC_]]")
	}))
}

// iconPrefixes name the icon fonts of Material for MkDocs and of Homebrewery.
var iconPrefixes = strings.Fields("material- fontawesome- octicons- simple- df_ ei_ gi_ fas_ far_ fab_")

// parseIcon removes an icon such as :material-sword: or :df_d20:, with its attributes.
func parseIcon(c *cursor) ast.Node {
	name, rest := CutWhile(c.peekAhead()[1:], IsNameRune)
	rest, isClosed := strings.CutPrefix(rest, ":")
	if !isClosed || !slices.ContainsFunc(iconPrefixes, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	}) {
		return nil
	}
	if end := strings.IndexByte(rest, '}'); strings.HasPrefix(rest, "{") && end > 0 {
		rest = rest[end+1:]
	}
	c.WarnOncef(c.offset, "the icons of another tool's theme are left out")
	return c.consume(len(c.peekAhead())-len(strings.TrimPrefix(rest, " ")), parser.Nil)
}

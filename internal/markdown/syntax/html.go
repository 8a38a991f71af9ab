package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// cutTagName reads the name of the start or end tag that begins s.
func cutTagName(s string) (name string, isClosing bool) {
	rest, isClosing := strings.CutPrefix(strings.TrimPrefix(s, "<"), "/")
	name, _ = CutWhile(rest, IsNameRune)
	return strings.ToLower(name), isClosing
}

// checkMarkdownTag reports whether the line starts with a tag after which Markdown is parsed, although CommonMark would
// read HTML up to the next blank line. change is the tag's effect on state.openMarkdownTags.
func checkMarkdownTag(c *cursor) (isMarkdownTag bool, change int) {
	name, isClosing := cutTagName(c.rest)
	tag, rest, _ := strings.Cut(c.rest, ">")
	switch {
	case !strings.HasPrefix(c.rest, "<"):
	case isClosing && c.openMarkdownTags[name] > 0:
		return true, -1
	case c.IsHomebrewery && (name == "div" || name == "center"):
		return true, 0
	case name == "br", name == "hr", name == "img":
		following := strings.TrimLeft(c.peekFollowingLines(), " \t\n")
		return (c.IsHomebrewery || c.IsVault) && rest == "" && strings.HasSuffix(c.rest, ">") &&
			!strings.HasPrefix(following, "<") && (name == "hr" || !c.interruptsParagraph()), 0
	case isClosing:
	case c.rest == "<aside>": // Notion exports a callout like this.
		following := strings.TrimLeft(c.peekFollowingLines(), " \t")
		return strings.IndexAny(following, "<\n") != 0 || strings.HasPrefix(following, "<img "), 1
	case strings.Contains(tag, " markdown"):
		return slices.Contains(strings.Fields("div details section aside figure center blockquote p"), name), 1
	}
	return false, 0
}

func openMarkdownTag(c *cursor) (ast.Node, parser.State) {
	isMarkdownTag, change := checkMarkdownTag(c)
	if !isMarkdownTag {
		return nil, parser.NoChildren
	}
	name, _ := cutTagName(c.rest)
	c.openMarkdownTags[name] += change
	c.HasMarkdownInHTML = true
	c.parent = initNode(&Marker{}, c.offset)
	return c.parent, addTagLine(c)
}

// resumeMarkdownTag continues a tag that spans lines, or skips the icon that starts a Notion callout.
func resumeMarkdownTag(c *cursor) parser.State {
	lines := c.parent.(*Marker).HTML
	last := c.GetText(lines[len(lines)-1])
	if c.rest != "" && !strings.HasSuffix(last, ">") {
		return parser.Continue | addTagLine(c)
	}
	if last == "<aside>" && !c.parent.HasChildren() {
		rest := strings.TrimLeftFunc(c.rest, func(r rune) bool {
			return unicode.Is(unicode.So, r) || r == '\uFE0F' || r == '\u200D'
		})
		if strings.HasPrefix(rest, "<img ") {
			_, rest, _ = strings.Cut(rest, ">")
		}
		advanceTo(c, c.offset+len(c.rest)-len(strings.TrimSpace(rest)))
	}
	return parser.Close
}

// addTagLine adds the line, up to the end of the tag, to the HTML of the current marker.
func addTagLine(c *cursor) parser.State {
	marker := c.parent.(*Marker)
	_, line := c.reader.Position()
	end := strings.IndexByte(c.rest, '>') + 1
	if end == 0 {
		marker.HTML = append(marker.HTML, line.WithStart(c.offset))
		c.reader.AdvanceToEOL()
		return parser.NoChildren
	}
	marker.HTML = append(marker.HTML, text.NewSegment(c.offset, c.offset+end))
	advanceTo(c, c.offset+end+countLeading(c.rest[end:], " \t"))
	return parser.HasChildren
}

// openAfterEndTag ends a paragraph whose last line closes an element that contains Markdown. The current line becomes
// the content of an empty Marker.
func openAfterEndTag(c *cursor) (ast.Node, parser.State) {
	paragraph, ok := c.context.LastOpenedBlock().Node.(*ast.Paragraph)
	if !ok || len(paragraph.Source()) == 0 {
		return nil, parser.NoChildren
	}
	lines := paragraph.Source()
	previous := c.GetText(c.Trim(lines[len(lines)-1]))
	name, isClosing := cutTagName(previous[max(strings.LastIndexByte(previous, '<'), 0):])
	endsBrewBlock := strings.HasSuffix(previous, "}}") && strings.Count(previous, "}}") > strings.Count(previous, "{{")
	if isClosing && strings.HasSuffix(previous, ">") && c.isMarkdownTagName(name) || c.IsHomebrewery && endsBrewBlock {
		return initNode(&Marker{}, c.offset), parser.HasChildren
	}
	return nil, parser.NoChildren
}

func (s *state) isMarkdownTagName(name string) bool {
	return s.openMarkdownTags[name] > 0 || s.IsHomebrewery && (name == "div" || name == "center")
}

// advanceTo moves the reader to offset, which is on the current line.
func advanceTo(c *cursor, offset int) {
	if _, line := c.reader.Position(); c.rest != "" {
		c.reader.Advance(offset - line.Start + line.Padding)
	}
}

// htmlBlockParser ends an HTML block where Markdown resumes: at a Markdown tag, after the summary of an element that
// contains Markdown, and at Homebrewery's block syntax.
type htmlBlockParser struct {
	parser.BlockParser
	state *state
}

func (p htmlBlockParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	c, block := getLineCursor(p.state, node, reader, context), node.(*ast.HTMLBlock)
	if c.IsExtended() && block.HTMLBlockKind >= ast.HTMLBlockKind6 {
		lines := block.Value.Segments()
		previous := c.GetText(c.Trim(lines[len(lines)-1]))
		isMarkdownTag, _ := checkMarkdownTag(c)
		if isMarkdownTag || c.openMarkdownTags["details"] > 0 && strings.HasSuffix(previous, "</summary>") ||
			c.IsHomebrewery && (strings.IndexAny(c.rest, `{}\`) == 0 || strings.HasSuffix(previous, "</div>")) {
			return parser.Close
		}
	}
	return p.BlockParser.Continue(node, reader, context)
}

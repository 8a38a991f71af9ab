package syntax

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// splitAlertTitle moves a leading [!NAME] line from the first paragraph of a blockquote to a CalloutTitle.
func splitAlertTitle(s *state, paragraph *ast.Paragraph) {
	quote, lines := paragraph.Parent(), paragraph.Source()
	if quote.Kind() != ast.KindBlockquote || paragraph.PreviousSibling() != nil {
		return
	}
	line := s.Trim(lines[0])
	marker, rest, isClosed := strings.Cut(s.GetText(line), "]")
	name, isAlert := strings.CutPrefix(strings.ToLower(marker), "[!")
	name, options, _ := strings.Cut(name, "|")
	name = strings.Join(strings.Fields(name), "-")
	if !isClosed || !isAlert || !isName(name) || strings.HasPrefix(rest, "(") {
		return
	}
	if rest == "+" || rest == "-" || strings.HasPrefix(rest, "+ ") || strings.HasPrefix(rest, "- ") {
		rest = rest[1:] // The sign makes the callout foldable in Obsidian.
	}
	title := initNode(&CalloutTitle{Name: name, Options: options, IsAlert: true}, line.Start)
	setTitle(s, title, line.WithStart(line.Stop-len(rest)))
	quote.InsertBefore(paragraph, title)
	setLines(paragraph, lines[1:])
}

func setTitle(s *state, title *CalloutTitle, segment Segment) {
	if segment = s.Trim(segment); !segment.IsEmpty() {
		title.SetSource([]Segment{segment})
	}
}

// openCallout consumes the line and opens a blockquote that starts with title.
func openCallout(c *cursor, title *CalloutTitle) (ast.Node, parser.State) {
	quote := ast.NewBlockquote()
	quote.AppendChild(title)
	c.reader.AdvanceToEOL()
	return quote, parser.HasChildren
}

// openAdmonition parses MkDocs' !!! name "Title", its foldable ??? form, and the tab === "Title".
func openAdmonition(c *cursor) (ast.Node, parser.State) {
	header, quotedTitle, hasTitle := strings.Cut(c.rest, ` "`)
	words := strings.Fields(header)
	title := initNode(&CalloutTitle{Name: "note"}, c.offset)
	switch marker := strings.TrimSuffix(words[0], "+"); {
	case hasTitle && !strings.HasSuffix(quotedTitle, `"`):
		return nil, parser.NoChildren
	case marker == "===" && len(words) == 1 && hasTitle:
	case (marker == "!!!" || marker == "???") && len(words) > 1 && isName(words[1]):
		title.Name, title.Options = strings.ToLower(words[1]), strings.Join(words[2:], " ")
		for _, option := range words[2:] {
			if option != "inline" && option != "end" && option != "annotate" && !IsSecretName(option) {
				return nil, parser.NoChildren
			}
		}
	default:
		return nil, parser.NoChildren
	}
	if stop := c.offset + len(c.rest); hasTitle {
		setTitle(c.state, title, text.NewSegment(stop-len(quotedTitle), stop-1))
	}
	return openCallout(c, title)
}

// resumeIndented continues a container whose content is indented by four columns.
func resumeIndented(c *cursor) parser.State {
	const indentWidth = 4
	if line, _ := c.reader.PeekLine(); c.rest != "" {
		position, padding := util.IndentPosition(line, c.reader.LineOffset(), indentWidth)
		if position < 0 {
			return parser.Close
		}
		c.reader.AdvanceAndSetPadding(position, padding)
	}
	return parser.Continue | parser.HasChildren
}

// openFencedCallout parses the ```ad-name fence of Obsidian's Admonition plugin.
func openFencedCallout(c *cursor) (ast.Node, parser.State) {
	fenceLength := countLeading(c.rest, c.rest[:1])
	name, isCallout := strings.CutPrefix(strings.TrimSpace(c.rest[fenceLength:]), "ad-")
	if name, options := CutWhile(name, IsNameRune); isCallout && fenceLength >= 3 && name != "" {
		return openCallout(c, initNode(&CalloutTitle{Name: strings.ToLower(name), Options: options}, c.offset))
	}
	return nil, parser.NoChildren
}

func resumeFencedCallout(c *cursor) parser.State {
	title := c.parent.FirstChild().(*CalloutTitle)
	opening := c.Markdown[title.Pos():]
	if strings.Trim(c.rest, opening[:1]) == "" && len(c.rest) >= countLeading(opening, opening[:1]) {
		c.reader.AdvanceToEOL()
		return parser.Close
	}
	key, value, isOption := strings.Cut(c.rest, ":")
	if isOption && title.NextSibling() == nil &&
		(key == "title" || key == "collapse" || key == "icon" || key == "color") {
		if key == "title" {
			setTitle(c.state, title, c.getRestSegment().WithStart(c.offset+len(c.rest)-len(value)))
		}
		c.reader.AdvanceToEOL()
	}
	return parser.Continue | parser.HasChildren
}

// cutFootnoteLabel reads [^label] from the start of s. The label is "" if there is none.
func cutFootnoteLabel(s string) (label, rest string) {
	const maxLabelLength = 200
	if rest, ok := strings.CutPrefix(s, "[^"); ok {
		if length := strings.IndexByte(rest[:min(len(rest), maxLabelLength)], ']'); length > 0 {
			return strings.ToLower(Unescape(rest[:length])), rest[length+1:]
		}
	}
	return "", s
}

// openFootnote parses [^label]: and records the definition. goldmark's own extension does not report duplicates.
func openFootnote(c *cursor) (ast.Node, parser.State) {
	label, rest := cutFootnoteLabel(c.rest)
	if strings.TrimSpace(label) == "" || strings.Contains(label, "[") || !strings.HasPrefix(rest, ":") {
		return nil, parser.NoChildren
	}
	footnote := initNode(&Footnote{Label: label}, c.offset)
	if c.Footnotes[label] != nil {
		c.Warnf(c.offset, "footnote [^%s] is already defined, so this text is left out", label)
	} else {
		c.Footnotes[label] = footnote
	}
	return c.consume(c.context.BlockOffset()+len(c.rest)-len(rest)+len(":"), footnote), parser.HasChildren
}

func parseFootnoteReference(c *cursor) ast.Node {
	label, rest := cutFootnoteLabel(strings.TrimPrefix(c.rest, "!"))
	definition := c.Footnotes[label]
	switch {
	case label == "", definition == nil && (strings.HasPrefix(rest, "(") || strings.ContainsAny(label, " [")):
		return nil
	case c.rest[0] == '!': // An exclamation mark before a reference does not start an image.
		return c.consume(1, newText(c.offset, c.offset+1))
	case definition == nil:
		c.Warnf(c.offset, "footnote [^%s] is not defined in this chapter", label)
		return nil
	}
	return c.consume(len(c.rest)-len(rest), initNode(&FootnoteReference{Definition: definition}, c.offset))
}

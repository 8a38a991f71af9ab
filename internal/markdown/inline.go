package markdown

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// inlineConverter converts inline nodes.
type inlineConverter struct {
	*state
	frontMatter *metadata.Node
	depth       int
	isInCell    bool
	// isNextBreakHard is set by the directive syntax.HardBreak.
	isNextBreakHard bool
}

// convertTextRun converts the content of a heading, a cell or another block that is one run of text.
func (c *inlineConverter) convertTextRun(block ast.Node) []doc.Inline {
	c.text.quotes = quoteState{}
	return trimInlines(c.convertChildren(block))
}

func (c *inlineConverter) convertChildren(parent ast.Node) []doc.Inline {
	if hasChild[*ast.RawHTML](parent) {
		return c.html.convertPhrasing(c.buildElements(parent))
	}
	inlines, _ := c.convertUntilHTML(parent.FirstChild())
	return inlines
}

// buildElements converts the children of parent, and nests them in the HTML tags among them.
func (c *inlineConverter) buildElements(parent ast.Node) []*element {
	tree := newElementTree(c.state)
	for node := parent.FirstChild(); node != nil; {
		switch n := node.(type) {
		case *ast.RawHTML:
			tree.addHTML(syntax.GetSegments(n.Value), true)
			node = node.NextSibling()
		case *syntax.AttributeList:
			tree.applyToLast(n.Attrs)
			node = node.NextSibling()
		default:
			e := &element{start: node.Pos()}
			e.inlines, node = c.convertUntilHTML(node)
			tree.add(e)
		}
	}
	return tree.finish()
}

// convertUntilHTML converts node and its siblings up to the next raw HTML, which it also returns.
func (c *inlineConverter) convertUntilHTML(node ast.Node) (inlines []doc.Inline, rawHTML ast.Node) {
	c.depth++
	for ; node != nil && node.Kind() != ast.KindRawHTML; node = node.NextSibling() {
		if first, ok := node.(*ast.Text); ok {
			inlines, node = c.appendAdjacentTexts(inlines, first)
			continue
		}
		c.CheckDepth(c.depth, node.Pos())
		inlines = c.appendInline(inlines, node)
	}
	c.depth--
	if c.depth == 0 && node == nil {
		c.isNextBreakHard = false
	}
	return inlines, node
}

// appendAdjacentTexts converts node together with the texts that continue it, since goldmark splits text at every
// delimiter. It also returns the last of them.
func (c *inlineConverter) appendAdjacentTexts(inlines []doc.Inline, node *ast.Text) ([]doc.Inline, ast.Node) {
	segment := syntax.GetSegment(node)
	for !node.SoftLineBreak() && !node.HardLineBreak() {
		next, ok := node.NextSibling().(*ast.Text)
		if !ok || next.Pos() != segment.Stop {
			return c.text.appendText(inlines, segment, prose), node
		}
		node, segment.Stop = next, next.Value.Index().Stop
	}
	segment.Stop = segment.Start + len(strings.TrimRight(c.GetText(segment), " \t"))
	if inlines = c.text.appendText(inlines, segment, prose); segment.IsEmpty() {
		inlines = trimTrailingSpaces(inlines)
	}
	c.text.quotes.last = ' '
	if c.isInCell {
		return append(inlines, &doc.Text{Value: " ", Pos: c.Pos(segment.Stop)}), node
	}
	isHard := node.HardLineBreak() || c.HardBreaks || c.isNextBreakHard
	c.isNextBreakHard = false
	return append(inlines, &doc.LineBreak{Hard: isHard}), node
}

func (c *inlineConverter) appendInline(inlines []doc.Inline, node ast.Node) []doc.Inline {
	switch n := node.(type) {
	case *syntax.Styled:
		return appendStyled(inlines, n.Format, c.convertChildren(n))
	case *ast.CodeSpan:
		return append(inlines, convertCodeSpan(c.state, n)...)
	case *syntax.Math:
		c.WarnOncef(n.Pos(), mathWarning)
		attrs := doc.Attrs{Pos: c.Pos(n.Pos()), Classes: []string{"math"}}
		return append(inlines, &doc.Span{Attrs: attrs, Inlines: []doc.Inline{newCode(c.state, n.TeX)}})
	case *ast.Link:
		title := syntax.GetSegments(n.Title)
		link := doc.Link{URL: c.readDestination(n, n.Destination), TitleText: c.text.convertDetached(title, prose)}
		link.Title = syntax.Unescape(joinLines(c.state, title).text)
		return append(inlines, c.newLink(n.Pos(), link, c.convertChildren(n))...)
	case *ast.AutoLink:
		c.CountToken(n.Pos())
		label := syntax.GetSegments(n.Label)[0]
		link := doc.Link{URL: source.Unmask(c.readValue(n.Destination))}
		return append(inlines, c.newLink(label.Start, link, c.text.appendText(nil, label, verbatim))...)
	case *ast.Image:
		image := &doc.Image{URL: c.readDestination(n, n.Destination), Alt: extractAltText(c.convertChildren(n))}
		title := c.text.convertDetached(syntax.GetSegments(n.Title), prose)
		return append(inlines, c.finishImage(n.Pos(), image, title)...)
	case *syntax.Span:
		c.anchors.addID(n.Attrs.ID, n.AttrsOffset)
		c.secrets.add(n.Attrs, n.Pos(), n.Stop)
		if c.Markdown[n.Pos()] == '{' { // Homebrewery ignores the spaces before the closing braces.
			return append(inlines, newSpan(n.Attrs, trimEnd(c.convertChildren(n)))...)
		}
		return append(inlines, newSpan(n.Attrs, c.convertChildren(n))...)
	case *syntax.AttributeList:
		return c.applyAttributeList(inlines, n)
	case *syntax.FootnoteReference:
		c.footnotes.isUsed = true
		if n.Definition != nil {
			return append(inlines, &doc.NoteRef{Note: c.footnotes.getNote(n.Definition)})
		}
		outerQuotes := c.text.quotes
		note := &doc.Note{Blocks: newParagraph(c.convertTextRun(n))}
		c.text.quotes = outerQuotes
		return append(inlines, &doc.NoteRef{Note: note})
	case *syntax.Replacement:
		c.runDirective(n.Directive)
		if n.Text != "" {
			c.text.quotes.last = ' '
			if n.Text == " " {
				inlines = trimTrailingSpaces(inlines)
			}
			return append(inlines, &doc.Text{Value: n.Text, Pos: c.Pos(n.Pos())})
		}
	}
	return inlines
}

func (c *inlineConverter) runDirective(directive *syntax.Directive) {
	switch {
	case directive == nil:
	case directive.Name == syntax.HardBreak:
		c.isNextBreakHard = true
	case directive.Name == syntax.EndDiv:
		c.blocks.unmatchedEndTags = append(c.blocks.unmatchedEndTags, "div")
	default:
		c.blocks.inlineDirectives = append(c.blocks.inlineDirectives, *directive)
	}
}

// applyAttributeList gives the attributes of node to the last of inlines.
func (c *inlineConverter) applyAttributeList(inlines []doc.Inline, node *syntax.AttributeList) []doc.Inline {
	c.anchors.addID(node.Attrs.ID, node.Pos())
	followsImage := syntax.FollowsImage(c.Input, node.PreviousSibling())
	if _, followsText := node.PreviousSibling().(*ast.Text); followsText && !followsImage {
		// The delimiter before the braces has matched nothing, so they are text too.
		return c.text.appendText(inlines, text.NewSegment(node.Pos(), node.Stop), prose|collapseWhiteSpace)
	}
	index := len(inlines) - 1
	if followsImage && index > 0 && !isVisible(inlines[index]) { // A space may be between them.
		index--
	}
	if index < 0 {
		return inlines
	}
	if attributed, ok := inlines[index].(doc.Attributed); ok {
		attributed.Attributes().Merge(node.Attrs)
		return inlines[:index+1]
	} else if followsImage { // The image is missing, and has been left out.
		return inlines
	}
	return append(inlines[:index], newSpan(node.Attrs, []doc.Inline{inlines[index]})...)
}

func (c *inlineConverter) readValue(value text.SingleLineValue) string {
	if value.IsOwned() {
		return value.Str(nil)
	}
	return c.Markdown[value.Index().Start:value.Index().Stop]
}

// readDestination returns the URL of node, a link or an image.
func (c *inlineConverter) readDestination(node ast.Node, destination text.SingleLineValue) string {
	offset := destination.Index().Start
	if isInline := strings.HasSuffix(strings.TrimRight(c.Markdown[:offset], "< \n"), "]("); offset > 0 && !isInline {
		c.secrets.linkDefinitions = append(c.secrets.linkDefinitions, [2]int{node.Pos(), offset})
	}
	return syntax.Unescape(c.readValue(destination))
}

// locateFile resolves url if it is a local path. suffix is its query and fragment.
func (c *inlineConverter) locateFile(url string) (file, suffix string, isLocal, isFound bool) {
	file, suffix = syntax.CutWhile(url, func(r rune) bool { return r != '#' && r != '?' })
	if file == "" || strings.Contains(file, ":") || strings.HasPrefix(file, "//") {
		return "", "", false, false
	}
	if located, found := c.directory.Locate(c.path, source.UnescapePath(file)); found {
		return located, suffix, true, true
	}
	return strings.TrimPrefix(source.UnescapePath(file), "/"), suffix, true, false
}

// rebaseURL makes a relative URL in an embedded note valid from any chapter.
func (c *inlineConverter) rebaseURL(url string) string {
	if c.isEmbedded {
		if file, suffix, _, isFound := c.locateFile(url); isFound {
			return "/" + syntax.EscapePath(file) + suffix
		}
	}
	return url
}

// newLink returns link with label as its content, or only label if the URL could run a script.
func (c *inlineConverter) newLink(offset int, link doc.Link, label []doc.Inline) []doc.Inline {
	// Browsers ignore spaces and control characters in a scheme.
	scheme, _, hasScheme := strings.Cut(link.URL, ":")
	scheme = strings.ToLower(strings.Join(strings.FieldsFunc(scheme, func(r rune) bool { return r <= ' ' }), ""))
	if hasScheme && (scheme == "javascript" || scheme == "vbscript" || scheme == "data") {
		c.Warnf(offset, "a %s: link is not allowed, so only its text is kept", scheme)
		return newSpan(link.Attrs, label)
	}
	link.Pos, link.URL, link.Inlines = c.Pos(offset), c.rebaseURL(link.URL), unwrapLinks(label)
	return []doc.Inline{&link}
}

// finishImage returns image with its position and title. In another tool's directory, a missing image is a warning
// and a file that is not an image becomes a link.
func (c *inlineConverter) finishImage(offset int, image *doc.Image, title []doc.Inline) []doc.Inline {
	image.Pos, image.Title, image.TitleText = c.Pos(offset), doc.Plain(title), title
	if !c.IsTemplated && (c.IsSite || c.IsVault || c.IsHomebrewery) {
		switch file, _, isLocal, isFound := c.locateFile(image.URL); {
		case isLocal && !isFound:
			c.WarnOncef(offset, syntax.MissingImageFormat, file)
			return nil
		case isLocal && c.IsSite && c.directory.IsHidden(file):
			c.WarnOncef(offset, "%s is not published, so it is left out", file)
			return nil
		case isLocal && !syntax.IsImagePath(file):
			if len(image.Alt) == 0 {
				image.Alt = []doc.Inline{&doc.Text{Value: path.Base(file), Pos: image.Pos}}
			}
			return c.newLink(offset, doc.Link{Attrs: image.Attrs, URL: image.URL}, image.Alt)
		case c.IsHomebrewery && len(image.Alt) == 0 && strings.HasPrefix(image.URL, "http"):
			image.Alt = []doc.Inline{&doc.Text{Value: "Picture", Pos: image.Pos}} // Otherwise the URL is printed.
		}
	}
	image.URL = c.rebaseURL(image.URL)
	c.anchors.addLeaf(image, offset)
	return []doc.Inline{image}
}

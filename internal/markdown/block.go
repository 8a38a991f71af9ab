package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extensionast "github.com/yuin/goldmark/v2/extension/ast"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
)

// blockConverter converts block nodes.
type blockConverter struct {
	*state
	// inlineDirectives are those found in the text of the block being converted.
	inlineDirectives []syntax.Directive
	// unmatchedEndTags are the end tags in converted blocks that may close an element around those.
	unmatchedEndTags []string
	// sectionLevel is the level of the last Markdown heading, or 0.
	sectionLevel int
}

// convertSiblings converts node and the blocks after it.
func (c *blockConverter) convertSiblings(node ast.Node) []doc.Block {
	tree, outerDirectives := newElementTree(c.state), c.inlineDirectives
	c.addSiblings(tree, node)
	c.inlineDirectives = outerDirectives
	return convertFlow(c.state, tree.finish())
}

func (c *blockConverter) addSiblings(tree *elementTree, node ast.Node) {
	for ; node != nil; node = node.NextSibling() {
		c.text.quotes, c.inlineDirectives = quoteState{}, nil
		switch n := node.(type) {
		case *ast.HTMLBlock:
			tree.addHTML(n.Value.Segments(), false)
		case *syntax.Marker:
			tree.addMarker(n)
			c.addSiblings(tree, n.FirstChild())
		default:
			c.addBlock(tree, node)
		}
	}
}

func (c *blockConverter) addBlock(tree *elementTree, node ast.Node) {
	if code, ok := node.(*ast.CodeBlock); ok && c.IsExtended() && c.GetText(getInfo(code)) == "{=html}" {
		tree.addHTML(code.Value.Segments(), false)
		return
	}

	e := &element{start: node.Pos(), stop: syntax.FindEnd(node), isCaption: syntax.IsCaption(c.Input, node)}
	diagnosticCount := len(c.Diagnostics)
	e.blocks = c.convertBlock(node)
	if tree.isDropping() {
		c.Diagnostics = c.Diagnostics[:diagnosticCount] // They are about content that is not printed.
	}
	tree.extendOpenElements(e.stop)
	if len(e.blocks) > 0 {
		tree.add(e)
	}
	for _, directive := range c.inlineDirectives {
		if directive.Name == syntax.LintIgnore {
			addSuppressions(c.state, directive, e.start, e.stop)
		} else if len(e.blocks) > 0 {
			directive.IsBelow = true
			tree.add(&element{start: e.start, stop: e.stop, directive: &directive})
		}
	}
	c.unmatchedEndTags = slices.DeleteFunc(c.unmatchedEndTags, func(tag string) bool {
		return tree.closeTag(tag, e.stop) || node.Parent() == c.Root
	})
}

func (c *blockConverter) convertBlock(node ast.Node) []doc.Block {
	switch n := node.(type) {
	case *ast.Paragraph:
		attrs := c.cutCaptionAttrs(n)
		if hasChild[*ast.RawHTML](n) {
			return applyAttrs(c.state, attrs, convertFlow(c.state, c.inlines.buildElements(n)), false)
		}
		return applyAttrs(c.state, attrs, newParagraph(c.inlines.convertChildren(n)), false)
	case *ast.Heading:
		c.sectionLevel = n.Level
		heading := newHeading(c.state, n.Pos(), n.Level, c.inlines.convertTextRun(n))
		return applyAttrs(c.state, c.HeadingAttrs[n], []doc.Block{heading}, false)
	case *ast.ThematicBreak:
		return []doc.Block{&doc.Divider{}}
	case *ast.CodeBlock:
		return convertCodeBlock(c.state, n)
	case *syntax.MathBlock:
		return []doc.Block{convertMathBlock(c.state, n)}
	case *ast.Blockquote:
		if title, ok := n.FirstChild().(*syntax.CalloutTitle); ok {
			return []doc.Block{convertCallout(c.state, title)}
		}
		return []doc.Block{&doc.Quote{Blocks: c.convertSiblings(n.FirstChild())}}
	case *ast.List:
		list := &doc.List{Ordered: n.IsOrdered(), Start: n.Start, Tight: n.IsTight}
		for item := range n.Children() {
			blocks := c.convertSiblings(item.FirstChild())
			list.Items = append(list.Items, &doc.Item{Task: c.Tasks[item], Blocks: blocks})
		}
		if list.Ordered {
			c.NumberList(c.Input, n, list)
		}
		return []doc.Block{list}
	case *extensionast.DefinitionList:
		var list definitionListBuilder
		for child := range n.Children() {
			if child.Kind() == extensionast.KindDefinitionTerm {
				list.addTerm(c.inlines.convertTextRun(child))
			} else {
				list.addDescription(c.convertSiblings(child.FirstChild()))
			}
		}
		return list.build()
	case *syntax.Table:
		return []doc.Block{convertTable(c.state, n)}
	case *syntax.Embed:
		return convertEmbed(c.state, n)
	}
	return nil
}

// cutCaptionAttrs removes the attributes from the end of a table's caption, and returns them.
func (c *blockConverter) cutCaptionAttrs(paragraph *ast.Paragraph) doc.Attrs {
	last, ok := paragraph.LastChild().(*syntax.AttributeList)
	if !ok || c.Markdown[max(last.Pos()-1, 0)] != ' ' || !syntax.IsCaption(c.Input, paragraph) {
		return doc.Attrs{}
	}
	paragraph.RemoveChild(last)
	c.anchors.addID(last.Attrs.ID, last.Pos())
	return last.Attrs
}

func newHeading(s *state, offset, level int, inlines []doc.Inline) *doc.Heading {
	return s.anchors.addHeading(&doc.Heading{Pos: s.Pos(offset), Level: level, Inlines: inlines}, offset).Heading
}

// newParagraph returns a paragraph, an image block if inlines are one image, or nothing if they are blank.
func newParagraph(inlines []doc.Inline) []doc.Block {
	if inlines = trimInlines(inlines); len(inlines) == 0 {
		return nil
	}
	if image, ok := inlines[0].(*doc.Image); ok && len(inlines) == 1 {
		block := &doc.ImageBlock{Image: image, Caption: image.TitleText}
		image.TitleText = nil
		return []doc.Block{block}
	}
	hardenBreaksAtLabels(inlines)
	return []doc.Block{&doc.Paragraph{Inlines: inlines}}
}

// hardenBreaksAtLabels keeps the lines of a stat block apart. It applies to two or more lines that start in bold up to
// the end of the paragraph, and to two or more that start with a bold label and a colon.
func hardenBreaksAtLabels(inlines []doc.Inline) {
	var beforeLabels, beforeTrailing []*doc.LineBreak
	for i, inline := range inlines {
		lineBreak, isBreak := &doc.LineBreak{}, i == 0
		if i > 0 {
			lineBreak, isBreak = inlines[i-1].(*doc.LineBreak)
		}
		if !isBreak {
			continue
		}
		styled, isStyled := inline.(*doc.Styled)
		isBoldItalic := isStyled && styled.Format == doc.Emphasis && unwrapBold(styled.Inlines) != nil
		if !isBoldItalic && (!isStyled || styled.Format != doc.Strong) {
			beforeTrailing = nil
			continue
		}
		beforeTrailing = append(beforeTrailing, lineBreak)
		if strings.HasSuffix(doc.Plain(styled.Inlines), ":") ||
			i+1 < len(inlines) && strings.HasPrefix(doc.Plain(inlines[i+1:i+2]), ":") {
			beforeLabels = append(beforeLabels, lineBreak)
		}
	}
	for _, breaks := range [][]*doc.LineBreak{beforeLabels, beforeTrailing} {
		for _, lineBreak := range breaks {
			lineBreak.Hard = lineBreak.Hard || len(breaks) > 1
		}
	}
}

// definitionListBuilder groups terms with the descriptions that follow them.
type definitionListBuilder struct {
	// leadingBlocks are the descriptions before the first term.
	leadingBlocks  []doc.Block
	items          []*doc.Definition
	hasDescription bool
}

func (b *definitionListBuilder) addTerm(term []doc.Inline) {
	if len(term) == 0 {
		return
	}
	if content := unwrapBold(term); content != nil {
		term = content // Every format makes a term bold.
	}
	if b.hasDescription || len(b.items) == 0 {
		b.items = append(b.items, &doc.Definition{})
	}
	last := b.items[len(b.items)-1]
	last.Terms, b.hasDescription = append(last.Terms, term), false
}

func (b *definitionListBuilder) addDescription(blocks []doc.Block) {
	target := &b.leadingBlocks
	if len(b.items) > 0 {
		target = &b.items[len(b.items)-1].Blocks
	}
	*target, b.hasDescription = append(*target, blocks...), true
}

func (b *definitionListBuilder) build() []doc.Block {
	if len(b.items) == 0 {
		return b.leadingBlocks
	}
	return append(b.leadingBlocks, &doc.Definitions{Items: b.items})
}

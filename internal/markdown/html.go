package markdown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
)

// htmlConverter converts elements.
type htmlConverter struct {
	*state
	// unknownElements holds, by tag, the elements outside the allow-list that have no end tag yet.
	unknownElements map[string][]*element
	// hasRemovedContents is set when a site's table of contents has been removed.
	hasRemovedContents bool
}

// convertBlock converts e, which has blockRole, with its attributes.
func (c *htmlConverter) convertBlock(e *element) []doc.Block {
	blocks := c.convertBlockContent(e)
	switch {
	case len(e.title) > 0:
		return []doc.Block{newDiv(c.state, e.Attrs, e.title, blocks)}
	case e.tag == "li" || e.tag == "dd" || e.tag == "body" || e.tag == "html":
		e.ID = ""
	}
	return applyAttrs(c.state, e.Attrs, blocks, slices.Contains(wrapperTags, e.tag))
}

func (c *htmlConverter) convertBlockContent(e *element) []doc.Block {
	switch e.tag {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return []doc.Block{newHeading(c.state, e.start, int(e.tag[1]-'0'), trimInlines(c.convertPhrasing(e.children)))}
	case "hr":
		return []doc.Block{&doc.Divider{}}
	case "blockquote":
		return []doc.Block{&doc.Quote{Blocks: convertFlow(c.state, e.children)}}
	case "pre":
		return []doc.Block{c.convertPre(e)}
	case "ul", "ol":
		return c.convertList(e)
	case "dl":
		var list definitionListBuilder
		c.addDefinitions(&list, e)
		return list.build()
	case "table":
		return convertHTMLTable(c.state, e)
	case "details", "aside":
		summary, others := partitionByTag(e.children, "summary")
		c.hasRemovedContents = false
		title, blocks := trimInlines(c.convertPhrasing(summary)), convertFlow(c.state, others)
		if c.hasRemovedContents && len(blocks) == 0 {
			return nil
		}
		return []doc.Block{newSidebar(c.state, c.Pos(e.start), "note", title, blocks)}
	case "figure":
		return c.convertFigure(e)
	}
	return convertFlow(c.state, e.children)
}

func (c *htmlConverter) convertPre(e *element) *doc.CodeBlock {
	block := &doc.CodeBlock{Parts: c.extractCodeParts(collectPreformatted(e), "\n", e.start)}
	if e.containsSecret() {
		block.AddClass(doc.ClassSecret) // Code has no spans, so all of it is secret.
	}
	for _, child := range e.children {
		if language, ok := strings.CutPrefix(child.htmlAttrs["class"], "language-"); ok {
			block.Lang, _, _ = strings.Cut(language, " ")
		}
	}
	if len(block.Parts) > 0 && block.Parts[0].Value == "\n" {
		block.Parts = block.Parts[1:]
	}
	return terminateLine(block)
}

// collectPreformatted returns the text in e with its white space unchanged.
func collectPreformatted(e *element) []doc.Inline {
	switch {
	case e.tag == "br":
		return []doc.Inline{&doc.LineBreak{Hard: true}}
	case e.role == droppedRole:
		return nil
	}
	inlines := slices.Concat(e.inlines, flattenBlocks(e.blocks))
	for _, child := range e.children {
		inlines = append(inlines, collectPreformatted(child)...)
	}
	return inlines
}

// extractCodeParts returns the texts in inlines, with lineEnd, positioned at offset, for each line break.
func (c *htmlConverter) extractCodeParts(inlines []doc.Inline, lineEnd string, offset int) (parts []*doc.Text) {
	for inline := range doc.Inlines(inlines) {
		switch n := inline.(type) {
		case *doc.Text:
			parts = append(parts, n)
		case *doc.LineBreak:
			parts = append(parts, &doc.Text{Value: lineEnd, Pos: c.Pos(offset)})
		}
	}
	return parts
}

func (c *htmlConverter) convertList(e *element) []doc.Block {
	list := &doc.List{Ordered: e.tag == "ol", Tight: true}
	if numbering := e.htmlAttrs["type"]; list.Ordered && slices.Contains([]string{"a", "A", "i", "I"}, numbering) {
		list.Numbering = doc.Numbering(numbering)
	}
	var numbers []int
	next, step := e.getNumber("start", 1), 1
	if _, isReversed := e.htmlAttrs["reversed"]; isReversed {
		_, others := partitionByTag(e.children, "li")
		next, step = e.getNumber("start", len(e.children)-len(others)), -1
	}
	for _, child := range e.children {
		blocks := convertFlow(c.state, []*element{child})
		if child.tag == "li" || len(list.Items) == 0 && len(blocks) > 0 {
			number := child.getNumber("value", next)
			list.Items, numbers, next = append(list.Items, &doc.Item{}), append(numbers, number), number+step
		}
		if len(blocks) > 0 {
			item := list.Items[len(list.Items)-1]
			item.Blocks = append(item.Blocks, blocks...)
			_, endsWithList := item.Blocks[len(item.Blocks)-1].(*doc.List)
			list.Tight = list.Tight && (len(item.Blocks) == 1 || len(item.Blocks) == 2 && endsWithList)
		}
	}
	if len(list.Items) == 0 {
		return nil
	}
	if list.Ordered {
		syntax.SetNumbers(list, numbers)
	}
	return []doc.Block{list}
}

// getNumber returns the attribute key as a non-negative integer, or else defaultValue.
func (e *element) getNumber(key string, defaultValue int) int {
	const maxNumber = 999_999_999
	number, err := strconv.Atoi(strings.TrimSpace(e.htmlAttrs[key]))
	if err == nil && 0 <= number && number <= maxNumber {
		return number
	}
	return defaultValue
}

func (c *htmlConverter) addDefinitions(list *definitionListBuilder, e *element) {
	for _, child := range e.children {
		switch child.tag {
		case "div":
			child.propagateSecret()
			c.addDefinitions(list, child)
		case "dt":
			list.addTerm(trimInlines(c.convertPhrasing(child.getContent())))
		default:
			if blocks := convertFlow(c.state, []*element{child}); len(blocks) > 0 || child.tag == "dd" {
				list.addDescription(blocks)
			}
		}
	}
}

func (c *htmlConverter) convertFigure(e *element) []doc.Block {
	content, others := partitionByTag(e.children, "figcaption")
	caption, blocks := trimInlines(c.convertPhrasing(content)), convertFlow(c.state, others)
	if len(blocks) == 1 && len(caption) > 0 {
		switch b := blocks[0].(type) {
		case *doc.ImageBlock:
			b.Caption, b.Image.Title = extractAltText(caption), doc.Plain(caption)
			return blocks
		case *doc.Table:
			b.Caption = appendLine(b.Caption, caption)
			return blocks
		}
	}
	return append(blocks, newParagraph(caption)...)
}

// convertPhrasing converts elements in a context that allows only inlines, such as a table cell. A block there
// becomes lines of text.
func (c *htmlConverter) convertPhrasing(elements []*element) (inlines []doc.Inline) {
	followsBlock := false
	for _, e := range elements {
		if e.blocks != nil || e.role == blockRole {
			lines := flattenBlocks(convertFlow(c.state, []*element{e}))
			inlines, followsBlock = appendLine(inlines, trimStart(lines)), true
		} else if converted := c.convertInline(e); followsBlock {
			inlines = appendLine(inlines, trimStart(converted))
			followsBlock = !slices.ContainsFunc(converted, isVisible)
		} else {
			inlines = appendCollapsing(inlines, converted)
		}
		if e.directive != nil && secret.IsSecret(&e.directive.Attrs) {
			c.Diagnostics.Add(secret.NewMarkError(c.Pos(e.start),
				"a line of attributes hides nothing inside this element"))
		}
	}
	return inlines
}

func (c *htmlConverter) convertInline(e *element) []doc.Inline {
	switch {
	case e.tag == "" || e.tag == "img":
		return e.inlines
	case e.role == unknownRole:
		outcome := "only its text is kept"
		if e.inlines != nil {
			outcome = `it is printed as text; write \< to mean that`
		}
		c.WarnOncef(e.start, "<%s> is not an HTML tag that books can use, so %s", source.Unmask(e.tag), outcome)
		return e.inlines
	case e.tag == "br":
		return []doc.Inline{&doc.LineBreak{Hard: true}}
	case e.role == droppedRole:
		return nil
	}
	content := c.convertPhrasing(e.children)
	href, hasHref := e.htmlAttrs["href"]
	switch {
	case e.tag == "dfn":
		if entry := collapseSpaces(cmp.Or(e.htmlAttrs["title"], doc.Plain(content))); entry != "" {
			term := &doc.Term{Entry: entry, TitleText: e.title, Inlines: content}
			term.SortKey, term.See = collapseSpaces(e.Get("sort")), collapseSpaces(e.Get("see"))
			e.Settings = slices.DeleteFunc(e.Settings, func(s doc.Setting) bool {
				return s.Key == "sort" || s.Key == "see"
			})
			content = []doc.Inline{term}
		}
	case !slices.ContainsFunc(content, isVisible):
	case e.tag == "a" && hasHref:
		link := doc.Link{Attrs: e.Attrs, URL: strings.TrimSpace(href), Title: e.htmlAttrs["title"], TitleText: e.title}
		return c.inlines.newLink(e.start, link, content)
	case e.tag == "q":
		pos, marks := c.Pos(e.start), c.Locale.Quotes().Double
		opening, closing := &doc.Text{Value: marks[0], Pos: pos}, &doc.Text{Value: marks[1], Pos: pos}
		content = slices.Concat([]doc.Inline{opening}, content, []doc.Inline{closing})
	case e.role == codeRole && !containsInline(content, isInvalidInCode):
		if parts := c.extractCodeParts(content, " ", e.start); len(parts) > 0 {
			content = []doc.Inline{&doc.Code{Parts: parts}}
		}
	case formatsByTag[e.tag] != 0:
		content = appendStyled(nil, formatsByTag[e.tag], content)
	}
	return newSpan(e.Attrs, content)
}

func isInvalidInCode(inline doc.Inline) bool {
	_, isNoteRef := inline.(*doc.NoteRef)
	return isNoteRef || secret.IsSecret(inline)
}

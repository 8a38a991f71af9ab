package md

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/write/fragment"
)

// emptyComment is a placeholder where Markdown requires content.
const emptyComment = "<!-- -->"

// formatBlocks returns blocks without a final newline. In a tight list no blank
// line may come between them.
func (w *writer) formatBlocks(blocks []doc.Block, tight bool) string {
	var b strings.Builder
	if slices.ContainsFunc(blocks, doc.IsCalculator) {
		blocks = slices.DeleteFunc(slices.Clone(blocks), doc.IsCalculator)
	}
	for i, block := range blocks {
		switch {
		case i == 0:
		case endsInTag(b.String()):
			b.WriteString("\n\n")
		case needsSeparator(blocks[i-1], block, tight) && tight:
			b.WriteString("\n<!-- -->\n")
		case needsSeparator(blocks[i-1], block, tight):
			b.WriteString("\n\n<!-- -->\n\n")
		case tight:
			b.WriteString("\n")
		default:
			b.WriteString("\n\n")
		}
		if i > 0 && isImageTag(blocks[i-1]) && isImageTag(block) {
			b.WriteString("<p>" + w.formatBlock(block) + "</p>") // Otherwise the two images would share a line.
		} else {
			b.WriteString(w.formatBlock(block))
		}
	}
	return b.String()
}

// isImageTag reports whether a block is written as nothing but an img element.
func isImageTag(block doc.Block) bool {
	imageBlock, ok := block.(*doc.ImageBlock)
	return ok && len(imageBlock.Caption) == 0 && !imageBlock.Image.IsZero()
}

// endsInTag reports whether text ends in an HTML block, which only a blank line closes.
func endsInTag(text string) bool {
	return strings.HasSuffix(text, "\n</div>") || strings.HasSuffix(text, "\n</ol>") || strings.HasSuffix(text, "></p>")
}

// needsSeparator reports whether next would be read as part of previous, unless a
// comment came between them.
func needsSeparator(previous, next doc.Block, tight bool) bool {
	switch previous.(type) {
	case *doc.Heading, *doc.CodeBlock, *doc.Divider, *doc.Break:
		return false
	}
	_, afterText := previous.(*doc.Paragraph)
	switch n := next.(type) {
	case *doc.Heading, *doc.CodeBlock, *doc.Break:
		return false
	case *doc.List:
		if list, ok := previous.(*doc.List); ok && list.Ordered == n.Ordered {
			return true
		}
		return tight && (n.Ordered && n.Start != 1 || len(n.Items[0].Blocks) == 0)
	case *doc.Definitions:
		_, afterDefinitions := previous.(*doc.Definitions)
		return tight || afterDefinitions
	case *doc.Quote, *doc.Div:
		return tight && !afterText
	}
	return tight
}

func (w *writer) formatBlock(block doc.Block) string {
	switch block.(type) {
	case *doc.Div, *doc.ImageBlock, *doc.Table, *doc.Plot:
		return w.formatBlockContent(block)
	}
	return formatAttributeComment(doc.GetAttrs(block)) + w.formatBlockContent(block)
}

// formatBlockContent formats block without its attribute comment.
func (w *writer) formatBlockContent(block doc.Block) string {
	switch b := block.(type) {
	case *doc.Paragraph:
		return w.formatInlines(b.Inlines, inParagraph)
	case *doc.Heading:
		return w.formatHeading(b)
	case *doc.List:
		return w.formatList(b)
	case *doc.Quote:
		return prefixLines("> ", "> ", w.formatBlocks(b.Blocks, false))
	case *doc.Div:
		return w.formatDiv(b)
	case *doc.CodeBlock:
		return formatCodeBlock(b)
	case *doc.Definitions:
		return w.formatDefinitions(b)
	case *doc.ImageBlock:
		return w.formatImageBlock(b)
	case *doc.Divider:
		return "***"
	case *doc.Break:
		if b.Page {
			return "<!-- pagebreak -->"
		}
		return "<!-- columnbreak -->"
	case *doc.Table:
		return w.formatTable(b)
	case *doc.Plot:
		return "<!-- plot " + string(b.Kind) + " -->\n" + w.formatTable(b.Table)
	}
	return ""
}

func (w *writer) formatHeading(h *doc.Heading) string {
	text := w.formatInlines(h.Inlines, inHeading)
	if h.Anchor() == "" && h.DocumentID != "" {
		text = `<a id="` + h.DocumentID + `"></a>` + text
	}
	return strings.TrimSuffix(strings.Repeat("#", h.Level)+" "+text, " ")
}

var checkboxMarkers = map[doc.Task]string{doc.TaskOpen: "[ ] ", doc.TaskDone: "[x] "}

func (w *writer) formatList(list *doc.List) string {
	const maxListNumber = 999_999_999
	if list.Numbers != nil || list.Numbering != "" {
		return w.formatHTMLList(list)
	}
	items := make([]string, len(list.Items))
	for i, item := range list.Items {
		// An empty item could end the enclosing list, or be parsed as a thematic break.
		text := cmp.Or(w.formatWithLabel(checkboxMarkers[item.Task], "", item.Blocks, list.Tight), emptyComment)
		marker := "- "
		if list.Ordered {
			marker = strconv.Itoa(min(list.Start+i, maxListNumber)) + ". "
		}
		items[i] = prefixLines(marker, strings.Repeat(" ", len(marker)), text)
	}
	if list.Tight {
		return strings.Join(items, "\n")
	}
	return strings.Join(items, "\n\n")
}

// formatHTMLList writes list as HTML, to keep explicit numbers or letters that GitHub would renumber.
func (w *writer) formatHTMLList(list *doc.List) string {
	lines := []string{"<ol" + fragment.FormatAttr("type", string(list.Numbering)) + ">"}
	for i, item := range list.Items {
		value := ""
		if list.Numbers != nil || i == 0 && list.Start != 1 {
			value = fragment.FormatAttr("value", strconv.Itoa(list.Number(i)))
		}
		checkbox := [...]string{doc.NoTask: "", doc.TaskOpen: "☐ ", doc.TaskDone: "☑ "}[item.Task]
		var text string
		if len(item.Blocks) == 1 && checkbox == "" && isBareParagraph(item.Blocks[0]) {
			text = w.formatInlinesAsHTML(item.Blocks[0].(*doc.Paragraph).Inlines)
		} else if checkbox != "" || len(item.Blocks) > 0 {
			text = "\n\n" + w.formatWithLabel(checkbox, "", item.Blocks, false) + "\n\n"
		}
		lines = append(lines, "<li"+value+">"+text+"</li>")
	}
	return strings.Join(append(lines, "</ol>"), "\n")
}

// isBareParagraph reports whether a block is a paragraph with no attributes.
func isBareParagraph(block doc.Block) bool {
	paragraph, ok := block.(*doc.Paragraph)
	return ok && paragraph.IsZero()
}

// formatWithLabel prefixes blocks with label, a checkbox or a footnote label. Only a paragraph may share the label's
// line.
func (w *writer) formatWithLabel(label, indent string, blocks []doc.Block, tight bool) string {
	text := w.formatBlocks(blocks, tight)
	if label == "" {
		return text
	}
	if len(blocks) > 0 {
		if !isBareParagraph(blocks[0]) {
			text = "\n" + text
		}
	}
	return prefixLines(label, indent, text)
}

// formatSidebar puts a title on a bold line of its own, as GitHub allows nothing after [!NOTE].
func (w *writer) formatSidebar(sidebar *doc.Div) string {
	marker, body := "[!"+strings.ToUpper(sidebar.SidebarKind())+"]", w.formatBlocks(sidebar.Blocks, false)
	if body == "" {
		return marker + " " + w.formatInlines(sidebar.Title, inCell)
	}
	if strings.EqualFold(doc.Plain(sidebar.Title), sidebar.SidebarKind()) {
		if _, ok := sidebar.Blocks[0].(*doc.Paragraph); !ok {
			marker += "\n"
		}
		return marker + "\n" + body
	}
	return marker + "\n" + w.formatInlines(wrapStrong(sidebar.Title), inParagraph) + "\n\n" + body
}

func formatCodeBlock(block *doc.CodeBlock) string {
	code := doc.Join(block.Parts)
	fence := strings.Repeat("`", max(3, countLongestRun(code, '`')+1))
	return fence + strings.ReplaceAll(escapeAttribute(block.Lang, ""), "`", "&#96;") + "\n" + code + fence
}

func countLongestRun(s string, b byte) int {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != b {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// formatDefinitions writes terms in bold, because GitHub renders a term and its definition as one paragraph.
func (w *writer) formatDefinitions(list *doc.Definitions) string {
	var items []string
	for _, item := range list.Items {
		var lines []string
		for _, term := range item.Terms {
			lines = append(lines, w.formatInlines(wrapStrong(term), inTerm))
		}
		lines = append(lines, prefixLines(": ", "  ", cmp.Or(w.formatBlocks(item.Blocks, false), emptyComment)))
		items = append(items, strings.Join(lines, "\n"))
	}
	return strings.Join(items, "\n\n")
}

// formatImageBlock puts a caption in a figure, as GitHub shows a title only on hover.
func (w *writer) formatImageBlock(imageBlock *doc.ImageBlock) string {
	untitled := *imageBlock.Image
	untitled.Title = ""
	image := w.formatInlines([]doc.Inline{&untitled}, inParagraph)
	if len(imageBlock.Caption) == 0 {
		return image
	}
	return "<figure>\n\n" + image + "\n\n<figcaption>" + w.formatInlinesAsHTML(imageBlock.Caption) +
		"</figcaption>\n</figure>"
}

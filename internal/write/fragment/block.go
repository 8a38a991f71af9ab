package fragment

import (
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/typeset/highlight"
)

// WriteBlocks writes blocks, each ending in a newline.
func (w *Writer) WriteBlocks(blocks []doc.Block) {
	for _, block := range blocks {
		w.writeTargetAnchor(block)
		if w.Block == nil || !w.Block(w, block) {
			w.WriteDefaultBlock(block)
		}
	}
}

// WriteDefaultBlock writes a block without offering it to the Block hook.
func (w *Writer) WriteDefaultBlock(block doc.Block) {
	switch b := block.(type) {
	case *doc.Paragraph:
		w.writeElement("p", w.FormatAttrs(b.Attrs), b.Inlines)
	case *doc.Heading:
		w.writeHeading(b)
	case *doc.List:
		w.writeList(b)
	case *doc.Quote:
		w.WriteRaw("<blockquote", w.FormatAttrs(b.Attrs), ">\n")
		w.WriteBlocks(b.Blocks)
		w.WriteRaw("</blockquote>\n")
	case *doc.Div:
		if w.Fillable || !doc.IsCalculator(b) {
			w.writeDiv(b)
		}
	case *doc.CodeBlock:
		w.writeCodeBlock(b)
	case *doc.Definitions:
		w.writeDefinitions(b)
	case *doc.ImageBlock:
		w.writeImageBlock(b)
	case *doc.Divider:
		w.WriteRaw("<hr />\n")
	case *doc.Break:
		if b.Page {
			w.WriteRaw(`<div class="page-break"></div>`, "\n")
		} else {
			w.WriteRaw(`<div class="column-break"></div>`, "\n")
		}
	case *doc.Table:
		w.writeTable(b)
	case *doc.Plot:
		w.WriteRaw(`<figure class="plot">`, "\n")
		if w.Plot != nil {
			w.Plot(w, b)
		}
		w.WriteBlocks([]doc.Block{b.Table})
		w.WriteRaw("</figure>\n")
	}
}

// writeElement writes inlines in a tag element, followed by a newline.
func (w *Writer) writeElement(tag, attrs string, inlines []doc.Inline) {
	w.WriteRaw("<", tag, attrs, ">")
	w.WriteInlines(inlines)
	w.WriteRaw("</", tag, ">\n")
}

func (w *Writer) writeDiv(div *doc.Div) {
	role := ""
	if div.SidebarKind() != "" {
		role = "note"
	}
	w.WriteRaw("<div", w.FormatAttrs(div.Attrs), FormatAttr("role", role), ">\n")
	if len(div.Title) > 0 {
		w.writeElement("p", ` class="sidebar-title"`, div.Title)
	}
	w.WriteBlocks(div.Blocks)
	w.WriteRaw("</div>\n")
}

func (w *Writer) writeHeading(h *doc.Heading) {
	id := ""
	if w.HeadingID != nil {
		id = w.HeadingID(h)
	}
	w.writeElement("h"+strconv.Itoa(h.Level), FormatAttr("id", id)+w.FormatAttrs(h.Attrs), h.Inlines)
}

func (w *Writer) writeList(list *doc.List) {
	tag, start := "ul", ""
	if list.Ordered {
		tag = "ol"
		if list.Start != 1 {
			start = strconv.Itoa(list.Start)
		}
	}
	w.WriteRaw("<", tag, FormatAttr("start", start), FormatAttr("type", string(list.Numbering)),
		w.FormatAttrs(list.Attrs), ">\n")
	for i, item := range list.Items {
		value := ""
		if list.Numbers != nil {
			value = strconv.Itoa(list.Number(i))
		}
		w.writeItem(item, FormatAttr("value", value), list.Tight)
	}
	w.WriteRaw("</", tag, ">\n")
}

// formatCheckbox returns task's checkbox as a character, because it is read-only and e-readers have no forms.
func (w *Writer) formatCheckbox(task doc.Task) string {
	switch task {
	case doc.TaskOpen:
		return `<span role="img"` + FormatAttr("aria-label", w.Locale.Translate("not_done")) + ">☐</span> "
	case doc.TaskDone:
		return `<span role="img"` + FormatAttr("aria-label", w.Locale.Translate("done")) + ">☑</span> "
	}
	return ""
}

func (w *Writer) writeItem(item *doc.Item, attrs string, tight bool) {
	checkbox := w.formatCheckbox(item.Task)
	if checkbox == "" {
		w.WriteRaw("<li", attrs, ">")
	} else {
		w.WriteRaw("<li", attrs, ` class="task">`)
	}
	for _, block := range item.Blocks {
		paragraph, isParagraph := block.(*doc.Paragraph)
		switch {
		case isParagraph && tight && paragraph.IsZero():
			w.WriteRaw(checkbox)
			w.WriteInlines(paragraph.Inlines)
		case isParagraph && checkbox != "":
			w.WriteRaw("\n<p", w.FormatAttrs(paragraph.Attrs), ">", checkbox)
			w.WriteInlines(paragraph.Inlines)
			w.WriteRaw("</p>\n")
		default:
			if w.WriteRaw(checkbox); w.Bytes()[w.Len()-1] != '\n' {
				w.WriteRaw("\n")
			}
			w.WriteBlocks([]doc.Block{block})
		}
		checkbox = ""
	}
	w.WriteRaw(checkbox, "</li>\n")
}

func (w *Writer) writeCodeBlock(block *doc.CodeBlock) {
	w.WriteRaw("<pre", w.FormatCodeDirection(), w.FormatAttrs(block.Attrs), "><code")
	if block.Lang != "" {
		w.WriteRaw(FormatAttr("class", "language-"+block.Lang))
	}
	w.WriteRaw(">")
	w.writeCodeText(block)
	w.WriteRaw("</code></pre>\n")
}

func (w *Writer) writeCodeText(block *doc.CodeBlock) {
	lang := ""
	if w.Highlight {
		lang = block.Lang
	}
	for _, token := range highlight.Tokenize(lang, doc.Join(block.Parts)) {
		if token.Class == highlight.Plain {
			w.WriteRaw(markup.Escape(token.Text))
		} else {
			w.WriteRaw(`<span class="`, token.Class.CSSClass(), `">`, markup.Escape(token.Text), "</span>")
		}
	}
}

func (w *Writer) writeDefinitions(list *doc.Definitions) {
	w.WriteRaw("<dl", w.FormatAttrs(list.Attrs), ">\n")
	for _, item := range list.Items {
		for _, term := range item.Terms {
			w.writeElement("dt", "", term)
		}
		w.WriteRaw("<dd>\n")
		w.WriteBlocks(item.Blocks)
		w.WriteRaw("</dd>\n")
	}
	w.WriteRaw("</dl>\n")
}

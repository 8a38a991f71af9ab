package fragment

import (
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
)

var formatTags = [...]string{
	doc.Emphasis: "em", doc.Strong: "strong", doc.Strike: "del",
	doc.Underline: "u", doc.Superscript: "sup", doc.Subscript: "sub",
}

// GetFormatTag returns the HTML tag name for format.
func GetFormatTag(format doc.Format) string { return formatTags[format] }

// WriteInlines writes inlines.
func (w *Writer) WriteInlines(inlines []doc.Inline) {
	for _, inline := range inlines {
		w.writeTargetAnchor(inline)
		if w.Inline == nil || !w.Inline(w, inline) {
			w.WriteDefaultInline(inline)
		}
	}
}

// WriteDefaultInline writes an inline without offering it to the Inline hook.
func (w *Writer) WriteDefaultInline(inline doc.Inline) {
	switch n := inline.(type) {
	case *doc.Text:
		w.WriteText(n.Value)
	case *doc.Field:
		w.WriteText(n.Placeholder())
	case *doc.Styled:
		w.WriteRaw("<", GetFormatTag(n.Format), ">")
		w.WriteInlines(n.Inlines)
		w.WriteRaw("</", GetFormatTag(n.Format), ">")
	case *doc.Span:
		w.WriteRaw("<span", w.FormatAttrs(n.Attrs), ">")
		w.WriteInlines(n.Inlines)
		w.WriteRaw("</span>")
	case *doc.Code:
		w.WriteRaw("<code", w.FormatCodeDirection(), ">", markup.Escape(doc.Join(n.Parts)), "</code>")
	case *doc.Link:
		w.writeLink(n)
	case *doc.Image:
		w.writeImage(n)
	case *doc.NoteRef:
		w.writeNoteRef(n.Note)
	case *doc.Term:
		w.WriteInlines(n.Inlines)
	case *doc.LineBreak:
		if n.Hard {
			w.WriteRaw("<br />")
		}
		w.WriteRaw("\n")
	}
}

func (w *Writer) writeLink(link *doc.Link) {
	url := link.URL
	if link.Target != nil {
		if url = ""; w.TargetURL != nil {
			url = w.TargetURL(link.Target)
		}
	}
	if link.Handout != nil && w.HandoutURL != nil {
		url = w.HandoutURL(link.Handout)
	} else if link.Broken || link.Target != nil && url == "" {
		w.WriteInlines(link.Inlines)
		return
	}
	w.WriteRaw(`<a href="`, markup.Escape(EscapeURL(url)), `"`, FormatAttr("title", link.Title),
		w.FormatAttrs(link.Attrs), ">")
	w.inLink = true
	w.WriteInlines(link.Inlines)
	w.inLink = false
	w.WriteRaw("</a>")
}

func (w *Writer) writeNoteRef(note *doc.Note) {
	number := strconv.Itoa(note.Number)
	w.WriteRaw(`<sup class="note-ref"`, w.ReserveNoteRefID(note), ">")
	if w.inLink {
		w.WriteRaw(number)
	} else {
		w.WriteRaw(`<a role="doc-noteref"`, FormatAttr("href", "#"+w.NoteID(note)), ">", number, "</a>")
	}
	w.WriteRaw("</sup>")
}

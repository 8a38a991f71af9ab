package html

import (
	"slices"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/typeset/highlight"
	"rulebook/internal/write/fragment"
)

func isComputed(text *doc.Text) bool {
	return text.Figure.IsNumber() && text.Figure.Origin == doc.Computed
}

func (b *pageWriter) writeText(text *doc.Text) {
	b.writeFigure(text, func() { b.WriteText(text.Value) })
}

// writeFigure calls content, and wraps its output in a span if text is a computed figure. The span has no ARIA role
// until the reader turns on "Explain figures".
func (b *pageWriter) writeFigure(text *doc.Text, content func()) {
	if !isComputed(text) {
		content()
		return
	}
	b.page.hasFigures = true
	call := text.Figure.Call
	if b.cards.site.book.IsExcerpt {
		call = "" // It may name a value that only the omitted text prints.
	}
	b.WriteRaw(`<span data-call="`, markup.Escape(call), `"`)
	if number := b.cards.addFigure(text); number > 0 {
		b.WriteRaw(` data-card="`, strconv.Itoa(number), `"`)
	}
	b.WriteRaw(">")
	content()
	b.WriteRaw("</span>")
}

// writeCodeWithFigures writes block if it contains computed figures, splitting syntax tokens at each figure's
// boundaries. It reports whether it wrote the block.
func (b *pageWriter) writeCodeWithFigures(block *doc.CodeBlock) bool {
	if !slices.ContainsFunc(block.Parts, isComputed) {
		return false
	}
	tokens := highlight.Tokenize(block.Lang, doc.Join(block.Parts))
	b.WriteRaw("<pre><code>")
	for _, part := range block.Parts {
		b.writeFigure(part, func() {
			for remaining := len(part.Value); remaining > 0; {
				token := &tokens[0]
				n := min(remaining, len(token.Text))
				b.WriteRaw("<span", fragment.FormatAttr("class", token.Class.CSSClass()), ">",
					markup.Escape(token.Text[:n]), "</span>")
				if remaining, token.Text = remaining-n, token.Text[n:]; token.Text == "" {
					tokens = tokens[1:]
				}
			}
		})
	}
	b.WriteRaw("</code></pre>\n")
	return true
}

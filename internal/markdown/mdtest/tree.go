package mdtest

import (
	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
)

// FormatTree renders chapter as HTML, including unloaded images, index terms and plot kinds. It omits positions and the
// boundaries between Texts.
func FormatTree(chapter *doc.Chapter) string {
	return string(fragment.RenderChapter(chapter, fragment.Hooks{
		Plot: func(w *fragment.Writer, plot *doc.Plot) { w.WriteRaw("(", string(plot.Kind), ")\n") },
		Inline: func(w *fragment.Writer, inline doc.Inline) bool {
			if image, ok := inline.(*doc.Image); ok {
				w.WriteRaw(`<img src="`, markup.Escape(fragment.EscapeURL(image.URL)), `" alt="`,
					markup.Escape(doc.Plain(image.Alt)), `"`,
					fragment.FormatAttr("title", image.Title), w.FormatAttrs(image.Attrs), " />")
				return true
			}
			term, ok := inline.(*doc.Term)
			if ok {
				w.WriteRaw("<dfn", fragment.FormatAttr("title", term.Entry), ">")
				w.WriteInlines(term.Inlines)
				w.WriteRaw("</dfn>")
			}
			return ok
		},
	}))
}

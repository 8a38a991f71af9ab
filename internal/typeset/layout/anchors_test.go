package layout

import (
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// anchorSources each give the id "target" to a node that contains the word "Marker", or to an image.
var anchorSources = map[string]string{
	"table":      "Table: Marker {#target}\n\n" + generateTable(3, 2),
	"wide table": "Table: Marker {#target}\n\n" + generateTable(30, 12),
	"table row":  "<table>" + strings.Repeat("<tr><td>row", 150) + `<tr id="target"><td>Marker</table>`,
	"table cell": generateTable(1, 2)[:len(generateTable(1, 2))-1] + strings.Repeat("| a | b |\n", 150) +
		"| a | [Marker]{#target} |",
	"box":              "::: {.statblock #target}\nMarker\n:::",
	"unstyled box":     "::: {#target}\nMarker\n:::",
	"paragraph":        "Marker\n{#target}",
	"span":             strings.Repeat("filler words ", 900) + "[Marker]{#target} end",
	"span with class":  strings.Repeat("filler words ", 900) + "[Marker]{#target .note} end",
	"empty element":    strings.Repeat("filler words ", 900) + `<a id="target"></a>Marker`,
	"trailing element": "Marker <a id=\"target\"></a>\n\n<!-- pagebreak -->",
	"list item":        "<ul>" + strings.Repeat("<li>item", 150) + `<li id="target">Marker</ul>`,
	"code":             "```{#target}\nMarker\n```",
	"footnote":         "Text[^1]\n\n[^1]: [Marker]{#target}",
	"image":            "![Map](tall.png){#target height=70%}",
	"side image":       "![Map](tall.png){#target .left height=50%}",
	"wide image":       "![Map](tall.png){#target .wide height=70%}",
	"full-page image":  "![Map](tall.png){#target .full-page fit=cover}",
	"inline image":     "An icon ![Map](tall.png){#target} in text",
	"element at image": "<a id=\"target\"></a>\n\n![](tall.png){.full-page fit=cover}",
}

func TestReferenceUsesThePageOfItsTarget(t *testing.T) {
	t.Parallel()
	for name, source := range anchorSources {
		t.Run(name, func(t *testing.T) {
			book := newBook(t, doc.LayoutBook, "# Rules\n\nSee [it](2.md#target).",
				"# Marsh\n\n"+generateParagraphs(38)+source+"\n\n"+generateParagraphs(40))
			getPrint(book).Cover, getPrint(book).Contents = design.Never, design.Never
			r := layOutBook(t, book)
			var page int
			var y float64
			if images := r.listImages(); len(images) > 0 {
				page, y = images[0].page, max(images[0].Y, r.getTextArea(0).Y)
			} else {
				marker := r.findRun(t, "Marker")
				page, y = marker.page, marker.Y
			}
			if page == r.findRun(t, "Marsh").page {
				t.Fatal("the target is on the page of its heading, so the test proves nothing")
			}
			if to := filterItems[frame.Link](r.Pages[0])[0].To; to.Page != page || !isWithin(to.Y, y, 25) {
				t.Errorf("the link points to %+v, expected page index %d at y = %.0f", *to, page, y)
			}
			if expected := fmt.Sprintf("it (p.\u00a0%d)", page+1); !strings.Contains(r.getText(), expected) {
				t.Errorf("the text is %.40q, expected %q", r.getText(), expected)
			}
		})
	}
}

package layout

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
)

var update = flag.Bool("update", false, "write the snapshots of pages again")

// TestSnapshots compares pages with text snapshots. To accept a change, run:
// go test ./internal/typeset/layout -run Snapshots -update
func TestSnapshots(t *testing.T) {
	road, err := os.ReadFile(filepath.Join(testenv.GetRoot(t), "testdata/styled/1-road.md"))
	if err != nil {
		t.Fatal(err)
	}
	lists := "# Kit\n\n1. Rope\n2. Salt\n   - coarse\n   - fine\n\nPanic\n: How <dfn>frightened</dfn> you are. See " +
		"[the road](1.md).\n\n" +
		"> A quotation.\n\n```\nroll 2d6\n```\n\n![A map](tall.png \"The flats\"){width=2cm}\n\n" + generateTable(3, 14)
	for _, name := range []design.Style{"classic", "official", "bold"} {
		book := newBook(t, doc.LayoutBook, string(road), lists, "# End")
		book.Look.Style, getPrint(book).Cover, getPrint(book).Contents = name, design.Always, design.Always
		r := layOutBook(t, book)
		assertSnapshot(t, name+"-title", r, 0)
		assertSnapshot(t, name+"-contents", r, 1)
		assertSnapshot(t, name+"-blocks", r, r.findRun(t, "Nobody").page)
		assertSnapshot(t, name+"-lists", r, r.findRun(t, "Rope").page)
	}
	assertSnapshot(t, "screen", layOutBook(t, newBook(t, doc.LayoutScreen,
		"## Odds\n\n"+generateTable(3, 2)+"## Notes\n\n<!-- form -->\n| | |\n|-|-|\n| Name | |\n")), 0)
}

func assertSnapshot(t *testing.T, name design.Style, r *layoutResult, page int) {
	t.Helper()
	var b strings.Builder
	for _, item := range r.Pages[page].Items {
		b.WriteString(describeItem(item) + "\n")
	}
	file := filepath.Join("testdata", "pages", string(name)+".txt")
	if *update {
		testenv.WriteFiles(t, ".", map[string]string{file: b.String()})
	}
	if expected, err := os.ReadFile(file); err != nil {
		t.Error(err)
	} else if diff := udiff.Unified(file, "now", string(expected), b.String()); diff != "" {
		t.Error(diff)
	}
}

// describeItem formats the kind, position in points and content of item.
func describeItem(item frame.Item) string {
	at := func(kind string, box frame.Box) string {
		return fmt.Sprintf("%-6s %6.1f %6.1f  %.1f × %.1f", kind, box.X, box.Y, box.Width, box.Height)
	}
	paint := func(p frame.ShapeStyle) string {
		if p.Filled {
			return " filled " + p.Fill.Hex()
		}
		return fmt.Sprintf(" stroked %.2g %s", p.StrokeWidth, p.Stroke.Hex())
	}
	switch item := item.(type) {
	case frame.Text:
		role := "unread"
		if item.Element != nil {
			role = string(item.Element.Role)
		}
		return fmt.Sprintf("%-6s %6.1f %6.1f  %.1f pt %s %q", role, item.X, item.Y, item.Size, item.Color.Hex(),
			item.Text)
	case frame.Rect:
		return at("box", item.Box) + paint(item.Style)
	case frame.Polyline:
		return at("line", item.Shape().Outline.Bounds()) + paint(item.Style)
	case frame.Shape:
		return at("shape", item.Outline.Bounds())
	case frame.Group:
		return at("group", item.Clip.Bounds()) + fmt.Sprintf(" of %d", len(item.Items))
	case frame.Image:
		return at("image", item.Box)
	case frame.Link:
		return at("link", item.Box)
	}
	return fmt.Sprintf("%T", item)
}

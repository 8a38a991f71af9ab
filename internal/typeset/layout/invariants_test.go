package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/typeset/frame"
)

// checkAll asserts the invariants of every document.
func (r *layoutResult) checkAll(t *testing.T) {
	t.Helper()
	r.checkMargins(t)
	r.checkOverlaps(t)
	r.checkHeadings(t)
	r.checkPageNumbers(t)
}

// getInkBounds returns the bounding box of the glyphs of r, without leading and trailing spaces.
func getInkBounds(r textRun) frame.Box {
	height := 0.85
	if len(r.getText()) == 1 && !strings.ContainsAny(r.getText(), "JQgjpqy,;()") {
		height = 0.7 // a drop capital with no tail
	}
	left := r.Text
	left.Hyphenated = false
	left = left.WithText(r.getText()[:len(r.getText())-len(strings.TrimLeft(r.getText(), " "))])
	whole := r.WithText(strings.TrimRight(r.getText(), " "))
	return frame.Box{
		X: r.X + left.Width(), Y: r.Y - 0.7*r.Size, Width: max(0, whole.Width()-left.Width()), Height: height * r.Size,
	}
}

// marginNoteColor marks the text that a test expects outside the text area.
var marginNoteColor = red

type paintedBox struct {
	frame.Box
	description string
	content     bool
}

func listPaintedBoxes(page *frame.Page) []paintedBox {
	var all []paintedBox
	for _, item := range page.Items {
		if text, ok := item.(frame.Text); ok {
			if box := getInkBounds(textRun{Text: text}); box.Width > 0 {
				all = append(all, paintedBox{box, text.Text, text.Element != nil && text.Color != marginNoteColor})
			}
		} else if image, ok := unwrapImage(item); ok {
			all = append(all, paintedBox{image.Box, "an image", image.Element != nil})
		}
	}
	return all
}

func (r *layoutResult) checkMargins(t *testing.T) {
	t.Helper()
	const tolerance = 0.05
	for p, page := range r.Pages {
		for _, m := range listPaintedBoxes(page) {
			area := r.getTextArea(p)
			if !m.content || page.Label != "" {
				area = frame.Box{Width: page.Width, Height: page.Height}
			}
			if hasOnlyAnImage(page) {
				continue
			}
			inside := m.X >= area.X-tolerance && m.X+m.Width <= area.X+area.Width+tolerance &&
				m.Y >= area.Y-tolerance && m.Y+m.Height <= area.Y+area.Height+tolerance
			if !inside {
				t.Fatalf("page %d: %q at %.1f is outside %.1f", p+1, m.description, m.Box, area)
			}
		}
	}
}

func (r *layoutResult) checkOverlaps(t *testing.T) {
	t.Helper()
	const tolerance = 0.3
	for p, page := range r.Pages {
		all := listPaintedBoxes(page)
		if hasOnlyAnImage(page) {
			all = all[1:]
		}
		slices.SortFunc(all, func(a, b paintedBox) int { return cmp.Compare(a.Y, b.Y) })
		for i, a := range all {
			for _, b := range all[i+1:] {
				if b.Y >= a.Y+a.Height-tolerance {
					break
				}
				if math.Min(a.X+a.Width, b.X+b.Width)-math.Max(a.X, b.X) > tolerance {
					t.Fatalf("page %d: %q at %.1f overlaps %q at %.1f", p+1, a.description, a.Box, b.description, b.Box)
				}
			}
		}
	}
}

// checkHeadings requires the content after a heading or a header row to be below it in the same column.
func (r *layoutResult) checkHeadings(t *testing.T) {
	t.Helper()
	var content []textRun
	for _, run := range r.runs {
		if run.Element != nil && r.findAncestor(run.Element, frame.RoleNote) == nil {
			content = append(content, run)
		}
	}
	for i, last := range content[:max(0, len(content)-1)] {
		next := content[i+1]
		for _, role := range []frame.Role{frame.RoleHeading, frame.RoleTableHead} {
			head := r.findAncestor(last.Element, role)
			if head == nil || head == r.findAncestor(next.Element, role) ||
				r.findAncestor(head, frame.RoleSection) != r.findAncestor(next.Element, frame.RoleSection) {
				continue
			}
			if (next.page != last.page || next.Y < last.Y) && !r.hasImageBelow(last) {
				t.Fatalf("page %d: %q ends a column, and %q is on page %d", last.page+1, last.getText(), next.getText(),
					next.page+1)
			}
		}
	}
}

func (r *layoutResult) hasImageBelow(above textRun) bool {
	return slices.ContainsFunc(r.Pages[above.page].Items, func(item frame.Item) bool {
		image, ok := unwrapImage(item)
		return ok && image.Y > above.Y
	})
}

var (
	reference       = regexp.MustCompile(`^(.*?)\s*\(p\.\s?\x{a0}?\s?(\d+)\s?\)$`)
	contentsPattern = regexp.MustCompile(`^(.*) (\d+)$`)
)

// checkPageNumbers finds the heading of each page reference by its text, not by the link. It skips references whose
// text matches no heading.
func (r *layoutResult) checkPageNumbers(t *testing.T) (checked int) {
	t.Helper()
	key := func(title string) string { return strings.ToLower(strings.Join(strings.Fields(title), "")) }
	pages := map[string][]int{}
	for _, h := range r.findElements(frame.RoleHeading) {
		if runs := r.collectRuns(h); len(runs) > 0 {
			pages[key(joinRuns(runs))] = append(pages[key(joinRuns(runs))], runs[0].page+1)
		}
	}
	for _, link := range r.findElements(frame.RoleLink) {
		pattern := reference
		if r.findAncestor(link, frame.RoleContents) != nil {
			pattern = contentsPattern
		}
		if m := pattern.FindStringSubmatch(joinRuns(r.collectRuns(link))); m != nil && pages[key(m[1])] != nil {
			if page, _ := strconv.Atoi(m[2]); !slices.Contains(pages[key(m[1])], page) {
				t.Fatalf("%q is printed, but that heading is on page %v", m[0], pages[key(m[1])])
			}
			checked++
		}
	}
	for i, mark := range r.Outline {
		if i > 0 && mark.To.Page < r.Outline[i-1].To.Page {
			t.Fatalf("the bookmark %q points to an earlier page than the one before it", mark.Title)
		}
		if at := pages[key(mark.Title)]; at != nil && !slices.Contains(at, mark.To.Page+1) {
			t.Fatalf("the bookmark %q points to page %d, not %v", mark.Title, mark.To.Page+1, at)
		}
	}
	return checked
}

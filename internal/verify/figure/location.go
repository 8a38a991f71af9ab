package figure

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// sectionSeparator joins the headings above a figure.
const sectionSeparator = " › "

// Location is where a figure is, in a reader's terms. Row and Column are empty
// outside a table.
type Location struct{ Section, Row, Column string }

// InTable reports whether the location is a table cell.
func (p Location) InTable() bool { return p.Row != "" || p.Column != "" }

// Headings returns the headings above the location, outermost first. There is at least one, which may be empty.
func (p Location) Headings() []string {
	return slices.Compact(strings.Split(p.Section, sectionSeparator))
}

// Name returns the nearest heading, the row and the column: "Range, Long, To hit".
func (p Location) Name() string { return p.NameWithHeadings(1) }

// NameWithHeadings is Name with the nearest headingCount headings.
func (p Location) NameWithHeadings(headingCount int) string {
	headings := p.Headings()
	parts := slices.Concat(headings[max(len(headings)-headingCount, 0):], []string{p.Row, p.Column})
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		return part == ""
	}), ", "), "the opening text")
}

// A headingPath holds the headings of the sections that contain some text.
type headingPath struct {
	headings []*doc.Heading
	section  string
}

// enterHeading returns the path of the text that follows heading.
func (o headingPath) enterHeading(heading *doc.Heading) headingPath {
	var next headingPath
	var names []string
	for _, h := range o.headings {
		if h.Level < heading.Level {
			next.headings, names = append(next.headings, h), append(names, makeLabel(h.Inlines))
		}
	}
	next.headings = append(next.headings, heading)
	next.section = strings.Join(append(names, makeLabel(heading.Inlines)), sectionSeparator)
	return next
}

// enterChapter returns the path of the text above chapter's first heading, which is not in the previous chapter's last
// section.
func (o headingPath) enterChapter(chapter *doc.Chapter) headingPath {
	if !chapter.HasTitleHeading() {
		return o.enterHeading(&doc.Heading{Level: 1, Inlines: []doc.Inline{&doc.Text{Value: chapter.Title}}})
	}
	o.section = truncateLabel(chapter.Title)
	return o
}

// makeLabel returns the plain text of inlines, truncated for use in a Location.
func makeLabel(inlines []doc.Inline) string { return truncateLabel(doc.Plain(inlines)) }

func truncateLabel(text string) string {
	const maxLength = 80
	if text = normalizeSpace(text); len(text) > maxLength {
		if characters := []rune(text); len(characters) > maxLength {
			return string(characters[:maxLength]) + "…"
		}
	}
	return text
}

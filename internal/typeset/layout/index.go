package layout

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/index"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

type indexEntry = index.Entry[frame.Destination]

// newIndexSequence returns the sequence of the index and adds it to the outline, or returns nil if no term is marked.
// It must be laid out after the pages of the other sequences are assigned.
func newIndexSequence(d *documentLayout) *sequence {
	const minColumnWidth = 14
	if !slices.ContainsFunc(d.document.Chapters, hasIndexTerm) {
		return nil
	}
	s := newGeneratedSequence(d, "index", d.book.Locale().Translate("index"))
	s.columnCount = countFittingColumns(d, s, minColumnWidth)
	s.buildBoxes = func(builder *tree.Builder, article tree.Parent) []*box.Box {
		b := indexBuilder{
			documentLayout: d, builder: builder, article: article.Style, element: article.Element.Add(frame.RoleIndex),
		}
		for _, group := range collectIndex(d) {
			b.addGroup(group)
		}
		return b.boxes
	}
	d.outline.entries = append(d.outline.entries, newGeneratedEntry(d.anchors, s))
	return s
}

func hasIndexTerm(chapter *doc.Chapter) bool {
	for node := range chapter.AllInlines() {
		if term, ok := node.(*doc.Term); ok && strings.TrimSpace(term.Entry) != "" {
			return true
		}
	}
	return false
}

// collectIndex returns the terms on the pages. The locations of each are in page order.
func collectIndex(d *documentLayout) []index.Group[frame.Destination] {
	var terms index.Index[frame.Destination]
	for _, s := range d.sequences {
		for _, marker := range s.result.markers {
			if term, ok := marker.Value.(*doc.Term); ok {
				pageIndex := s.firstPage + marker.pageIndex
				content := d.styles.getTemplate(s, pageIndex).Content
				terms.Add(term, frame.Destination{Page: pageIndex, X: content.X + marker.X, Y: content.Y + marker.Y})
			}
		}
	}
	return terms.SortIntoGroups(d.book.Lang)
}

// indexBuilder builds the boxes of the index.
type indexBuilder struct {
	*documentLayout
	builder *tree.Builder
	article *style.Style
	element *frame.Element
	boxes   []*box.Box
}

func (b *indexBuilder) addLine(class string, element *frame.Element, inlines []doc.Inline, penalty float64) {
	if s := b.article.ComputeChild(style.Element{Tag: "div", Classes: class}); !s.Hidden {
		b.boxes = append(b.boxes, b.builder.NewText(s, element, inlines, penalty))
	}
}

func (b *indexBuilder) addGroup(group index.Group[frame.Destination]) {
	b.addLine("index-letter", nil, []doc.Inline{&doc.Text{Value: group.Initial}}, fragment.KeepWithPreviousPenalty)
	for i, entry := range group.Entries {
		if i > 0 && (i == 1 || i == len(group.Entries)-1) { // The first or last entry is not left alone in a column.
			b.builder.RaisePenalty(block.LeadInPenalty * b.builder.Page.LineHeight)
		}
		b.addEntry(entry, "index-entry")
	}
}

func (b *indexBuilder) addEntry(entry *indexEntry, class string) {
	inlines := []doc.Inline{&doc.Text{Value: entry.Term}}
	locations := slices.CompactFunc(entry.Places, func(a, b frame.Destination) bool { return a.Page == b.Page })
	for len(locations) > 0 {
		count := 1
		for count < len(locations) && b.isNextPage(locations[count-1].Page, locations[count].Page) {
			count++
		}
		label := b.numbering.GetLabel(locations[0].Page)
		if count > 1 {
			label += "–" + b.numbering.GetLabel(locations[count-1].Page)
		}
		link := &doc.Link{Inlines: []doc.Inline{&doc.Text{Value: label}}}
		b.builder.Links[link] = &locations[0]
		inlines, locations = append(inlines, &doc.Text{Value: ", "}, link), locations[count:]
	}
	if len(entry.See) > 0 {
		words := &doc.Styled{
			Format: doc.Emphasis, Inlines: []doc.Inline{&doc.Text{Value: b.book.Locale().Translate(entry.GetSeeKey())}},
		}
		inlines = append(inlines, &doc.Text{Value: ", "}, words, &doc.Text{Value: " " + strings.Join(entry.See, "; ")})
	}
	b.addLine(class, b.element.Add(frame.RoleParagraph), inlines, 0)
	for i, subentry := range entry.Subentries {
		if b.builder.RaisePenalty(b.builder.Page.LineHeight); i == 0 {
			b.builder.RaisePenalty(fragment.AvoidPenalty)
		}
		b.addEntry(subentry, "index-entry index-subentry")
	}
}

// isNextPage reports whether the page with the index next directly follows that with the index previous, in numbering
// too.
func (b *indexBuilder) isNextPage(previous, next int) bool {
	first, second := b.numbering[previous], b.numbering[next]
	return next == previous+1 && second.Value == first.Value+1 && second.Format == first.Format
}

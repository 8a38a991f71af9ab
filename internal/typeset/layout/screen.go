package layout

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

const (
	// fontSizeStep is the precision of a screen's font size, in points.
	fontSizeStep = 0.25
	// mastheadTitleWidth is the fraction of the masthead's width that its title may take.
	mastheadTitleWidth = 0.55
)

// screenSettings are the pagination constraints of a screen.
type screenSettings struct {
	// keepsSections keeps each section on one panel, and isEven distributes them evenly over the panels.
	keepsSections, isEven bool
}

// screenLayout is the mode of a document that is packed into panels.
type screenLayout struct{ *documentLayout }

func (s screenLayout) collectChapters() {
	s.outline.addChapters(s.document.Chapters, func(chapter *doc.Chapter) []doc.Block {
		if chapter == s.document.Chapters[0] && (len(chapter.Blocks) == 0 || asOpener(chapter.Blocks[0]) == nil) {
			return append([]doc.Block{newOpener(s.document.Title)}, chapter.Blocks...)
		}
		return chapter.Blocks
	})
}

func (s screenLayout) splitSequences() []*sequence { return splitIntoSequences(s.documentLayout) }

// layout splits a section between two panels only if that is the way to meet their limit.
func (s screenLayout) layout() {
	s.screen.keepsSections = true
	maxSize := max(s.print.FontSize, style.MinScreenFontSize)
	if s.selectFontSize(maxSize); !s.meetsPanelLimit() {
		s.screen.keepsSections = false
		s.selectFontSize(maxSize)
	}
	if !s.meetsPanelLimit() {
		assignPages(s.documentLayout)
		s.reportOverflow()
		return
	}
	s.screen.isEven = true
	s.layoutSequences(s.sequences)
	resolveReferences(s.documentLayout)
}

// checkFit tries the last settings that layout would.
func (s screenLayout) checkFit() bool {
	s.setFontSize(style.MinScreenFontSize)
	s.layoutSequences(s.sequences)
	return s.meetsPanelLimit() && !slices.ContainsFunc(s.sequences, func(s *sequence) bool { return s.limit.count > 0 })
}

// selectFontSize lays out the screen at the largest size up to maxSize that fits, or else at the smallest.
func (s screenLayout) selectFontSize(maxSize float64) {
	stepCount := int(math.Ceil((maxSize - style.MinScreenFontSize) / fontSizeStep))
	fits := func(step int) bool {
		s.setFontSize(max(maxSize-fontSizeStep*float64(step), style.MinScreenFontSize))
		s.layoutSequences(s.sequences)
		return s.meetsPanelLimit() && !s.splitsTable()
	}
	if !fits(0) {
		step := min(stepCount, 1+sort.Search(stepCount, func(i int) bool { return fits(i + 1) }))
		if !fits(step) && s.print.Panels == 0 {
			fits(0) // A smaller font would not keep that table whole either.
		}
	}
}

func (s screenLayout) meetsPanelLimit() bool {
	return s.print.Panels == 0 || countPages(s.sequences) <= s.print.Panels
}

// splitsTable reports whether a column ends within a table or a sidebar.
func (s screenLayout) splitsTable() bool {
	for _, seq := range s.sequences {
		for _, p := range seq.result.pages {
			for i, band := range p.Bands {
				for n, column := range band.Columns {
					isBreak := n+1 < len(band.Columns) || i+1 == len(p.Bands)
					if next := column.Next; isBreak && next != nil && next.Penalty >= fragment.AvoidPenalty &&
						next.Break == fragment.NoBreak {
						return true
					}
				}
			}
		}
	}
	return false
}

// reportOverflow explains why the screen has more panels than its limit.
func (s screenLayout) reportOverflow() {
	limit := s.print.Panels
	forcedCount, cause, remedy := s.countForcedPanels()
	if forcedCount > limit {
		s.diagnostics.Errorf(s.print.PanelsPos,
			"panels = %d cannot be met: %s starts a panel, which makes %d at any font size; %s",
			limit, cause, forcedCount, remedy)
		return
	}
	overflow, panelHeight, details := 0.0, 0.0, ""
	for _, seq := range s.sequences {
		columnCount := s.styles.countColumns(seq)
		overflow += seq.result.computeOverflow(max(limit-seq.firstPage, 0), columnCount)
		panelHeight = seq.result.area.Height * float64(columnCount)
	}
	for _, entry := range s.outline.entries {
		at, content := entry.destination, s.styles.getTemplate(entry.sequence, limit).Content
		if at.Page < limit || at.Page == limit && at.Y <= content.Y+entry.sequence.result.offset && at.X <= content.X {
			details = fmt.Sprintf(", from %q on", entry.title)
		}
	}
	if forcedCount > 1 {
		details += "; " + cause + " starts a panel"
	}
	s.diagnostics.Errorf(s.print.PanelsPos,
		"panels = %d cannot be met: even in %d pt type the screen takes %d, with %.0f mm of column (%.0f%% of a "+
			"panel) over%s",
		limit, style.MinScreenFontSize, countPages(s.sequences), math.Ceil(overflow/design.Millimeter),
		math.Ceil(100*overflow/panelHeight), details)
}

// countForcedPanels returns the number of panels that the headings and page breaks start, and describes those.
func (s screenLayout) countForcedPanels() (count int, cause, remedy string) {
	breakCount := 0
	for _, seq := range s.sequences {
		for _, p := range seq.result.pages[1:] {
			if len(p.Bands) > 0 && p.Bands[0].Columns[0].Fragments[0].Break == fragment.PageBreak {
				breakCount++
			}
		}
	}
	switch count = len(s.sequences) + breakCount; {
	case breakCount == 0:
		return count, "each # heading", "use ## for sections that share a panel"
	case len(s.sequences) == 1:
		return count, "each page break", "remove one, or raise panels"
	}
	return count, "each # heading and page break", "use ## for sections that share a panel, or remove a break"
}

// layoutMasthead lays out the opener above the content area of every panel, and returns its footnotes. An opener that
// is too tall for that is added to siblings instead.
func (l *sequenceLayout) layoutMasthead(siblings *tree.Siblings) (footnotes []*fragment.Footnote) {
	const maxHeight = 1.0 / 3 // of the content area
	opener, area := l.sequence.opener, l.builder.Page
	s := new(*l.styles.topStyles[opener])
	s.Padding[style.Right].Fraction += 1 - mastheadTitleWidth
	s.BreakAfter = style.AutoBreak
	l.builder.AppendOpener(siblings, opener, s)
	masthead := l.builder.NewRoot(siblings.Style, 1, siblings.Boxes)
	fragments := masthead.Layout(box.NewConstraints(area))
	if height := fragment.SumHeights(fragments); height > maxHeight*area.Height || s.Hidden {
		siblings.Boxes = masthead.Children
		return nil
	}
	l.result.masthead, siblings.Boxes = fragments, nil
	l.result.offset = fragment.SumHeights(fragments) + max(0, s.Margin[style.Bottom].Resolve(area.Width))
	area.Height -= l.result.offset
	for _, f := range fragments {
		footnotes = append(footnotes, f.Footnotes...)
	}
	return footnotes
}

// paintMasthead paints the title of s, the stamp and the panel's number on the panel with pageIndex in the document.
func paintMasthead(d *documentLayout, s *sequence, pageIndex int, painter *pagePainter, layouter *inline.Layouter) {
	const separator = "\u2003\u2003"
	area, textStyle := painter.template.Area, painter.template.Style.TextStyle
	// Readers compare the stamp character by character.
	textStyle.TextTransform, textStyle.Tracking = style.NoTextTransform, 0
	line := area
	line.Y -= 0.3 * textStyle.Size
	if fragments := s.result.masthead; fragments != nil {
		if line.Y = area.Y + d.styles.topStyles[s.opener].Baseline(); pageIndex > s.firstPage {
			fragments = fragment.Repeat(fragments)
		}
		stack := fragment.NewStack(fragments, nil, 0)
		stack.Y = -s.result.offset
		painter.paintStack(&stack)
	}
	parts := []string{d.book.Title, d.book.EditionMark(d.document), ""}
	if len(d.numbering) > 1 {
		parts[2] = fmt.Sprintf("%d/%d", pageIndex+1, len(d.numbering))
	}
	maxWidth := (1-mastheadTitleWidth)*line.Width - textStyle.Size
	isTooWide := func() bool {
		return layouter.GetFont(textStyle).Width(strings.Join(parts, separator), textStyle.Size) > maxWidth
	}
	if s.opener != nil && strings.Contains(doc.Plain(s.opener.Inlines), d.book.Title) || isTooWide() {
		parts[0] = ""
	}
	if isTooWide() {
		parts[1] = d.document.Stamp
	}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
	painter.page.Items = append(painter.page.Items,
		page.DrawLine(layouter, text, textStyle, doc.AlignRight, line, maxWidth)...)
}

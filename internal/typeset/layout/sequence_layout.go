package layout

import (
	"cmp"
	"iter"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/paginate"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// sequenceResult is a laid-out page sequence. It is immutable, and does not depend on the sequence's page numbers.
type sequenceResult struct {
	pages []paginate.Page
	// area is the content area that pages were laid out in. They are painted at scale, below the top offset.
	area          *box.Page
	scale, offset float64
	// masthead is the title of a screen, above the content of each panel.
	masthead []*fragment.Fragment
	// background is relative to the trimmed page.
	background []frame.Item
	element    *frame.Element
	markers    []placedMarker
	// hasSpread is set if the result is valid only for the side that startsOnLeft gives.
	hasSpread, startsOnLeft bool
	diagnostics             diag.List
}

// placedMarker is a marker on the page with an index in its sequence, relative to the content area.
type placedMarker struct {
	fragment.Marker
	pageIndex int
}

// layoutSequences lays out sequences in parallel, largest first so that the goroutines finish together.
func (d *documentLayout) layoutSequences(sequences []*sequence) {
	parallel.LargestFirst(sequences, func(s *sequence) int { return s.size }, func(s *sequence) {
		s.result = d.getCachedResult(s, func() *sequenceResult { return fitPageLimit(d, s) })
	})
}

// sequenceLayout is one attempt to lay out a sequence.
type sequenceLayout struct {
	*documentLayout
	compression
	sequence *sequence
	builder  *tree.Builder
	result   *sequenceResult
	options  paginate.Options
}

// layoutSequence builds the box tree of s, lays it out and paginates it, with the given compression.
func layoutSequence(d *documentLayout, s *sequence, compression compression) *sequenceResult {
	area, template := d.styles.computePage(s)
	area.Width, area.Height, area.ImageScale = area.Width/compression.scale, area.Height/compression.scale,
		compression.imageScale
	notes := tree.Parent{Style: computeNotesStyle(template.Article), Element: &frame.Element{Role: frame.RoleDivision}}
	l := sequenceLayout{
		documentLayout: d, compression: compression, sequence: s, builder: d.newBuilder(area, notes),
		result: &sequenceResult{
			area: area, scale: compression.scale, element: &frame.Element{Role: frame.RoleSection},
			startsOnLeft: s.firstPage%2 == 1,
		},
	}
	l.options = l.newOptions()
	fragments := l.layoutContent(tree.Parent{Style: template.Article, Element: l.result.element}, template.Content.Y)
	switch d.document.Layout {
	case doc.LayoutBook:
		block.KeepSections(fragments, area.Height)
	case doc.LayoutScreen:
		block.KeepScreenSections(fragments, area, d.screen.keepsSections)
	}
	l.options.Height = area.Height
	l.result.pages = paginate.Paginate(fragments, l.options)
	if first := &l.result.pages[0]; len(l.result.pages) == 1 { // align-content positions the content of a single page.
		first.TranslateBands(0, max(0, first.UnusedHeight())*template.Article.VerticalAlign.Fraction())
	}
	l.result.element.Children = append(l.result.element.Children, notes.Element.Children...)
	l.result.diagnostics.Add(l.builder.Layouter.Diagnostics...)
	l.result.collectMarkers()
	if l.document.Layout != doc.LayoutCards {
		l.reportOverfullPages()
	}
	return l.result
}

// reportOverfullPages warns of each fragment that extends below the content area, since no page can hold it.
func (l *sequenceLayout) reportOverfullPages() {
	for i := range l.result.pages {
		p := &l.result.pages[i]
		if -p.UnusedHeight() < design.Millimeter {
			continue
		}
		l.result.diagnostics.Warnf(findFirstTextPos(p.Stacks(), l.document.Pos),
			"this content cannot be split, and extends %.0f mm below the page's text area",
			-p.UnusedHeight()/design.Millimeter)
	}
}

// findFirstTextPos returns the source position of the first text in stacks, or else fallback.
func findFirstTextPos(stacks iter.Seq[*fragment.Stack], fallback diag.Pos) diag.Pos {
	for stack := range stacks {
		for _, f := range stack.Fragments {
			for item := range frame.AllItems(f.Items) {
				if text, ok := item.(frame.Text); ok && text.Pos.File != "" {
					return text.Pos
				}
			}
		}
	}
	return fallback
}

func computeNotesStyle(article *style.Style) *style.Style {
	return article.ComputeChild(style.Element{Tag: "section", Classes: "notes"})
}

// footnoteGap is the space above the footnotes, in ems of body text.
const footnoteGap = 1.2

func (l *sequenceLayout) newOptions() paginate.Options {
	const spaceStretch, maxShrink, minLastPageLines = 0.6, 0.5, 6.5
	body := l.styles.cascade.Body
	blockGap := body.ComputeChild(style.Element{Tag: "table"}).Margin[style.Top].Points
	options := paginate.Options{
		FloatGap: blockGap, BandGap: 1.5 * blockGap, FootnoteGap: footnoteGap * body.Size, SpaceStretch: spaceStretch,
		MinimizePages: l.document.Layout != doc.LayoutBook || l.isTight, StartsOnLeftPage: l.result.startsOnLeft,
	}
	switch {
	case l.isTight:
		options.MaxShrink = 1
	case l.document.Layout == doc.LayoutBook:
		options.MaxShrink, options.MinLastPageHeight = maxShrink, minLastPageLines*body.LineHeight()
	case l.screen.isEven:
		options.EvenPages, options.SpaceStretch = true, 1
	}
	return options
}

// layoutContent returns the fragments of the sequence within article. contentTop is the y of the content area.
func (l *sequenceLayout) layoutContent(article tree.Parent, contentTop float64) []*fragment.Fragment {
	s, b, siblings := l.sequence, l.builder, tree.Siblings{Parent: article}
	for _, destination := range s.destinations {
		b.AddMarker(destination)
	}
	if anchor := l.anchors.nodes[s.unprintedBlock]; anchor != nil {
		b.AddMarker(anchor)
	}
	if s.background != nil {
		l.layoutBackground(article)
	}
	if before := cmp.Or(article.Style.BeforeBlock, article.Style.Before); before != nil && s.startsChapter {
		before = new(*before)
		before.ColumnSpan = true
		siblings.Boxes = b.AppendGenerated(siblings.Boxes, before, true)
	}
	if s.art != nil {
		artStyle := l.styles.topStyles[s.art]
		if bottom := b.AppendChapterArt(&siblings, s.art, artStyle); bottom > 0 {
			offset := bottom - contentTop + artStyle.Margin[style.Bottom].Resolve(b.Page.Width)
			l.options.FirstPageOffset = max(0, offset) / l.scale
		}
	}
	var mastheadFootnotes []*fragment.Footnote
	if s.opener != nil && l.document.Layout == doc.LayoutScreen {
		mastheadFootnotes = l.layoutMasthead(&siblings)
	} else if s.opener != nil {
		b.AppendOpener(&siblings, s.opener, l.styles.topStyles[s.opener])
	}
	for _, item := range s.items {
		switch chapterStyle := l.styles.articles[item.chapter]; {
		case item.block != nil:
			b.Append(&siblings, item.block, l.styles.topStyles[item.block])
		case item.isEnd:
			siblings.Boxes = b.AppendGenerated(siblings.Boxes,
				cmp.Or(chapterStyle.AfterBlock, chapterStyle.After), false)
		default:
			b.AddMarker(l.anchors.chapters[item.chapter])
		}
	}
	if s.buildBoxes != nil {
		siblings.Boxes = append(siblings.Boxes, s.buildBoxes(b, article)...)
	}
	c := box.NewConstraints(b.Page)
	fragments := b.NewRoot(article.Style, l.styles.countColumns(s), siblings.Boxes).Layout(c)
	if len(fragments) == 0 {
		fragments = []*fragment.Fragment{{Columns: c.Columns}}
	}
	fragments[0].Footnotes = append(mastheadFootnotes, fragments[0].Footnotes...)
	return fragments
}

// layoutBackground draws the image that fills a card behind its text.
func (l *sequenceLayout) layoutBackground(article tree.Parent) {
	figure, b := l.sequence.background, l.builder
	if anchor := l.anchors.nodes[figure.Image]; anchor != nil {
		b.AddMarker(anchor)
	}
	if l.saveInk {
		return
	}
	element := b.Layouter.GetImageElement(article.Element, figure.Image)
	image := b.NewImageContext(figure, article.Style.ComputeChild(style.BlockElement(figure)), nil)
	var markers []frame.Item
	l.result.background, markers = fragment.SplitPainted(image.DrawCovering(element, b.Page.Trim, b.Page.Paper))
	for _, marker := range markers {
		b.AddMarker(marker.(fragment.Marker).Value)
	}
}

// collectMarkers records the markers of all pages, and moves the warnings among them to the diagnostics.
func (r *sequenceResult) collectMarkers() {
	collect := func(stack *fragment.Stack, pageIndex int) {
		for f, extent := range stack.All() {
			r.hasSpread = r.hasSpread || f.FullPage != nil && f.FullPage.StartsSpread
			for _, item := range f.Items {
				marker, ok := item.(fragment.Marker)
				if !ok {
					continue
				}
				if warning, ok := marker.Value.(diag.Diagnostic); ok {
					r.diagnostics.Add(warning)
					continue
				}
				marker.X, marker.Y = r.scale*(marker.X+stack.X), r.offset+r.scale*(marker.Y+extent.Top)
				r.markers = append(r.markers, placedMarker{marker, pageIndex})
			}
		}
	}
	masthead := fragment.NewStack(r.masthead, nil, 0)
	masthead.Y = -r.offset
	collect(&masthead, 0)
	for i := range r.pages {
		for stack := range r.pages[i].Stacks() {
			collect(stack, i)
		}
	}
}

// computeOverflow returns the height of the content that follows the first pageCount pages, in points of one column.
func (r *sequenceResult) computeOverflow(pageCount, columnCount int) (height float64) {
	for i := pageCount; i < len(r.pages); i++ {
		p := &r.pages[i]
		for stack := range p.Stacks() {
			height += stack.NaturalHeight * float64(columnCount) / float64(stack.Fragments[0].Columns.Count)
		}
	}
	return height
}

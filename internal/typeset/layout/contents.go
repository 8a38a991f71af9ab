package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// newGeneratedSequence returns a sequence for a generated chapter with class, under title.
func newGeneratedSequence(d *documentLayout, class, title string) *sequence {
	s := &sequence{opener: newOpener(title), chapter: &doc.Chapter{}}
	if d.print.Opening == doc.ClassOpenRight {
		class += " " + doc.ClassOpenRight
	}
	article := d.styles.cascade.Body.ComputeChild(style.Element{Tag: "article", Classes: class})
	heading := article.ComputeChildren([]style.Element{{Tag: "h1"}, {Tag: "ol"}})[0]
	s.pageName, s.side = heading.PageName, max(heading.BreakBefore, article.BreakBefore)
	d.styles.articles[s.chapter], d.styles.topStyles[s.opener] = article, heading
	d.anchors.nodes[s.opener] = d.anchors.allocate("", class)
	return s
}

func newGeneratedEntry(anchors *anchors, s *sequence) outlineEntry {
	return outlineEntry{
		heading: s.opener, title: doc.Plain(s.opener.Inlines), destination: anchors.nodes[s.opener], sequence: s,
	}
}

// countFittingColumns returns the column count of the generated sequence s: that of its stylesheet, or else as many
// columns of minWidth ems as fit.
func countFittingColumns(d *documentLayout, s *sequence, minWidth float64) int {
	const maxCount = 3
	area, template := d.styles.computePage(s)
	return cmp.Or(template.Article.ColumnCount, min(max(int(area.Width/(minWidth*d.print.FontSize)), 1), maxCount))
}

// layoutContents returns the laid-out table of contents, or nil if it has too few entries. The first frontCount
// sequences are not listed. Its length does not depend on the page numbers.
func layoutContents(d *documentLayout, frontCount int) *sequence {
	const minEntryCount, minColumnWidth = 3, 20
	entries, levels := selectContentsEntries(d, frontCount)
	if len(entries) == 0 || !d.print.Contents.Applies(len(entries) >= minEntryCount) {
		return nil
	}
	s := newGeneratedSequence(d, "toc", d.book.Locale().Translate("contents"))
	s.buildBoxes = func(builder *tree.Builder, article tree.Parent) []*box.Box {
		contents := contentsBuilder{builder: builder, levels: levels}
		if printsChapterNumbers(d) {
			contents.numbers = d.outline.chapterNumbers
		}
		return contents.buildList(article, article.Style.ComputeChild(style.Element{Tag: "ol"}), entries)
	}
	for _, s.columnCount = range []int{
		cmp.Or(d.styles.getArticle(s.chapter).ColumnCount, 1), countFittingColumns(d, s, minColumnWidth),
	} {
		if d.layoutSequences([]*sequence{s}); len(s.result.pages) == 1 {
			break
		}
	}
	return s
}

// selectContentsEntries returns the parts and the headings of the highest levels in use, and those levels. Their number
// is contents_depth, or else two, or three if that gives few entries.
func selectContentsEntries(d *documentLayout, frontCount int) (entries []outlineEntry, levels []int) {
	const defaultDepth, maxEntriesForThirdLevel = 2, 40
	entries = slices.DeleteFunc(slices.Clone(d.outline.entries), func(e outlineEntry) bool {
		return e.Unlisted || slices.Contains(d.sequences[:frontCount], e.sequence)
	})
	var counts [7]int
	for _, e := range entries {
		if !e.Part {
			counts[e.heading.Level]++
		}
	}
	total, depth := 0, d.print.ContentsDepth
	for level, count := range counts {
		total += count
		hasThirdLevel := depth == 0 && len(levels) == defaultDepth && total <= maxEntriesForThirdLevel
		if count > 0 && (len(levels) < cmp.Or(depth, defaultDepth) || hasThirdLevel) {
			levels = append(levels, level)
		}
	}
	return slices.DeleteFunc(entries, func(e outlineEntry) bool {
		return !e.Part && !slices.Contains(levels, e.heading.Level)
	}), levels
}

// printsChapterNumbers reports whether the stylesheet prints the numbers of chapters before their titles.
func printsChapterNumbers(d *documentLayout) bool {
	for heading, number := range d.outline.chapterNumbers {
		if s := d.styles.topStyles[heading]; s != nil {
			for _, before := range [2]*style.Style{s.BeforeBlock, s.Before} {
				if before != nil && strings.Contains(before.Content.Text(nil), number) {
					return true
				}
			}
		}
	}
	return false
}

// contentsBuilder builds the boxes of the table of contents.
type contentsBuilder struct {
	builder *tree.Builder
	levels  []int
	// numbers are the chapter numbers, if they are printed.
	numbers map[*doc.Heading]string
}

// buildList returns the items of a list with the style list. The entries within a part form a nested list.
func (c contentsBuilder) buildList(parent tree.Parent, list *style.Style, entries []outlineEntry) (items []*box.Box) {
	var elements []style.Element
	var groups [][]outlineEntry
	for len(entries) > 0 {
		end, class := 1, "toc-"+strconv.Itoa(slices.Index(c.levels, entries[0].heading.Level)+1)
		if entries[0].Part {
			for class = "toc-part"; end < len(entries) && entries[end].InPart; {
				end++
			}
		}
		elements = append(elements, style.Element{Tag: "li", Classes: class})
		groups, entries = append(groups, entries[:end]), entries[end:]
	}
	b, element := c.builder, parent.Element.Add(frame.RoleContents)
	isNumbered := slices.ContainsFunc(groups, func(group []outlineEntry) bool {
		return c.numbers[group[0].heading] != ""
	})
	isTopLevel := func(index int) bool { return groups[index][0].Part || groups[index][0].heading.Level == c.levels[0] }
	for i, s := range list.ComputeChildren(elements) {
		if entry := groups[i][0]; !s.Hidden {
			if i > 0 && isTopLevel(i-1) && !isTopLevel(i) {
				b.RaisePenalty(block.LeadInPenalty * b.Page.LineHeight)
			}
			line := contentsLine{b.Layouter, entry, c.numbers[entry.heading], isNumbered && !entry.Part}
			items = append(items,
				b.NewLeaf(box.Paragraph, s, element.Add(frame.RoleContentsItem).Add(frame.RoleLink), line))
		}
		if len(groups[i]) > 1 {
			b.RaisePenalty(fragment.KeepWithPreviousPenalty)
			nested := parent.Style.ComputeChild(style.Element{Tag: "ol", Classes: "in-part"})
			unpadded := new(*nested)
			unpadded.Padding = [4]style.Length{}
			items = append(items, b.NewContainer(box.Container, unpadded, func() []*box.Box {
				return c.buildList(tree.Parent{Style: parent.Style, Element: element}, nested, groups[i][1:])
			}))
		}
	}
	return items
}

// contentsLine is the formatting context of an entry: its chapter number, its title, a leader and its page label.
type contentsLine struct {
	layouter *inline.Layouter
	entry    outlineEntry
	number   string
	// hasNumberColumn indents the title, as any chapter in the list has a number.
	hasNumberColumn bool
}

// Layout implements box.FormattingContext.
func (line contentsLine) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	const numberColumnWidth, labelColumnWidth = 1.9, 2.8 // ems
	textStyle, indent := b.Style.TextStyle, 0.0
	em, right, title := textStyle.Size, c.X+c.Width, line.entry.title
	if line.hasNumberColumn {
		indent = numberColumnWidth*em - min(b.Style.Margin[style.Left].Resolve(c.Width), em)
	}
	labelWidth := min(labelColumnWidth*em, c.Width/3)
	lines := line.layouter.NewPlainParagraph(title, textStyle).LayoutLines(c.X+indent, c.Width-indent-labelWidth,
		b.Element)
	if len(lines) == 0 {
		return nil
	}
	if line.hasNumberColumn && line.number != "" {
		number := line.layouter.NewPlainParagraph(line.number, textStyle).LayoutLines(c.X, c.Width, nil)[0]
		lines[0].Items = slices.Concat(number.Items, lines[0].Items)
	}
	// The leader is drawn from the right, so that the dots of all lines align.
	last := &lines[len(lines)-1]
	from, to := right-labelWidth+0.8*em, c.X+indent+last.Width+0.4*em
	if leader := textStyle.After; leader != nil && from-to >= em {
		bounds := frame.Box{X: from, Width: to - from, Height: last.Baseline}
		last.Items = append(last.Items, leader.Border[style.Bottom].DrawSide(bounds, style.Bottom)...)
	}
	label := frame.Text{
		Face: line.layouter.GetFont(textStyle).Face(), Size: em, Color: textStyle.Color, Element: b.Element,
		Transparency: textStyle.Transparency, Shadows: textStyle.TextShadows,
	}
	destination := line.entry.destination
	last.Items = append(last.Items,
		fragment.Deferred{X: right, Y: last.Baseline, Resolve: func(format fragment.LabelFormatter) []frame.Item {
			text := label.WithText(format(fragment.PageReference{To: destination}))
			return []frame.Item{text.Translate(-text.Width(), 0)}
		}})
	for i := range lines {
		area := frame.Box{X: c.X, Width: c.Width, Height: lines[i].Height}
		lines[i].Items = append(lines[i].Items,
			frame.Link{Box: area, To: destination, Description: title, Element: b.Element})
	}
	return inline.NewFragments(lines, b.Style, fragment.AvoidPenalty)
}

// Measure implements box.FormattingContext.
func (line contentsLine) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	minWidth, _ := line.layouter.NewPlainParagraph(line.entry.title, b.Style.TextStyle).Measure()
	return box.IntrinsicWidths{Min: minWidth, Max: c.Width}
}

package block

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

const (
	// floatGutter and floatGap are the minimum space beside and below a side float, in ems.
	floatGutter, floatGap = 0.9, 0.45
	// maxFloatWidth is the fraction of the containing block that a float of automatic width may take.
	maxFloatWidth = 0.45
	// maxFloatHeight is the fraction of a column above which a box is too tall for text to wrap around.
	maxFloatHeight = 0.85
	// postponeCost is the cost of moving a side float past one block, as a fraction of the page height.
	postponeCost = 0.03
)

// Shaper is a box.FormattingContext whose content has an outline for text to follow.
type Shaper interface {
	// ComputeShape returns the outline of b, whose border box is bounds, or nil if it has none.
	ComputeShape(b *box.Box, c box.Constraints, bounds frame.Box) frame.Outline
}

// sideFloat records a float that the flow has placed.
type sideFloat struct {
	childIndex, fragmentIndex int
	height                    float64
}

// layoutSideFloat lays out the child at index if it floats to a side, and reports whether it does. A box that leaves no
// space for text stays in the flow.
func (f *flow) layoutSideFloat(index int) bool {
	child, c := f.children[index], f.c
	s, em := child.Style, child.Style.Size
	if s.Float == doc.AlignAuto || child.NeedsSpan(c) || child.Kind == box.Image && !canWrap(f.children[index+1:]) {
		return false
	}
	outerSide, innerSide := style.Left, style.Right
	if s.Float == doc.AlignRight {
		outerSide, innerSide = innerSide, outerSide
	}
	outerMargin := s.Margin[outerSide].Resolve(c.Width)
	gutter := max(s.Margin[innerSide].Resolve(c.Width), floatGutter*em)
	available := c.Width - outerMargin
	if s.Width.Auto && child.Kind != box.Image {
		available = max(maxFloatWidth*c.Width, child.Measure(c).Min)
	}
	width := child.ShrinkToFit(c, available)
	if c.Width-outerMargin-width-gutter < minWrapWidth(child, f.children[index+1:])*em {
		return false
	}
	x := c.X + outerMargin
	if s.Float == doc.AlignRight {
		x = c.X + c.Width - outerMargin - width
	}
	float := fragment.Join(child.Layout(c.ForItem(x, width, 0)))
	if float.Height > maxFloatHeight*c.MaxHeight {
		return false
	}
	f.placeSideFloat(index, float, frame.Box{X: x, Width: width, Height: float.Height}, gutter)
	return true
}

// minWrapWidth returns the width in ems that must remain beside float, given the boxes after it.
func minWrapWidth(float *box.Box, following []*box.Box) float64 {
	if float.Kind != box.Image || len(following) > 0 && following[0].Style.Float != doc.AlignAuto {
		return -floatGutter
	}
	return box.MinTextWidth
}

// placeSideFloat adds float, the joined fragments of the child at index, which occupy bounds in an empty line.
func (f *flow) placeSideFloat(index int, float *fragment.Fragment, bounds frame.Box, gutter float64) {
	child, c := f.children[index], f.c
	s := child.Style
	if f.childStarts == nil {
		f.childStarts = map[int]int{}
	}
	if index+1 < len(f.children) && !f.skipsMargin {
		f.margin = f.margin.Collapse(f.children[index+1].ComputeMargin(style.Top, c.Width))
	}
	left, right := f.computeInsets()
	if f.needsClearance(child) || left+right > 0 && bounds.Width > c.Width-left-right+fragment.Epsilon {
		f.clearFloats()
		left, right = 0, 0
	}
	f.startChild(index)
	dx, gap := left, floatGap*s.Size
	if s.Float == doc.AlignRight {
		dx = -right
	}
	if bounds.X += dx; child.Kind == box.Image { // Its top is level with the capital letters beside it.
		bounds.Y = max(0, s.Baseline()-0.72*s.Size)
	} else {
		gap = max(gap, s.Margin[style.Bottom].Resolve(c.Width))
	}
	carrier := &fragment.Fragment{Overhang: bounds.Y + bounds.Height, Columns: c.Columns}
	carrier.Add(float.Content, dx, bounds.Y)
	isAlone := left+right == 0
	f.append([]*fragment.Fragment{carrier})
	if isAlone && c.IsRootFlow && !c.Page.IsDense {
		f.sideFloats = append(f.sideFloats, sideFloat{index, len(f.fragments) - 1, carrier.Overhang})
	}
	exclusion := box.Exclusion{Side: s.Float, Top: f.y, Bottom: f.y + carrier.Overhang + gap, Edge: bounds.X - gutter}
	if s.Float == doc.AlignLeft {
		exclusion.Edge = bounds.X + bounds.Width + gutter
	}
	exclusion.Shape = computeShape(child, c, bounds, gutter)
	f.exclusions = append(slices.Clip(f.exclusions), exclusion)
	f.floatBottom, f.skipsMargin = max(f.floatBottom, f.y+carrier.Overhang), true
	f.penalty = fragment.KeepWithPreviousPenalty
}

// canWrap reports whether boxes start with something that may stand beside an image: text, another side float, or a
// minor heading or a rule before those.
func canWrap(boxes []*box.Box) bool {
	for _, b := range boxes {
		isRule := b.Kind == box.Container && len(b.Children) == 0
		if b.BreakBefore != fragment.NoBreak || !isRule && (b.Kind != box.Heading || b.HeadingLevel <= 2) {
			return b.BreakBefore == fragment.NoBreak && (isText(b) || b.Style.Float != doc.AlignAuto)
		}
	}
	return false
}

// isText reports whether b consists of lines that can be shortened one by one.
func isText(b *box.Box) bool {
	if s := b.Style; s.HasDecoration() || s.ColumnSpan || s.ColumnCount > 1 || b.IsFloat() || !s.Width.Auto {
		return false
	}
	if b.CollapsesMargins {
		return b.Style.Display == style.DisplayFlow && !slices.ContainsFunc(b.Children, func(child *box.Box) bool {
			return child.Kind == box.Table || child.Style.ColumnSpan || child.BreakBefore != fragment.NoBreak
		})
	}
	return b.Kind == box.Paragraph || b.Kind == box.Heading
}

// computeInsets returns how much the exclusions take from each side at the top of the next box, ignoring their shapes.
func (f *flow) computeInsets() (left, right float64) {
	c := f.c
	c.Exclusions = box.TranslateExclusions(f.exclusions, f.y+f.margin.Height())
	for i := range c.Exclusions {
		c.Exclusions[i].Shape = nil
	}
	return c.ComputeInsets(0, c.Page.Height)
}

// needsClearance reports whether the clear property of child names the side of a current exclusion.
func (f *flow) needsClearance(child *box.Box) bool {
	return slices.ContainsFunc(f.exclusions, func(e box.Exclusion) bool {
		return e.Bottom > f.y && (e.Side == doc.AlignLeft && child.Style.Clear[style.Left] ||
			e.Side == doc.AlignRight && child.Style.Clear[style.Right])
	})
}

// fitBesideFloats returns the constraints of child, which follows a float. Text wraps around the float, a box is
// narrowed to fit beside it, and a table, an image or a major heading goes below it.
func (f *flow) fitBesideFloats(child *box.Box) box.Constraints {
	const minLinesBeside = 2
	c := f.c
	c.Exclusions = box.TranslateExclusions(f.exclusions, f.y+f.margin.Height())
	if len(c.Exclusions) == 0 {
		return c
	}
	left, right := f.computeInsets()
	isMajorHeading := child.Kind == box.Heading && child.HeadingLevel <= 2 && !f.skipsMargin
	canFit := c.Width-left-right >= box.MinTextWidth*child.Style.Size-fragment.Epsilon && !isMajorHeading &&
		!f.needsClearance(child)
	switch {
	case canFit && isText(child):
		return c
	case canFit && child.Kind != box.Table && child.Kind != box.Image &&
		c.ExclusionBottom() > minLinesBeside*child.Style.LineHeight():
		c.Exclusions, c.Span, c.IsRootFlow = nil, nil, false
		return c.Indent(left, right)
	}
	f.clearFloats()
	c.Exclusions = nil
	return c
}

// keepBesideFloat prevents a break or a stretch between a side float and next, which starts above its bottom.
func (f *flow) keepBesideFloat(next *fragment.Fragment) {
	if remaining := f.floatBottom - f.y; next.SpaceBefore >= remaining {
		next.SpaceBefore -= remaining
		f.appendClearance(remaining, next.Decoration)
		return
	}
	next.Penalty, next.Stretch, next.Alternative = fragment.KeepWithPreviousPenalty, 0, nil
}

func (f *flow) appendClearance(height float64, decoration *fragment.Decoration) {
	clearance := &fragment.Fragment{Height: height, Penalty: fragment.KeepWithPreviousPenalty, Columns: f.c.Columns}
	if len(f.fragments) > 0 && f.fragments[len(f.fragments)-1].Decoration == decoration {
		clearance.Decoration = decoration
	}
	f.fragments, f.y = append(f.fragments, clearance), f.y+height
}

// clearFloats moves the next box below all exclusions.
func (f *flow) clearFloats() {
	c := box.Constraints{Exclusions: f.exclusions}
	if height := c.ExclusionBottom() - f.y - f.margin.Height(); len(f.exclusions) > 0 {
		if height = max(height, f.floatBottom-f.y); height > 0 {
			f.appendClearance(height, nil)
		}
	}
	if f.exclusions = nil; f.skipsMargin {
		f.penalty, f.skipsMargin = 0, false
	}
}

// containFloats extends the flow to the bottom of its own floats.
func (f *flow) containFloats() {
	if f.floatBottom > f.y {
		f.appendClearance(f.floatBottom-f.y, nil)
	}
}

// addSideFloatAlternatives lets the paginator move each side float past the block after it. The replacement offers the
// same again, so a float that does not fit at the bottom of a column moves on until the text has filled that column.
func (f *flow) addSideFloatAlternatives() {
	if len(f.sideFloats) == 0 {
		return
	}
	f.childStarts[len(f.children)] = len(f.fragments)
	for _, float := range f.sideFloats {
		first, end := float.childIndex+1, float.childIndex+1
		getRun := func() []*fragment.Fragment { return f.fragments[float.fragmentIndex:f.childStarts[end]] }
		for end < len(f.children) && f.children[end].BreakBefore == fragment.NoBreak && isText(f.children[end]) &&
			(f.children[end-1].Kind == box.Heading || fragment.SumHeights(getRun()) < 2*float.height || end < first+2) {
			end++
		}
		for end > first && f.children[end-1].Kind == box.Heading {
			end--
		}
		passed := slices.IndexFunc(f.children[first:end], func(b *box.Box) bool {
			return b.Kind != box.Heading
		}) + first + 1
		run := getRun()
		if passed <= first || passed >= end || !canWrap(f.children[passed:end]) ||
			fragment.SumHeights(run) < float.height {
			continue
		}
		reordered := slices.Concat(f.children[first:passed], f.children[first-1:first], f.children[passed:end])
		moved := *f.children[first-1]
		moved.BreakBefore, moved.PenaltyBefore, reordered[passed-first] = fragment.NoBreak, 0, &moved
		unbrokenCount := 1
		for unbrokenCount < len(run) && run[unbrokenCount].Penalty >= fragment.AvoidPenalty {
			unbrokenCount++
		}
		context, c := f.Context, f.c
		run[0].Alternative = &fragment.Alternative{
			Count: len(run), Height: fragment.SumHeights(run[:unbrokenCount]), Cost: postponeCost * c.Page.Height,
			LayoutReplacement: func() []*fragment.Fragment { return context.layoutBoxes(reordered, c) },
		}
	}
}

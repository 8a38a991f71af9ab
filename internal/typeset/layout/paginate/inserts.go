package paginate

import (
	"math"
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// minFootnoteFraction is the fraction of the page height that a longer footnote must have on the page of its reference.
const minFootnoteFraction = 0.35

// insert is a footnote or a page float, which takes height from the whole page. It is the head of an immutable list,
// and nil is the empty list.
type insert struct {
	previous *insert
	// footnote is nil for a float.
	footnote []*fragment.Fragment
	float    *fragment.Float
	// totalHeight is that of the whole list, of which deferrableHeight may continue on the next page.
	totalHeight, deferrableHeight float64
	hasFootnotes                  bool
}

// requiredHeight is the height that the list needs on its page.
func (list *insert) requiredHeight() float64 {
	if list == nil {
		return 0
	}
	return list.totalHeight - list.deferrableHeight
}

func (list *insert) extend() *insert {
	if list == nil {
		return &insert{}
	}
	return &insert{
		previous: list, totalHeight: list.totalHeight, deferrableHeight: list.deferrableHeight,
		hasFootnotes: list.hasFootnotes,
	}
}

func (p *paginator) addFootnote(list *insert, fragments []*fragment.Fragment) *insert {
	if len(fragments) == 0 {
		return list
	}
	head, height, gap := list.extend(), fragment.SumHeights(fragments), fragments[0].SpaceBefore
	if !head.hasFootnotes {
		gap = p.FootnoteGap
	}
	head.footnote, head.hasFootnotes = fragments, true
	head.totalHeight += gap + height
	head.deferrableHeight = max(0, height-minFootnoteFraction*p.Height)
	return head
}

func (p *paginator) addPageFloat(list *insert, float *fragment.Float) *insert {
	head := list.extend()
	head.float = float
	head.totalHeight += fragment.SumHeights(float.Fragments) + p.BandGap
	for _, f := range float.Fragments {
		head = p.addFootnotes(head, f)
	}
	return head
}

// addFootnotes adds the footnotes that f references.
func (p *paginator) addFootnotes(list *insert, f *fragment.Fragment) *insert {
	for _, footnote := range f.Footnotes {
		list = p.addFootnote(list, footnote.Fragments)
	}
	return list
}

// placeInserts adds list to page, whose content starts at top. It returns the footnote fragments that do not fit.
func (p *paginator) placeInserts(page *Page, list *insert, top float64) []*fragment.Fragment {
	page.limit = p.Height
	var inserts []*insert
	for ; list != nil; list = list.previous {
		inserts = append(inserts, list)
	}
	var footnotes []*fragment.Fragment
	var bottomFloats []fragment.Stack
	y, bottomHeight := top, 0.0
	for _, item := range slices.Backward(inserts) {
		if footnotes = append(footnotes, item.footnote...); item.float == nil {
			continue
		}
		stack := fragment.NewStack(item.float.Fragments, nil, 0)
		if item.float.Placement == fragment.PageBottom {
			bottomFloats, bottomHeight = append(bottomFloats, stack), bottomHeight+stack.NaturalHeight+p.BandGap
			continue
		}
		stack.Y, y = y, y+stack.NaturalHeight+p.BandGap
		page.TopFloats = append(page.TopFloats, stack)
	}
	if y > top {
		page.Bands = slices.Clone(page.Bands)
		for i := range page.Bands {
			page.Bands[i] = page.Bands[i].translate(y - top)
		}
	}
	available := p.Height - max(y, page.Bottom()) - bottomHeight - p.FootnoteGap
	count := countFitting(footnotes, available)
	if len(page.Bands)+len(page.TopFloats)+len(bottomFloats) == 0 {
		count = max(count, min(1, len(footnotes)))
	}
	if count > 0 {
		page.Footnotes = fragment.NewStack(footnotes[:count], getFragment(footnotes, count), 0)
		page.Footnotes.Y = p.Height - page.Footnotes.NaturalHeight
		page.limit = page.Footnotes.Y - p.FootnoteGap
	}
	for i, stack := range slices.Backward(bottomFloats) {
		bottomFloats[i].Y = page.limit - stack.NaturalHeight
		page.limit = bottomFloats[i].Y - p.BandGap
	}
	page.BottomFloats = bottomFloats
	return footnotes[count:]
}

// getFragment returns fragments[index], or nil past the end.
func getFragment(fragments []*fragment.Fragment, index int) *fragment.Fragment {
	if index < len(fragments) {
		return fragments[index]
	}
	return nil
}

// countFitting returns how many of fragments go into height at the cheapest break.
func countFitting(fragments []*fragment.Fragment, height float64) (count int) {
	used, minCost := 0.0, math.Inf(1)
	for i, f := range fragments {
		if i == 0 {
			used = f.HeaderHeight() - f.SpaceBefore
		}
		if used += f.SpaceBefore + f.Height; used > height+fragment.Epsilon {
			return count
		}
		if next := getFragment(fragments, i+1); next != nil && used+next.InsetBottom <= height {
			if cost := square(height-used) + square(next.Penalty); cost <= minCost {
				count, minCost = i+1, cost
			}
		}
	}
	return len(fragments)
}

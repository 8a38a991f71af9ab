package box

import (
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// ComputeRelativeOffset returns how far position: relative moves b, in a containing block of the size of c.
func (b *Box) ComputeRelativeOffset(c Constraints) (dx, dy float64) {
	if b.Style.Position != style.PositionRelative {
		return 0, 0
	}
	compute := func(start, end int, base float64) float64 {
		if inset := b.Style.Inset[start]; !inset.Auto {
			return inset.Resolve(base)
		}
		return -b.Style.Inset[end].Resolve(base)
	}
	return compute(style.Left, style.Right, c.Width), compute(style.Top, style.Bottom, c.Height)
}

// applyEffects applies the relative offset, transform, opacity, blending and mask of b to fragments. A box that fits in
// a column becomes one fragment; in a taller one, each fragment is treated as a box.
func (b *Box) applyEffects(fragments []*fragment.Fragment, c Constraints) []*fragment.Fragment {
	s := b.Style
	dx, dy := b.ComputeRelativeOffset(c)
	if !s.HasEffects() && dx == 0 && dy == 0 {
		return fragments
	}
	if fragment.SumHeights(fragments) <= c.MaxHeight+fragment.Epsilon {
		fragments = []*fragment.Fragment{fragment.Join(fragments)}
	}
	x, width := b.ResolveWidth(c)
	apply := func(bounds frame.Box, items []frame.Item) []frame.Item {
		return fragment.AppendResolved(nil, s.ApplyEffects(bounds, items), dx, dy, nil)
	}
	wrapped := map[*fragment.Decoration]bool{}
	for _, f := range fragments {
		bounds := frame.Box{X: x, Width: width, Height: f.Height}
		f.Items = fragment.MapPainted(f.Items, func(items []frame.Item) []frame.Item { return apply(bounds, items) })
		for d := f.Decoration; d != nil && !wrapped[d]; d = d.Parent {
			draw := d.Draw
			wrapped[d], d.Draw = true, func(at frame.Box) []frame.Item { return apply(at, draw(at)) }
		}
	}
	return fragments
}

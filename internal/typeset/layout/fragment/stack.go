package fragment

import (
	"iter"

	"rulebook/internal/typeset/frame"
)

// Stack is fragments placed one below another, in one column.
type Stack struct {
	// X is added to the items' x coordinates, and Y is the top.
	X, Y      float64
	Fragments []*Fragment
	// Next is the fragment after the break that ends the stack, or nil.
	Next *Fragment
	// NaturalHeight is the height without adjustment, and Stretch the most that it may grow.
	NaturalHeight, Stretch float64
	// AdjustmentRatio is the fraction of Stretch that is applied. It is negative if the stack is shrunk.
	AdjustmentRatio float64
	spaceStretch    float64
}

// NewStack stacks fragments before next. Each SpaceBefore may grow by the fraction spaceStretch.
func NewStack(fragments []*Fragment, next *Fragment, spaceStretch float64) Stack {
	s := Stack{Fragments: fragments, Next: next, spaceStretch: spaceStretch}
	if len(fragments) == 0 {
		return s
	}
	s.NaturalHeight, s.Stretch = SumHeights(fragments)+s.insetBottom(), fragments[0].Stretch
	for _, f := range fragments[1:] {
		s.Stretch += f.ComputeStretch(spaceStretch)
	}
	return s
}

func (s *Stack) insetBottom() float64 {
	if s.Next == nil {
		return 0
	}
	return s.Next.InsetBottom
}

// Bottom is the y at which the stack ends.
func (s *Stack) Bottom() float64 { return s.Y + s.NaturalHeight + s.AdjustmentRatio*s.Stretch }

// Extent is the vertical position of a fragment in a stack.
type Extent struct{ Top, Height float64 }

// ContentTop is the y of the content of f, which is centered if f is stretched.
func (e Extent) ContentTop(f *Fragment) float64 { return e.Top + (e.Height-f.Height)/2 }

// All yields any repeated header and then each fragment, with its extent.
func (s *Stack) All() iter.Seq2[*Fragment, Extent] {
	return func(yield func(*Fragment, Extent) bool) {
		if len(s.Fragments) == 0 {
			return
		}
		y := s.Y + s.Fragments[0].InsetTop
		for _, header := range s.Fragments[0].Header {
			if !yield(header, Extent{y, header.Height}) {
				return
			}
			y += header.Height
		}
		for i, f := range s.Fragments {
			if i > 0 {
				y += f.SpaceBefore + s.AdjustmentRatio*(f.ComputeStretch(s.spaceStretch)-f.Stretch)
			}
			height := f.Height + s.AdjustmentRatio*f.Stretch
			if !yield(f, Extent{y, height}) {
				return
			}
			y += height
		}
	}
}

// DrawBackground returns the stack's decorations, outermost first, and then its fragments' backgrounds.
func (s *Stack) DrawBackground() (items []frame.Item) {
	var decorations []*Decoration
	var bounds map[*Decoration]*frame.Box
	var extend func(d *Decoration, top, bottom float64)
	extend = func(d *Decoration, top, bottom float64) {
		if d == nil {
			return
		}
		extend(d.Parent, top, bottom)
		if bounds == nil {
			bounds = map[*Decoration]*frame.Box{}
		}
		if bounds[d] == nil {
			bounds[d], decorations = &frame.Box{X: s.X + d.X, Y: top, Width: d.Width}, append(decorations, d)
		}
		bounds[d].Height = bottom - bounds[d].Y
	}
	isFirst := true
	for f, extent := range s.All() {
		top, bottom := extent.Top, extent.Top+extent.Height
		if isFirst {
			top, isFirst = s.Y, false
		}
		if f == s.Fragments[len(s.Fragments)-1] {
			bottom += s.insetBottom()
		}
		extend(f.Decoration, top, bottom)
	}
	for _, d := range decorations {
		items = append(items, d.Draw(*bounds[d])...)
	}
	for f, extent := range s.All() {
		for _, rect := range f.Background {
			scale := extent.Height / f.Height
			rect.X, rect.Y, rect.Height = s.X+rect.X, extent.Top+rect.Y*scale, rect.Height*scale
			items = append(items, rect)
		}
	}
	return items
}

// AddTo appends the stack's background and content to content.
func (s *Stack) AddTo(content *Content) {
	content.Items = append(content.Items, s.DrawBackground()...)
	for f, extent := range s.All() {
		content.Add(f.Content, s.X, extent.ContentTop(f))
	}
}

// Join merges fragments into one, with their decorations painted. Its Baseline is that of the first line.
func Join(fragments []*Fragment) *Fragment {
	stack := NewStack(fragments, nil, 0)
	joined := &Fragment{Height: stack.NaturalHeight}
	stack.AddTo(&joined.Content)
	for f, extent := range stack.All() {
		if f.Baseline > 0 {
			joined.Baseline = extent.Top + f.Baseline
			break
		}
	}
	return joined
}

// Repeat returns copies of fragments that look the same, but consist of artifacts and have no markers or footnotes.
func Repeat(fragments []*Fragment) []*Fragment {
	copies := make([]*Fragment, len(fragments))
	for i, f := range fragments {
		copies[i] = &Fragment{
			Content: Content{Items: ToArtifacts(f.Items)}, Height: f.Height, SpaceBefore: f.SpaceBefore,
			Decoration: f.Decoration, Background: f.Background,
		}
	}
	return copies
}

package fragment

// Alternative is another arrangement of the fragment that has it and of those after it. The paginator tries it when
// they do not fit where they are.
type Alternative struct {
	// Count is the number of fragments that are replaced, and Height the space that they need in place.
	Count  int
	Height float64
	// LayoutReplacement returns the fragments that stay in the flow instead. It is nil if there are none.
	LayoutReplacement func() []*Fragment
	// PenaltyAfter is the minimum penalty of the fragment after the replacement.
	PenaltyAfter float64
	// Float, if not nil, is added to the float queue.
	Float *Float
	// Cost is that of the reordering, in the unit of Fragment.Penalty.
	Cost float64
}

// Placement is where a float goes when it leaves the queue.
type Placement uint8

// The placements. The paginator always takes a PageTop or PageBottom float out of the flow.
const (
	// NextColumn is the top of the next column, which for a spanning float is the top of the next page.
	NextColumn Placement = iota
	PageTop
	PageBottom
)

// Float is a box that later text may precede.
type Float struct {
	Fragments []*Fragment
	Placement Placement
	// HasHeading forbids a later heading to precede the float, which keeps the table of contents in page order.
	HasHeading bool
}

// MakeDeferrable lets the paginator move fragments to the float queue, at a cost.
func MakeDeferrable(fragments []*Fragment, cost float64) {
	fragments[0].Alternative = &Alternative{
		Count: len(fragments), Height: SumHeights(fragments), Cost: cost,
		Float: &Float{Fragments: fragments[:len(fragments):len(fragments)]},
	}
}

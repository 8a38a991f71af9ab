package paginate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rulebook/internal/typeset/layout/fragment"
)

// generateFlow returns random fragments in columnCount columns. Baseline holds each one's index, which copies keep.
func generateFlow(random *rand.Rand, columnCount int) (flow []*fragment.Fragment, isFloat map[float64]bool) {
	columns, span := &fragment.ColumnSet{Count: columnCount, Width: 100}, &fragment.ColumnSet{Count: 1}
	penalties := []float64{0, 0, 0, 30, fragment.AvoidPenalty, fragment.KeepWithPreviousPenalty}
	isFloat, set := map[float64]bool{}, columns
	for i := range 1 + random.IntN(300) {
		f := &fragment.Fragment{
			Baseline: float64(i), Height: 5 + 20*random.Float64(), Penalty: penalties[random.IntN(6)],
		}
		if random.IntN(4) == 0 {
			f.SpaceBefore, f.Stretch = 10*random.Float64(), 3
		}
		if random.IntN(25) == 0 {
			set = []*fragment.ColumnSet{columns, columns, span}[random.IntN(3)]
		}
		if random.IntN(80) == 0 {
			f.Break = fragment.Break(1 + random.IntN(2))
		}
		if random.IntN(30) == 0 {
			f.Footnotes = []*fragment.Footnote{{}}
			for range 1 + random.IntN(40) {
				f.Footnotes[0].Fragments = append(f.Footnotes[0].Fragments, &fragment.Fragment{Height: 8})
			}
		} else if random.IntN(20) == 0 {
			f.Height, isFloat[f.Baseline] = 50+350*random.Float64(), true
			fragment.MakeDeferrable([]*fragment.Fragment{f}, 10)
			f.Alternative.Float.Placement = fragment.Placement(max(0, random.IntN(6)-3))
			if random.IntN(6) == 0 {
				f.FullPage, f.Alternative.Float.Placement = &fragment.FullPage{StartsSpread: random.IntN(2) == 0},
					fragment.NextColumn
			}
		}
		f.Columns, flow = set, append(flow, f)
	}
	return flow, isFloat
}

func TestEveryFragmentIsPlacedOnceWithinItsPage(t *testing.T) {
	t.Parallel()
	seedCount := uint64(1000)
	if testing.Short() {
		seedCount = 150
	}
	for seed := range seedCount {
		random := rand.New(rand.NewPCG(seed, 1))
		flow, isFloat := generateFlow(random, 1+random.IntN(3))
		options := Options{
			Height: 400, FootnoteGap: 9, BandGap: 6, FloatGap: 4, SpaceStretch: 0.5, MaxShrink: 0.5,
			MinimizePages: seed%4 == 0, EvenPages: seed%8 == 0,
		}
		var placed, text []float64
		var footnotes, expectedFootnotes []*fragment.Fragment
		for pageIndex, page := range Paginate(flow, options) {
			for stack := range page.Stacks() {
				if stack.Bottom() > options.Height+1e-3 || stack.Y < -1e-3 {
					t.Fatalf("seed %d: a stack on page %d is from %g to %g", seed, pageIndex+1, stack.Y, stack.Bottom())
				}
				if stack.Fragments[0].Columns == nil {
					footnotes = append(footnotes, stack.Fragments...)
					continue
				}
				for _, f := range stack.Fragments {
					if placed = append(placed, f.Baseline); !isFloat[f.Baseline] {
						text = append(text, f.Baseline)
					}
					for _, footnote := range f.Footnotes {
						expectedFootnotes = append(expectedFootnotes, footnote.Fragments...)
					}
					if f.FullPage != nil && (page.FullPage == nil || f.FullPage.StartsSpread && pageIndex%2 == 0) {
						t.Fatalf("seed %d: the full page at index %d is shared or on the wrong side", seed, pageIndex)
					}
				}
			}
			if page.UnusedHeight() < -1e-3 && len(page.Bands) > 0 {
				t.Fatalf("seed %d: page %d overlaps its inserts by %g", seed, pageIndex+1, -page.UnusedHeight())
			}
		}
		slices.Sort(placed)
		if len(placed) != len(flow) || len(slices.Compact(placed)) != len(flow) || !slices.IsSorted(text) {
			t.Fatalf("seed %d: fragments are lost, repeated or out of order", seed)
		}
		if !slices.Equal(footnotes, expectedFootnotes) {
			t.Fatalf("seed %d: footnotes are lost or out of order", seed)
		}
	}
}

// newLines returns count fragments of 10 pt each, including spaceBefore.
func newLines(count int, spaceBefore float64) (lines []*fragment.Fragment) {
	for range count {
		lines = append(lines, &fragment.Fragment{Height: 10 - spaceBefore, SpaceBefore: spaceBefore})
	}
	return lines
}

func TestSearchMinimizesTheCostOfAllPages(t *testing.T) {
	t.Parallel()
	table, pageBreak := []*fragment.Fragment{{Height: 300}},
		[]*fragment.Fragment{{Height: 10, Break: fragment.PageBreak}}
	penalized := func(penalty float64) []*fragment.Fragment {
		lines := newLines(150, 0)
		lines[100].Penalty = penalty
		return lines
	}
	for name, test := range map[string]struct {
		flow            []*fragment.Fragment
		expectedBottoms []int
	}{
		"earlier pages share a gap": {
			slices.Concat(newLines(172, 0), table, newLines(50, 0)), []int{970, 750, 800},
		},
		"a table that nearly fits":     {slices.Concat(newLines(71, 2), table, newLines(50, 0)), []int{1000, 500}},
		"a last line is taken back":    {newLines(201, 2), []int{1000, 1000}},
		"a short last page gets lines": {newLines(101, 0), []int{970, 40}},
		"a forced break leaves no gap": {
			slices.Concat(newLines(150, 0), pageBreak, newLines(49, 0)), []int{1000, 500, 500},
		},
		"a penalty below the cost of gap": {penalized(9), []int{1000, 500}},
		"a penalty above the cost of gap": {penalized(11), []int{990, 510}},
	} {
		var bottoms []int
		for _, page := range Paginate(test.flow,
			Options{Height: 1000, SpaceStretch: 0.5, MaxShrink: 0.5, MinLastPageHeight: 40}) {
			bottoms = append(bottoms, int(math.Round(page.Bottom())))
		}
		if !slices.Equal(bottoms, test.expectedBottoms) {
			t.Errorf("%s: the pages end at %v, expected %v", name, bottoms, test.expectedBottoms)
		}
	}
}

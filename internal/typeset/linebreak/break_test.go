package linebreak

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

func generateParagraph(random *rand.Rand, boxes int) []Item {
	items := []Item{Box(5 + 20*random.Float64())}
	for range boxes - 1 {
		switch random.IntN(12) {
		case 0, 1, 2:
			items = append(items, Penalty(3, HyphenCost, true))
		case 3:
			items = append(items, Penalty(0, Never, false), Space(4))
		case 4:
			items = append(items, Penalty(0, int32(random.IntN(3)-1), false))
		default:
			items = append(items, Space(4))
		}
		items = append(items, Box(5+20*random.Float64()))
	}
	return items
}

// computeDemerits scores one choice of breaks from scratch.
func computeDemerits(items []Item, o Options, ends []int) float64 {
	total, start, afterHyphen, previous := 0.0, 0, false, decent
	for n, end := range ends {
		breakItem := Penalty(0, Forced, false)
		if end < len(items) {
			breakItem = items[end]
		}
		line := extent{width: o.getIndent(int32(n))}
		for _, item := range items[start:end] {
			if item.isForced() {
				return math.Inf(1)
			}
			if item.Kind != KindPenalty {
				line.width += item.Width
			}
			if o.Justify {
				line.stretch, line.shrink = line.stretch+item.Stretch, line.shrink+item.Shrink
			}
		}
		if breakItem.Kind == KindPenalty {
			line.width += breakItem.Width
		}
		if o.isOverfull(line) {
			return math.Inf(1)
		}
		ratio := o.computeAdjustmentRatio(line, breakItem.isForced())
		total += computeLineDemerits(ratio) +
			computeBreakDemerits(breakItem, afterHyphen, previous, o.classifyFitness(ratio))
		start, afterHyphen, previous = end+1, breakItem.Flagged, o.classifyFitness(ratio)
	}
	return total
}

func searchExhaustively(items []Item, o Options, ends []int, from int) float64 {
	minDemerits := computeDemerits(items, o, append(ends, len(items)))
	for i := from; i < len(items); i++ {
		if canBreak(items, i) {
			minDemerits = min(minDemerits, searchExhaustively(items, o, append(ends, i), i+1))
		}
	}
	return minDemerits
}

func TestBreakMatchesBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		items := generateParagraph(random, 2+random.IntN(12))
		o := Options{Width: 50 + 60*random.Float64(), Justify: trial%2 == 0}
		for range random.IntN(5) {
			o.Indents = append(o.Indents, float64(10*random.IntN(3)))
		}
		var ends []int
		for _, line := range Break(items, o) {
			ends = append(ends, line.End)
		}
		actual, expected := computeDemerits(items, o, ends), searchExhaustively(items, o, nil, 0)
		if actual > expected*(1+1e-9) {
			t.Fatalf("trial %d: breaks %v have %g demerits, but %g is possible", trial, ends, actual, expected)
		}
	}
}

func TestBreakEdges(t *testing.T) {
	hard, hyphen := Penalty(0, Forced, false), Penalty(5, HyphenCost, true)
	for name, test := range map[string]struct {
		items    []Item
		expected []Line
	}{
		"nothing":   {nil, nil},
		"exact fit": {[]Item{Box(0.1), Box(0.2), Box(19.7)}, []Line{{End: 3, Width: 20}}},
		"a box too wide stands alone": {
			[]Item{Box(5), Space(2), Box(30), Space(2), Box(5)},
			[]Line{{End: 1, Width: 5}, {Start: 2, End: 3, Width: 30, Overfull: true}, {Start: 4, End: 5, Width: 5}},
		},
		"two forced breaks leave an empty line": {
			[]Item{Box(5), hard, hard, Box(5)},
			[]Line{{End: 1, Width: 5}, {Start: 2, End: 2}, {Start: 3, End: 4, Width: 5}},
		},
		"a closing space makes no line": {
			[]Item{Box(20), Space(2)},
			[]Line{{End: 1, Width: 20}},
		},
		"a hyphen wider than the rest of its word": {
			[]Item{Box(18), hyphen, Box(2), Space(2), Box(5)},
			[]Line{{End: 3, Width: 20}, {Start: 4, End: 5, Width: 5}},
		},
	} {
		if actual := Break(test.items, Options{Width: 20}); !reflect.DeepEqual(actual, test.expected) {
			t.Errorf("%s: got %+v, expected %+v", name, actual, test.expected)
		}
	}
}

func FuzzBreak(f *testing.F) {
	f.Add([]byte{40, 17, 80, 2, 200, 3, 3, 17, 17, 44}, uint8(30), true)
	f.Fuzz(func(t *testing.T, codes []byte, width uint8, justify bool) {
		var items []Item
		for _, code := range codes {
			size := float64(code / 4)
			items = append(items, []Item{
				Box(size), Space(size), Penalty(size/8, 50, true), Penalty(0, Forced, false),
			}[code%4])
		}
		placed := 0
		for _, line := range Break(items, Options{Width: float64(width), Justify: justify}) {
			if line.Start < placed || line.End < line.Start {
				t.Fatalf("%+v is out of order", line)
			}
			expectNoBox(t, items[placed:line.Start])
			measured := line.Width
			for _, item := range items[line.Start:line.End] {
				measured += min(line.Ratio, 0)*item.Shrink + max(line.Ratio, 0)*item.Stretch
			}
			if line.Overfull != (measured > float64(width)+2*epsilon) {
				t.Fatalf("%+v is set to %g of %d", line, measured, width)
			}
			placed = line.End
		}
		expectNoBox(t, items[placed:])
	})
}

func expectNoBox(t *testing.T, dropped []Item) {
	t.Helper()
	for _, item := range dropped {
		if item.Kind == KindBox {
			t.Fatal("a box is on no line")
		}
	}
}

func BenchmarkHugeParagraph(b *testing.B) {
	items := generateParagraph(rand.New(rand.NewPCG(1, 2)), 250_000)
	for i, item := range items {
		if item.isForced() {
			items[i] = Space(4)
		}
	}
	for b.Loop() {
		Break(items, Options{Width: 240, Justify: true})
	}
}

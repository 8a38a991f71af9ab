// Package linebreak finds where text may break, by Unicode's rules, and where
// it should, by the method of Knuth and Plass.
package linebreak

// Kind is the type of an Item.
type Kind uint8

// The kinds.
const (
	KindBox Kind = iota
	KindGlue
	KindPenalty
)

// Costs of breaking at a penalty. Any cost from 0 up may be used.
const (
	// Forced always ends the line, which is then set like a paragraph's last.
	Forced = -1
	// Never, placed before glue, makes that glue a no-break space.
	Never = 10000
	// HyphenCost is the usual cost of hyphenating a word.
	HyphenCost = 90
)

// Item is a part of a paragraph.
type Item struct {
	Width, Stretch, Shrink float64
	Cost                   int32
	Kind                   Kind
	// Flagged marks a hyphen. Consecutive lines should not both end in one.
	Flagged bool
}

// Box is something that is printed and never broken.
func Box(width float64) Item { return Item{Kind: KindBox, Width: width} }

// Glue is a space. A line may break at glue that follows a box, and the glue
// then vanishes. Only a justified line stretches or shrinks it.
func Glue(width, stretch, shrink float64) Item {
	return Item{Kind: KindGlue, Width: width, Stretch: stretch, Shrink: shrink}
}

// Space is the Glue for a word space of a natural width.
func Space(width float64) Item { return Glue(width, width/2, width/4) }

// Penalty is a break point with a cost. Its width, that of a hyphen, counts only if the line ends there.
func Penalty(width float64, cost int32, flagged bool) Item {
	return Item{Kind: KindPenalty, Width: width, Cost: cost, Flagged: flagged}
}

func (i Item) isForced() bool { return i.Kind == KindPenalty && i.Cost < 0 }

// Options describe the lines to fill.
type Options struct {
	Width float64
	// Indents shorten the first lines, one each.
	Indents []float64
	Justify bool
}

func (o *Options) getIndent(line int32) float64 {
	if int(line) < len(o.Indents) {
		return o.Indents[line]
	}
	return 0
}

// Line is the items from Start up to End, which is the glue or penalty that it
// breaks at or, for the last line, the number of items.
type Line struct {
	Start, End int
	// Width is the natural width, with that of a penalty at End.
	Width float64
	// Ratio says how much of its Stretch (or, if negative, of its Shrink) each
	// glue takes. It is 0 in ragged text, and never below -1.
	Ratio float64
	// Overfull marks a line that is too wide because it has no break point.
	Overfull bool
}

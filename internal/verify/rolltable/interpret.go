package rolltable

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/dice"
	"rulebook/internal/doc"
)

// interpretEntries adjusts the dice and the ranges for pools, digit dice and zeros, and classifies any mismatch between
// them.
func (c *candidate) interpretEntries() {
	c.Partial = c.unparsedCount > 0
	c.detectPool()
	isDigits := c.readDigits()
	if c.DigitDice != nil {
		isDigits, c.Name = true, formatName(c.DigitDice[0])+";"+formatName(c.DigitDice[1])
	}
	if count, sides := getPlainDice(c.Dice); count == 1 && slices.Contains([]int{10, 100, 1000, 10000}, sides) {
		c.readZeros(sides)
	}
	if !isDigits {
		c.Name = formatName(c.Dice)
	}
	for r := range c.allRanges {
		r.Low, r.High = min(r.Low, r.High), max(r.Low, r.High)
	}
	c.classifyMismatch()
}

// getPlainDice returns the count and sides of e if it is a plain sum such as 2d6, and otherwise zeros.
func getPlainDice(e dice.Expr) (count, sides int) {
	if t := e.Terms()[0]; e.String() == dice.D(t.Count, t.Sides).String() {
		return t.Count, t.Sides
	}
	return 0, 0
}

func formatName(e dice.Expr) string {
	if rest, ok := strings.CutPrefix(e.String(), "1d"); ok {
		return "d" + rest
	}
	return e.String()
}

// detectPool detects several dice that are not summed: a row lists equal faces, each die has a column of its own, or
// they are the two of a percentile roll.
func (c *candidate) detectPool() {
	count, sides := getPlainDice(c.Dice)
	switch {
	case count < 2:
	case c.highestTotal <= sides && c.Pool,
		c.lowestTotal == 1 && c.highestTotal == sides && len(c.Entries[0].Results) == count:
		c.Dice, c.Pool = dice.D(1, sides), true
	case count == 2 && sides == 10 && c.lowestTotal <= 1 && c.highestTotal > 50 && c.highestTotal <= 100 && !c.Modified:
		c.Dice = dice.D(1, 100)
	}
}

// readDigits detects dice that are read as digits, as a d66 is: a d36 from 11, or 2d6 from 11 to 66. A d36 that starts
// from 1 has 36 sides.
func (c *candidate) readDigits() bool {
	count, sides := getPlainDice(c.Dice)
	digits := strconv.Itoa(sides)
	if count > 1 {
		digits = strings.Repeat(digits, count)
	}
	fromOnes := strconv.Itoa(c.lowestTotal) == strings.Repeat("1", len(digits))
	if len(digits) < 2 || !fromOnes || strings.ContainsAny(digits, "01") ||
		count > 1 && strconv.Itoa(c.highestTotal) != digits {
		return false
	}
	notation := "d" + digits
	if digits != "66" && digits != "666" {
		digitTerms := make([]string, len(digits))
		for i, digit := range digits {
			digitTerms[i] = fmt.Sprintf("d%c×1%s", digit, strings.Repeat("0", len(digits)-1-i))
		}
		notation = strings.Join(digitTerms, "+")
	}
	e, err := dice.Parse(notation)
	if err == nil {
		c.Dice, c.Name = e, "d"+digits
	}
	return err == nil
}

// classifyMismatch decides what it means that the rows do not end where their dice do.
func (c *candidate) classifyMismatch() {
	low, high, outsideCount, isOpenOutside, hasNote := Unbounded, -Unbounded, 0, false, hasNoteMark(c.Header)
	coversMax := false
	for _, entry := range c.Entries {
		for _, r := range entry.Ranges {
			low, high = min(low, r.Low), max(high, r.High)
			coversMax = coversMax || r.Low <= c.Dice.Max() && c.Dice.Max() <= r.High
			isAbove := r.Low > c.Dice.Max() || r.High > c.Dice.Max() && r.High != Unbounded
			if isAbove || r.High < c.Dice.Min() || r.Low < c.Dice.Min() && r.Low != -Unbounded {
				outsideCount++
				isOpenOutside, hasNote = isOpenOutside || r.IsOpen(), hasNote || hasNoteMark(entry.Cell)
			}
		}
	}
	isExact := low == c.Dice.Min() && high == c.Dice.Max()
	c.HasUncertainDice = c.header.origin > inHeader && !c.header.bare
	switch {
	case isExact || c.Modified || c.Explodes || c.header.origin == inAttribute:
	case c.header.dashed && low < c.Dice.Min(), c.context.declaresModifier(c.header):
		c.Modified = true
	case outsideCount > 1 && isOpenOutside:
		// Rows such as "20–21" and "22+" on a d20 are not a typo. The text may still say that the dice explode.
		c.Modified, c.HasUncertainEnds = true, c.context.hasText || !c.header.bare
	case outsideCount > 0 || low > c.Dice.Min() || high < c.Dice.Max():
		c.HasUncertainEnds = c.context.hasText || hasNote || !c.header.bare
		c.mayBeModified = c.HasUncertainEnds && outsideCount > 0
		// More words in the header, or rows for the faces of one die of several, suggest another way of reading dice.
		count, sides := getPlainDice(c.Dice)
		hasOtherWords := !c.header.bare && !isRollLabel(c.Label)
		c.mayBeOtherRoll = c.HasUncertainEnds && (hasOtherWords || count > 1 && high <= sides)
		c.HasUncertainDice = c.HasUncertainDice || c.mayBeOtherRoll
	}
	// Rows that skip the highest total and go on are those of dice that explode.
	c.mayBeOtherRoll = c.mayBeOtherRoll || c.HasUncertainEnds && high > c.Dice.Max() && !coversMax
}

// hasNoteMark reports whether a cell points to a note, which may say how it is rolled.
func hasNoteMark(cell *doc.Cell) bool {
	if cell == nil {
		return false
	}
	return strings.ContainsAny(doc.Plain(cell.Inlines), "*†‡") ||
		slices.ContainsFunc(cell.Inlines, func(inline doc.Inline) bool {
			_, isNote := inline.(*doc.NoteRef)
			return isNote || isSuperscript(inline)
		})
}

// closeOpenRanges ends each open range where a more extreme one starts, so that 10+ beside 12+ is 10–11. A row for only
// the highest or lowest total also ends it.
func (c *candidate) closeOpenRanges() {
	var starts, ends []int
	for r := range c.allRanges {
		if r.High == Unbounded || !c.Modified && *r == (Range{c.Dice.Max(), c.Dice.Max()}) {
			starts = append(starts, r.Low)
		}
		if r.Low == -Unbounded || !c.Modified && *r == (Range{c.Dice.Min(), c.Dice.Min()}) {
			ends = append(ends, r.High)
		}
	}
	slices.Sort(starts)
	slices.Sort(ends)
	for r := range c.allRanges {
		if next, _ := slices.BinarySearch(starts, r.Low+1); r.High == Unbounded && next < len(starts) {
			r.High = starts[next] - 1
		} else if current, _ := slices.BinarySearch(ends, r.High); r.Low == -Unbounded && current > 0 {
			r.Low = ends[current-1] + 1
		}
	}
}

// readZeros decides whether a die's zero is its highest face, as in "96–00",
// or its lowest, as in "00–04".
func (c *candidate) readZeros(sides int) {
	for r := range c.allRanges {
		if r.High == 0 && r.Low > 0 {
			r.High, c.highestTotal = sides, max(c.highestTotal, sides)
		}
	}
	if c.Modified || c.highestTotal >= sides && c.Entries[len(c.Entries)-1].Ranges[0] != (Range{}) {
		return
	}
	if first := c.Entries[0].Ranges[0]; first.Low == 0 && c.Entries[min(1, len(c.Entries)-1)].Ranges[0].Low < sides-1 {
		c.Dice = c.Dice.Plus(-1)
		return
	}
	for r := range c.allRanges {
		if *r == (Range{}) {
			*r = Range{sides, sides}
		}
	}
}

func (c *candidate) allRanges(yield func(*Range) bool) {
	for _, entry := range c.Entries {
		for i := range entry.Ranges {
			if !yield(&entry.Ranges[i]) {
				return
			}
		}
	}
}

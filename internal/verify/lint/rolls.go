package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/verify/rolltable"
)

func checkRolls(chapter *doc.Chapter) diag.List {
	var findings diag.List
	for _, roll := range rolltable.FindAll(chapter) {
		c := newRollCheck(roll)
		c.checkRanges()
		c.checkBoundaries()
		c.reportDigitGaps()
		findings.Add(c.findings...)
		if len(c.ambiguities) > 0 {
			findings.Add(c.describeAmbiguity())
		}
	}
	for block := range chapter.AllBlocks() {
		setting, isSet := doc.GetAttrs(block).Setting(rolltable.DiceAttribute)
		if isSet && !rolltable.IsValidAttribute(setting.Value) {
			findings.Errorf(setting.Pos, `dice=%q names no dice; write one roll, such as "2d6" or "d20 + rank", or %q`,
				setting.Value, rolltable.NoDice)
		}
	}
	return findings
}

// entryRange is one range of one entry.
type entryRange struct {
	rolltable.Range
	entry *rolltable.Entry
}

// isWritten reports whether the cell's text has the number end. It does not if closeOpenRanges supplied it.
func (s entryRange) isWritten(end int) bool {
	return strings.Contains(doc.Plain(s.entry.Cell.Inlines), strconv.Itoa(end))
}

type rollCheck struct {
	rolltable.Roll
	// ranges are in ascending order.
	ranges []entryRange
	// reachable has the totals that the rows must cover.
	reachable []rolltable.Range
	findings  diag.List
	// ambiguities are the findings that the text around the table may explain.
	ambiguities diag.List
	// digitGaps has, for each missing result of a second digit die, the results of the first, and digitGapRow a row
	// near.
	digitGaps   map[rolltable.Range][]int
	digitGapRow entryRange
}

func newRollCheck(roll rolltable.Roll) *rollCheck {
	c := &rollCheck{
		Roll: roll, digitGaps: map[rolltable.Range][]int{}, reachable: rolltable.ComputeReachable(roll.Dice),
	}
	for i := range roll.Entries {
		for _, r := range roll.Entries[i].Ranges {
			c.ranges = append(c.ranges, entryRange{r, &roll.Entries[i]})
		}
	}
	slices.SortStableFunc(c.ranges, func(a, b entryRange) int { return cmp.Compare(a.Low, b.Low) })
	if (c.Modified || c.Explodes) && len(c.reachable) == 1 {
		// The range of a modified or exploding roll is unknown, so the table's own lowest and highest totals bound it.
		highest := slices.MaxFunc(c.ranges, func(a, b entryRange) int { return cmp.Compare(a.High, b.High) })
		c.reachable = []rolltable.Range{{Low: c.ranges[0].Low, High: highest.High}}
	}
	return c
}

// findUnreachable returns the part of s that the dice cannot roll. The open end of
// "20+" may run past them, and "11–36" may span totals that a d66 skips,
// but not end on one.
func (c *rollCheck) findUnreachable(s entryRange) (rolltable.Range, bool) {
	low, high := c.Dice.Min(), c.Dice.Max()
	switch _, isReachable := c.clip(s.Range); {
	case !isReachable:
		return s.Range, true
	case s.High > high && s.High != rolltable.Unbounded:
		return rolltable.Range{Low: high + 1, High: s.High}, true
	case s.Low < low && s.Low != -rolltable.Unbounded:
		return rolltable.Range{Low: s.Low, High: low - 1}, true
	}
	for _, end := range []int{s.Low, s.High} {
		total := rolltable.Range{Low: end, High: end}
		if _, rollable := c.clip(total); !rollable && !s.IsOpen() && s.isWritten(end) {
			return total, true
		}
	}
	return rolltable.Range{}, false
}

func (c *rollCheck) checkRanges() {
	if c.Modified || c.Explodes {
		return
	}
	for _, s := range c.ranges {
		part, outside := c.findUnreachable(s)
		if !outside {
			continue
		}
		name, remedy := c.Name, ""
		if name[0] == 'd' {
			name = "a " + name
		}
		if s.IsOpen() && !c.HasUncertainEnds {
			remedy = fmt.Sprintf("; if the roll is modified, head the column %q", c.Name+" + modifier")
		}
		c.report(codeRange, s, true, "%s is not on %s%s", formatTotals(part), name, remedy)
	}
}

// checkBoundaries reports gaps and overlaps, in one ascending pass that tracks the range with the highest end.
func (c *rollCheck) checkBoundaries() {
	highest := entryRange{Range: rolltable.Range{High: -rolltable.Unbounded - 1}}
	for _, s := range c.ranges {
		c.checkGap(highest.High+1, s.Low-1, s)
		if overlap, isReachable := c.clip(rolltable.Range{Low: s.Low, High: min(s.High, highest.High)}); isReachable {
			c.report(codeOverlap, s, false, "the %s table has %s twice, in rows %q and %q",
				c.formatTitle(), formatTotals(overlap), doc.Plain(highest.entry.Cell.Inlines),
				doc.Plain(s.entry.Cell.Inlines))
		}
		if s.High > highest.High {
			highest = s
		}
	}
	c.checkGap(highest.High+1, rolltable.Unbounded, highest)
}

func (c *rollCheck) checkGap(low, high int, near entryRange) {
	if c.Explodes {
		// From the top face on, games differ in which totals can come up.
		high = min(high, c.Dice.Max()-1)
	}
	gap, isReachable := c.clip(rolltable.Range{Low: low, High: high})
	if !isReachable || c.Partial {
		return
	}
	if c.DigitDice == nil {
		isAtEnd := gap.Low <= c.Dice.Min() || gap.High >= c.Dice.Max()
		c.report(codeGap, near, isAtEnd, "the %s table has nothing on %s", c.formatTitle(), formatTotals(gap))
		return
	}
	for first := gap.Low / 10; first <= gap.High/10; first++ {
		part, _ := c.clip(rolltable.Range{Low: max(gap.Low, 10*first), High: min(gap.High, 10*first+9)})
		second := rolltable.Range{Low: part.Low % 10, High: part.High % 10}
		c.digitGaps[second], c.digitGapRow = append(c.digitGaps[second], first), near
	}
}

// reportDigitGaps reports one gap for each run of first dice that lack the same second die.
func (c *rollCheck) reportDigitGaps() {
	for second, firsts := range c.digitGaps { // The findings are sorted later.
		for start, end := 0, 0; start < len(firsts); start = end {
			for end = start + 1; end < len(firsts) && firsts[end] == firsts[end-1]+1; {
				end++
			}
			c.report(codeGap, c.digitGapRow, false,
				"the %s table has no row for a second die of %s after a first of %s",
				c.Name, formatTotals(second), formatTotals(rolltable.Range{Low: firsts[start], High: firsts[end-1]}))
		}
	}
}

// clip narrows r to its first and last reachable totals, if it has any.
func (c *rollCheck) clip(r rolltable.Range) (rolltable.Range, bool) {
	first, _ := slices.BinarySearchFunc(c.reachable, r.Low, func(run rolltable.Range, n int) int {
		return cmp.Compare(run.High, n)
	})
	end, _ := slices.BinarySearchFunc(c.reachable, r.High+1, func(run rolltable.Range, n int) int {
		return cmp.Compare(run.Low, n)
	})
	if r.Low > r.High || first >= end {
		return r, false
	}
	return rolltable.Range{Low: max(r.Low, c.reachable[first].Low), High: min(r.High, c.reachable[end-1].High)}, true
}

// report adds a finding. isAtEnd says that it concerns the lowest or highest totals, which a modifier would change.
func (c *rollCheck) report(code string, at entryRange, isAtEnd bool, format string, args ...any) {
	pos := at.entry.Row.Pos
	if p := flattenText(at.entry.Cell.Inlines); len(p.segments) > 0 {
		pos = p.getPos(0)
	}
	finding := diag.Warnf(pos, format, args...).WithCode(code)
	finding.Advisory = hasExtendedNotation(c.Dice)
	if c.HasUncertainDice || isAtEnd && c.HasUncertainEnds {
		c.ambiguities.Add(finding)
	} else {
		c.findings.Add(finding)
	}
}

// describeAmbiguity returns one hint for the table, which names the attribute that would settle the matter.
func (c *rollCheck) describeAmbiguity() diag.Diagnostic {
	hint := c.ambiguities[0]
	hint.Hint = true
	hint.Message += fmt.Sprintf(`; declare how the table is rolled with {dice="%s"}, {dice="%[1]s + modifier"} or `+
		`{dice=%s}`,
		c.Name, rolltable.NoDice)
	return hint
}

// formatTitle returns the name of the roll in messages, which distinguishes the dice columns of one table.
func (c *rollCheck) formatTitle() string {
	switch {
	case strings.ContainsAny(c.Label, " \u00a0"):
		return strconv.Quote(c.Label)
	case !strings.ContainsAny(c.Label, "0123456789%F"):
		return c.Name
	}
	return c.Label
}

func formatTotals(r rolltable.Range) string {
	switch {
	case r.Low == r.High:
		return numeral.FormatInteger(r.Low)
	case r.High == rolltable.Unbounded:
		return numeral.FormatInteger(r.Low) + " or more"
	case r.Low == -rolltable.Unbounded:
		return numeral.FormatInteger(r.High) + " or less"
	case r.Low < 0:
		return numeral.FormatInteger(r.Low) + " to " + numeral.FormatInteger(r.High)
	}
	return numeral.FormatInteger(r.Low) + "–" + numeral.FormatInteger(r.High)
}

// Package rolltable recognizes dice in a book: roll tables, and notation in prose.
package rolltable

import (
	"slices"

	"rulebook/dice"
	"rulebook/internal/doc"
)

// Roll is one way to roll on a table. A table with melee and ranged columns
// has two; a table set in side-by-side halves has one.
type Roll struct {
	Table *doc.Table
	// Header is the cell that heads the totals, and Label is its text.
	Header *doc.Cell
	Label  string
	// Dice give the totals as the Entries number them: 1d100−1 for rows from 00 to 99.
	Dice dice.Expr
	// Name is the dice as a player says them: "d6", "2d6", "d36".
	Name string
	// Modified is set when the player adds something, as in "d20 + rank".
	Modified bool
	// Explodes is set when the highest face is rolled again and added. Pool is set when the rows refer to several of
	// the Dice without summing them.
	Explodes, Pool bool
	// Partial is set when some rows are chosen by words, such as "Doubles".
	Partial bool
	// HasUncertainEnds is set when the rows do not end where the Dice do, and the text around them may say why.
	// HasUncertainDice is set when the rows may not be totals of the Dice at all.
	HasUncertainEnds, HasUncertainDice bool
	// DigitDice has the two dice of "d6;d6", which give the tens and the units of a total.
	DigitDice []dice.Expr
	// Entries are in reading order, and there are at least two.
	Entries []Entry

	// explodingDice has the Dice with their !, if the table writes one.
	explodingDice dice.Expr
	// mayBeModified and mayBeOtherRoll are the likely reasons for HasUncertainEnds.
	mayBeModified, mayBeOtherRoll bool
}

// Entry is one result of a Roll.
type Entry struct {
	// Cell holds the Ranges, and Row holds the Cell. In a table that runs
	// across the page, that is the header row.
	Row    *doc.Row
	Cell   *doc.Cell
	Ranges []Range
	// Results are the cells that this entry selects.
	Results []Result
}

// Result is a cell that a roll selects, and the text that heads it.
type Result struct {
	Label string
	Cell  *doc.Cell
}

// FindRollable returns the rolls of a chapter that a program can make, by adding their Dice and any modifier.
func FindRollable(chapter *doc.Chapter) []Roll {
	rolls := slices.DeleteFunc(FindAll(chapter), func(r Roll) bool {
		return r.Explodes && r.explodingDice.IsZero() || r.Pool || r.mayBeOtherRoll
	})
	for i := range rolls {
		// Rows that the dice alone cannot reach need a modifier.
		rolls[i].Modified = rolls[i].Modified || rolls[i].mayBeModified
		if r := &rolls[i]; r.Explodes {
			r.Dice, r.Name = r.explodingDice, formatName(r.explodingDice)
		}
	}
	return rolls
}

// FindAll returns every roll of a chapter, in reading order. Their rows may have gaps and overlaps. A table is merged
// with the next if that continues the same dice.
func FindAll(chapter *doc.Chapter) []Roll {
	var (
		all      []*candidate
		previous []*candidate
		plotted  *doc.Table
	)
	blocks := slices.Collect(chapter.AllBlocks())
	for i, block := range blocks {
		switch b := block.(type) {
		case *doc.Plot:
			plotted = b.Table
		case *doc.Table:
			if b == plotted {
				continue
			}
			var current []*candidate
			if context, mayHaveDice := newTableContext(blocks, i); mayHaveDice {
				current = findCandidates(b, context)
			}
			if len(current) == 1 && len(previous) == 1 && previous[0].continuesIn(current[0]) {
				previous[0].merge(current[0])
				continue
			}
			all, previous = append(all, current...), current
		}
	}
	return selectRolls(all)
}

func selectRolls(candidates []*candidate) []Roll {
	var rolls []Roll
	for _, c := range candidates {
		if len(c.Entries) < 2 || c.header.origin != inAttribute && (c.isThresholdList() || c.listsFacePairs()) {
			continue
		}
		c.interpretEntries()
		if c.closeOpenRanges(); c.isRollColumn() {
			rolls = append(rolls, c.Roll)
		}
	}
	return rolls
}

// ComputeReachable returns the totals that e can roll, as ascending, non-adjacent ranges. If there are too many to
// enumerate, it assumes no gaps.
func ComputeReachable(e dice.Expr) []Range {
	fullRange := []Range{{e.Min(), e.Max()}}
	if !slices.ContainsFunc(e.Terms(), skipsTotals) {
		return fullRange
	}
	odds, err := e.Odds()
	if err != nil {
		return fullRange
	}
	var runs []Range
	for _, o := range odds.Outcomes() {
		if last := len(runs) - 1; last >= 0 && runs[last].High+1 == o.Value {
			runs[last].High++
		} else {
			runs = append(runs, Range{o.Value, o.Value})
		}
	}
	return runs
}

func skipsTotals(t dice.Term) bool {
	return t.Factor > 1 || t.Factor < -1 || t.Sides == 66 || t.Sides == 666 || t.RerollsAll || t.Rolls() != nil ||
		!t.Fudge && !slices.Equal(t.Faces(), dice.Term{Sides: t.Sides}.Faces())
}

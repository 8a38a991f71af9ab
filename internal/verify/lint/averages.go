package lint

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rulebook/dice"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/source/lazy"
	"rulebook/internal/verify/rolltable"
)

// classAverages declares that every number printed with dice in a chapter or a block is their average.
const classAverages = "averages"

// maxContextBytes limits the text that is read on each side of dice.
const maxContextBytes = 64

// statedAverage is a number printed with dice, as in "14 (3d6 + 2)". It may be their average or another quantity, such
// as the level at which they are gained.
type statedAverage struct {
	pos               diag.Pos
	printed, notation string
	// number is printed with English separators.
	number string
	dice   dice.Expr
	// diceFirst is set for "2d6 (7)".
	diceFirst bool
	// isDeclared is set for "2d6 (average 7)", and under classAverages.
	isDeclared bool
	// previousWord is the word before, in lower case. At the start of a cell, it is the last of the column's header.
	previousWord string
	// continuesList is set when at most one word separates this from the statedAverage before it.
	continuesList bool
}

const (
	numberPattern      = `(\d{1,9}(?:[,’\x{a0}\x{202f}]\d{3})*(?:[.,]\d{1,9}){0,3})`
	averageWordPattern = `(?:average|avg\.?|mean)`
)

var (
	englishNumberPattern = lazy.Regexp(`^(?:\d{1,3}(?:,\d{3})+|\d{1,9}(?:\.\d{1,9})?)$`)
	// A number with a sign, or one that ends a range or a fraction, is not an average.
	leadingNumberPattern  = lazy.Regexp(`(?:^|[\pZ(\[:;=|“"—]|\D[,.])` + numberPattern + `\pZ*[(\[]\pZ*$`)
	closingPattern        = lazy.Regexp(`^(?:\pZ\pL+){0,2}\pZ*[)\]]`)
	trailingNumberPattern = lazy.Regexp(`(?i)^(?:\pZ\pL+){0,2}\pZ*[(\[](` + averageWordPattern + `:?\pZ(?:of\pZ)?)?` +
		numberPattern + `(\pZ(?:on\pZ)?` + averageWordPattern + `)?(?:\pZ?\pL+){0,2}[)\]]`)
	// Dice after a fraction or other dice are part of a larger expression: "½d8", "4d8+8 plus 3d10".
	partialDicePattern = lazy.Regexp(`(?:[¼-¾⅐-⅞]\pZ?|\d/(?:\d\pZ)?|[dD]\d+(?:\pZ?[-+−–]\pZ?\d+)?\pZ\pL+\pZ)$`)
	separatorPattern   = lazy.Regexp(`^[,;/]?\pZ*[\pL&]{0,4}\pZ*$`)
)

func findStatedAverages(l locale.Locale, chapter *doc.Chapter) (found []statedAverage) {
	declared := map[doc.Block]bool{}
	for block := range chapter.AllBlocks() {
		if doc.GetAttrs(block).Has(classAverages) {
			for inner := range doc.Blocks([]doc.Block{block}) {
				declared[inner] = true
			}
		}
		scan := func(inlines, header []doc.Inline) {
			for _, stated := range scanTextRun(l, inlines, header) {
				stated.isDeclared = stated.isDeclared || declared[block] || chapter.Has(classAverages)
				found = append(found, stated)
			}
		}
		table, isTable := block.(*doc.Table)
		if !isTable {
			for _, inlines := range doc.TextRuns(block) {
				scan(inlines, nil)
			}
			continue
		}
		scan(table.Caption, nil)
		headers := make([][]doc.Inline, len(table.Columns))
		for y, row := range slices.Concat(table.Head, table.Body) {
			for _, cell := range row.Cells {
				if scan(cell.Inlines, headers[cell.Column]); y < len(table.Head) {
					headers[cell.Column] = cell.Inlines
				}
			}
		}
	}
	return found
}

func scanTextRun(l locale.Locale, inlines, header []doc.Inline) (found []statedAverage) {
	if !containsAny(inlines, "([") {
		return nil
	}
	run, previousEnd := flattenText(inlines), 0
	for _, reference := range rolltable.FindDice(run.text) {
		stated, start, end, ok := parseStatedAverage(run, reference)
		if stated.number = l.DelocalizeNumbers(stated.printed); !ok ||
			!englishNumberPattern().MatchString(stated.number) {
			continue
		}
		before := run.text[max(start-maxContextBytes, 0):start]
		if start == 0 {
			before = doc.Plain(header)
		}
		if words := strings.FieldsFunc(before, func(r rune) bool { return !unicode.IsLetter(r) }); len(words) > 0 {
			stated.previousWord = strings.ToLower(words[len(words)-1])
		}
		stated.continuesList = len(found) > 0 && previousEnd <= start && start-previousEnd < maxContextBytes &&
			separatorPattern().MatchString(run.text[previousEnd:start])
		found, previousEnd = append(found, stated), end
	}
	return found
}

// parseStatedAverage reads the number before or after reference, and returns the offsets that enclose both.
func parseStatedAverage(
	run *textRun, reference rolltable.DiceReference,
) (stated statedAverage, start, end int, ok bool) {
	stated = statedAverage{notation: run.text[reference.Start:reference.End], dice: reference.Dice}
	beforeStart := max(reference.Start-maxContextBytes/2, 0)
	before := run.text[beforeStart:reference.Start]
	after := run.text[reference.End:min(reference.End+maxContextBytes, len(run.text))]
	if closing := closingPattern().FindString(after); closing != "" {
		match := leadingNumberPattern().FindStringSubmatchIndex(before)
		if match == nil {
			return stated, 0, 0, false
		}
		start = beforeStart + match[2]
		stated.pos, stated.printed = run.getPos(start), before[match[2]:match[3]]
		return stated, start, reference.End + len(closing), true
	}
	match := trailingNumberPattern().FindStringSubmatchIndex(after)
	if match == nil || partialDicePattern().MatchString(before) {
		return stated, 0, 0, false
	}
	stated.pos, stated.printed = run.getPos(reference.End+match[4]), after[match[4]:match[5]]
	stated.diceFirst, stated.isDeclared = true, match[2] >= 0 || match[6] >= 0
	return stated, reference.Start, reference.End + match[1], true
}

// checkAverages reports each wrong average. One that is not declared is a hint, and is reported only if it is likely
// to be meant as an average, to judge by the other numbers in its list or after the same word.
func checkAverages(all []statedAverage) (findings diag.List) {
	type usage struct {
		previousWord string
		diceFirst    bool
	}
	// A balance is the count of right averages less that of wrong ones.
	wordBalances, formBalances, isWrong := map[usage]int{}, map[bool]int{}, make([]bool, len(all))
	getScore := func(i int) int { return map[bool]int{false: 1, true: -1}[isWrong[i]] }
	for i, stated := range all {
		isWrong[i] = stated.isWrong()
		wordBalances[usage{stated.previousWord, stated.diceFirst}] += getScore(i)
		formBalances[stated.diceFirst] += getScore(i)
	}
	for start, end := 0, 0; start < len(all); start = end {
		first, listBalance := all[start], getScore(start)
		for end = start + 1; end < len(all) && all[end].continuesList; end++ {
			listBalance += getScore(end)
		}
		wordBalance := wordBalances[usage{first.previousWord, first.diceFirst}]
		// A single number with no evidence either way is reported, unless the book's others are mostly no averages.
		const minFormBalance = -2
		isSingle := end == start+1 && !first.diceFirst && formBalances[false] >= minFormBalance
		isLikely := wordBalance > 0 || wordBalance >= -1 && (isSingle || end > start+1 && listBalance >= 0)
		for i, stated := range all[start:end] {
			if isWrong[start+i] && (isLikely || stated.isDeclared) {
				findings.Add(stated.describe())
			}
		}
	}
	return findings
}

func (s statedAverage) describe() diag.Diagnostic {
	mean, _ := s.computeMean()
	finding := diag.Warnf(s.pos, "the average of %s is %v, not %s", s.notation, dice.Average(mean), s.printed)
	finding.Advisory, finding.Hint = hasExtendedNotation(s.dice), !s.isDeclared
	if finding.Hint {
		finding.Message += "; if it is meant as one, the class ." + classAverages + " makes this an error"
	}
	return finding.WithCode(codeAverage)
}

// isWrong allows rounding either way, and a minimum of 0 or 1 for dice whose average is lower.
func (s statedAverage) isWrong() bool {
	mean, ok := s.computeMean()
	if !ok || mean < 1 && (s.printed == "0" || s.printed == "1") {
		return false
	}
	value, _ := strconv.ParseFloat(strings.ReplaceAll(s.number, ",", ""), 64) // The pattern admits only numbers.
	_, decimals, _ := strings.Cut(s.number, ".")
	if len(decimals) == 3 && math.Abs(value*1000-mean) < 1 {
		return false // Many languages write 1.050 for 1,050.
	}
	const tolerance = 1e-6
	return math.Abs(value-mean)*math.Pow10(len(decimals)) > 1-tolerance
}

func (s statedAverage) computeMean() (float64, bool) {
	if s.dice.Max() == dice.Endless || s.dice.Terms()[0].Factor < 0 {
		return 0, false // Books differ on whether such a number counts the explosions, or the sign.
	}
	isSkewed := func(t dice.Term) bool {
		return t != dice.Term{Count: t.Count, Sides: t.Sides, Fudge: t.Fudge, Factor: t.Factor}
	}
	if !slices.ContainsFunc(s.dice.Terms(), isSkewed) {
		return float64(s.dice.Min()+s.dice.Max()) / 2, true
	}
	odds, err := s.dice.Odds()
	return float64(odds.Mean()), err == nil
}

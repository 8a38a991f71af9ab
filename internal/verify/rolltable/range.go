package rolltable

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Unbounded is the High of "20+", and its negative the Low of "9 or less". It
// is beyond any total, and fits 32 bits.
const Unbounded = 2_000_000_000

// Range is the totals from Low to High, both included.
type Range struct{ Low, High int }

// IsOpen reports whether r is unbounded at either end.
func (r Range) IsOpen() bool { return r.Low == -Unbounded || r.High == Unbounded }

// rangeNotation is one way to write a range. Its pattern captures one or two numbers.
type rangeNotation struct {
	pattern *regexp.Regexp
	build   func(a, b int) Range
}

var rangeNotations = sync.OnceValue(func() []rangeNotation {
	form := func(pattern string, build func(a, b int) Range) rangeNotation {
		pattern = strings.ReplaceAll(pattern, "N", `([-+]?\d{1,9})`)
		const separator = ` ?(?:$|[,;] ?(?:or |and )?|[&/] ?|or |and )`
		return rangeNotation{regexp.MustCompile(`^(?:on an? )?(?:` + pattern + `)` + separator), build}
	}
	from := func(offset int) func(a, b int) Range {
		return func(a, _ int) Range { return Range{a + offset, Unbounded} }
	}
	upTo := func(offset int) func(a, b int) Range {
		return func(a, _ int) Range { return Range{-Unbounded, a + offset} }
	}
	return []rangeNotation{
		form(`N ?- ?N\+`, from(0)),
		form(`N ?(?:-|to|bis|a|à|thru|through|\.\.+|…|~) ?N`, func(a, b int) Range { return Range{a, b} }),
		form(`N ?(?:\+|plus|(?:or|and|&) (?:more|higher|greater|above|over|up|better))`, from(0)),
		form(`N ?(?:-|(?:or|and|&) (?:less|lower|fewer|below|under|worse))`, upTo(0)),
		form(`(?:>=|≥|at least) ?N`, from(0)),
		form(`(?:<=|≤|up to|at most) ?N`, upTo(0)),
		form(`(?:>|over|above|(?:more|greater|higher) than) ?N`, from(1)),
		form(`(?:<|under|below|(?:less|lower) than) ?N`, upTo(-1)),
		form(`N`, func(a, _ int) Range { return Range{a, a} }),
	}
})

// parseRanges reads a cell such as "01–05", "9 or less" or "1, 2", and returns
// nil for anything else. Ends stay as written, so "96–00" runs from 96 to 0.
func parseRanges(cell string) []Range {
	var ranges []Range
	for text := normalizeCell(cell); text != ""; {
		r, length := parseFirstRange(text)
		if length == 0 {
			return nil
		}
		ranges, text = append(ranges, r), text[length:]
	}
	return ranges
}

// parseDigitRanges reads a cell such as "2-6;1-5", with ranges for a first and a second die, as two-digit totals.
func parseDigitRanges(cell string) (ranges []Range) {
	first, second, hasSecond := strings.Cut(cell, ";")
	if !hasSecond {
		return nil
	}
	const maxDigit = 9
	for _, tens := range parseRanges(first) {
		for digit := max(tens.Low, 0); digit <= min(tens.High, maxDigit); digit++ {
			for _, units := range parseRanges(second) {
				ranges = append(ranges, Range{10*digit + max(units.Low, 1), 10*digit + min(units.High, maxDigit)})
			}
		}
	}
	return ranges
}

func parseFirstRange(text string) (r Range, length int) {
	for _, form := range rangeNotations() {
		if m := form.pattern.FindStringSubmatch(text); m != nil {
			// The pattern admits only numbers that fit.
			a, _ := strconv.Atoi(m[1])
			b, _ := strconv.Atoi(m[len(m)-1])
			return form.build(a, b), len(m[0])
		}
	}
	return Range{}, 0
}

// normalizeCell normalizes digits, dashes and spaces, and removes a trailing remark or note mark. It returns "" for a
// cell of only dashes.
func normalizeCell(cell string) string {
	cell, _, _ = strings.Cut(cell, " (")
	cell = removeGroupSeparators(cell)
	cell = strings.Map(func(r rune) rune {
		switch {
		case r == '−' || '‐' <= r && r <= '―' || r == '〜':
			return '-'
		case '⚀' <= r && r <= '⚅':
			return '1' + r - '⚀'
		case '！' <= r && r <= '～': // The full-width forms of ASCII.
			return '!' + r - '！'
		case r == '\u2060' || r == '\u200b':
			return -1
		}
		return r
	}, strings.ToLower(cell))
	cell = strings.TrimRight(strings.Join(strings.Fields(cell), " "), " *†‡.:")
	if strings.Trim(cell, "-") == "" || cell == "n/a" {
		return ""
	}
	return cell
}

package data

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/value"
)

// booleanWords are true and false as a spreadsheet saves them, in its user's language.
var booleanWords = [][2]string{
	{"TRUE", "FALSE"}, {"WAHR", "FALSCH"}, {"VRAI", "FAUX"}, {"VERDADERO", "FALSO"}, {"VERDADEIRO", "FALSO"},
	{"VERO", "FALSO"}, {"WAAR", "ONWAAR"}, {"SANT", "FALSKT"}, {"TOSI", "EPÄTOSI"}, {"PRAWDA", "FAŁSZ"},
	{"PRAVDA", "NEPRAVDA"}, {"IGAZ", "HAMIS"}, {"ИСТИНА", "ЛОЖЬ"},
}

// newBooleanParser returns the parser for booleans in column. TRUE and FALSE are booleans anywhere. Other spellings
// count only if the column contains nothing else.
func newBooleanParser(column []cell) func(text string) (boolean, ok bool) {
	words, equal := booleanWords[0], func(a, b string) bool { return a == b }
	containsOnly := func(words [2]string, equal func(a, b string) bool) bool {
		return !slices.ContainsFunc(column, func(c cell) bool {
			return c.text != "" && !equal(c.text, words[0]) && !equal(c.text, words[1])
		})
	}
	if containsOnly(words, strings.EqualFold) {
		equal = strings.EqualFold
	} else if i := slices.IndexFunc(booleanWords, func(words [2]string) bool {
		return containsOnly(words, equal)
	}); i >= 0 {
		words = booleanWords[i]
	}
	return func(text string) (boolean, ok bool) {
		boolean = equal(text, words[0])
		return boolean, boolean || equal(text, words[1])
	}
}

// formulaErrorPattern matches #REF!, #¿NOMBRE?, the spellings of #N/A, and LibreOffice's Err:502.
var formulaErrorPattern = lazy.Regexp(`^(#[¡¿]?\p{Lu}[\p{Lu}/0]+[!?]|#\p{Lu}/\p{Lu}|#NV|Err:5\d\d)$`)

func isFormulaError(text string) bool {
	return (strings.HasPrefix(text, "#") || strings.HasPrefix(text, "Err:")) && formulaErrorPattern().MatchString(text)
}

var (
	// dayAndMonthPattern matches the localized date that a spreadsheet makes of a typed 1-2 or 1/4.
	dayAndMonthPattern = sync.OnceValue(func() *regexp.Regexp {
		const month = `(jan|jän|janv|ene|gen|sty|feb|fev|févr|lut|mar|mars|mär|mrz|mrt|apr|avr|abr|kwi|may|mai|mei|` +
			`maj|mag|jun|juin|giu|cze|` +
			`jul|juil|lug|lip|aug|août|ago|sie|sep|sept|set|wrz|oct|okt|ott|out|paź|nov|lis|dec|déc|dez|dic|des|gru|` +
			`янв|фев|мар|апр|май|июн|июл|авг|сен|окт|ноя|дек)\.?`
		return regexp.MustCompile(`(?i)^(\d\d?([-./]|\. )` + month + `|` + month + `[-./ ]\d\d|\d\d?月\d\d?日)$`)
	})
	// fullDatePattern matches the same, saved with its year.
	fullDatePattern = lazy.Regexp(
		`^(\d\d?[-./]\d\d?[-./](19|20)\d\d|(19|20)\d\d[-./]\d\d?[-./]\d\d?|0\d/0\d/\d\d|\d\d\.\d\d\.\d\d)$`)
	rollOrRangePattern = lazy.Regexp(`(?i)^(rolls?|wurf|jet|tirada|\d*[dwk](\d+|%)|\d{1,3}([-–]\d+|\+))$`)
)

// checkAccidentalDates rejects a date in a column whose name or other cells show that it holds rolls. It also rejects a
// date without a year among plain numbers.
func checkAccidentalDates(file tableSource, name string, column []cell) error {
	isRoll := func(c cell) bool { return rollOrRangePattern().MatchString(c.text) }
	find := func(pattern *regexp.Regexp) int {
		return slices.IndexFunc(column, func(c cell) bool {
			return len(c.text) > 4 && len(c.text) < 12 && pattern.MatchString(c.text)
		})
	}
	shortIndex, fullIndex := find(dayAndMonthPattern()), find(fullDatePattern())
	dateIndex := shortIndex
	if shortIndex < 0 {
		dateIndex = fullIndex
	}
	if dateIndex < 0 {
		return nil
	}
	// A month and a number separated by a space, as in "MAG 12", is probably an attribute score.
	amongNumbers := shortIndex >= 0 && strings.ContainsAny(column[shortIndex].text, "-./月") &&
		slices.ContainsFunc(column, func(c cell) bool {
			return isDigits(c.text)
		})
	if !amongNumbers && !isRoll(cell{text: name}) && !slices.ContainsFunc(column, isRoll) {
		return nil
	}
	return diag.Errorf(file.Pos(column[dateIndex].offset),
		"%q looks like a range or a fraction that the spreadsheet turned into a date; format the column as text and "+
			"type it again", column[dateIndex].text)
}

var totalLabelPattern = lazy.Regexp(`(?i)^((grand )?total[es]?|sum|summe|gesamt|somme|suma|totaal|summa|итого):?$`)

// endsWithTotal reports whether the last record has a label such as "Total", and the sum of some column.
func endsWithTotal(records []any) bool {
	if len(records) < 3 {
		return false
	}
	last := records[len(records)-1].(*record).values
	if !slices.ContainsFunc(last, func(v any) bool {
		text, _ := v.(string)
		return totalLabelPattern().MatchString(text)
	}) {
		return false
	}
	for columnIndex := range last {
		sum := 0.0
		for _, r := range records[:len(records)-1] {
			n, _ := value.ToFloat(r.(*record).values[columnIndex])
			sum += n
		}
		if total, ok := value.ToFloat(last[columnIndex]); ok && math.Abs(total-sum) < 1e-6 {
			return true
		}
	}
	return false
}

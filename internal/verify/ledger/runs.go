package ledger

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/numeral"
	"rulebook/internal/template/tabulate"
)

const runSeparator = "× "

// encodeRuns joins results with tabs, and writes 40 equal ones as "40× false".
func encodeRuns(results []string) string {
	var runs []string
	for len(results) > 0 {
		count := 1
		for count < len(results) && results[count] == results[0] {
			count++
		}
		if count > 1 || results[0] == "" || strings.Contains(results[0], runSeparator) {
			runs = append(runs, strconv.Itoa(count)+runSeparator+results[0])
		} else {
			runs = append(runs, results[0])
		}
		results = results[count:]
	}
	return strings.Join(runs, "\t")
}

// appendRuns decodes runs onto results. It fails for an invalid count, or past tabulate.MaxRows results.
func appendRuns(results, runs []string) (_ []string, ok bool) {
	for _, result := range runs {
		count := 1
		if digits, rest, isRun := strings.Cut(result, runSeparator); isRun {
			count, _ = strconv.Atoi(digits) // A syntax error gives 0, which is rejected.
			result = rest
		}
		if count < 1 || count > tabulate.MaxRows-len(results) {
			return nil, false
		}
		for range count {
			results = append(results, result)
		}
	}
	return results, true
}

var (
	steppedRangePattern = regexp.MustCompile(`^(-?\d{1,9})\.\.(-?\d{1,9})(?: by ([1-9]\d{0,8}))?$`)
	valueEscaper        = strings.NewReplacer(`\`, `\\`, "|", `\/`)
	valueUnescaper      = strings.NewReplacer(`\\`, `\`, `\/`, "|")
)

// encodeRange writes an input's values as "1..100", "5..100 by 5" or "Easy|Hard|".
func encodeRange(values []string) string {
	if len(values) > 2 {
		first, _ := strconv.Atoi(numeral.ToHyphenMinus(values[0])) // Non-numeric values fail the comparison below.
		second, _ := strconv.Atoi(numeral.ToHyphenMinus(values[1]))
		step := second - first
		text := fmt.Sprintf("%d..%d by %d", first, first+step*(len(values)-1), step)
		if slices.Equal(decodeRange(text), values) {
			return strings.TrimSuffix(text, " by 1")
		}
	}
	var b strings.Builder
	for _, value := range values {
		b.WriteString(valueEscaper.Replace(value) + "|")
	}
	return b.String()
}

func decodeRange(text string) (values []string) {
	match := steppedRangePattern.FindStringSubmatch(text)
	if match == nil {
		for value := range strings.SplitSeq(strings.TrimSuffix(text, "|"), "|") {
			values = append(values, valueUnescaper.Replace(value))
		}
		return values
	}
	low, _ := strconv.Atoi(match[1]) // The pattern admits only numbers that fit an int.
	high, _ := strconv.Atoi(match[2])
	step, _ := strconv.Atoi(match[3]) // An absent step gives 0.
	for n := low; n <= high && len(values) <= tabulate.MaxRows; n += max(step, 1) {
		values = append(values, numeral.FormatInteger(n))
	}
	return values
}

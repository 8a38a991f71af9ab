package adopt

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A quantity is a number or a dice expression in a text.
type quantity struct {
	// start and end are byte offsets.
	start, end int
	text       string
	number     float64
	// dice is the normalized expression, such as "-1d6", or "" for a number.
	dice string
	// isDivisor is set for the 2 of "÷ 2".
	isDivisor bool
}

var (
	quantityPattern       = regexp.MustCompile(`[-+−–]?(?:\d*[dD]\d+(?: ?[-+−] ?\d+\b)?|\d+(?:,\d{3})*(?:\.\d+)?%?)`)
	separatorRemover      = strings.NewReplacer(" ", "", ",", "", "%", "")
	spanPattern           = regexp.MustCompile(`^\d+ ?[-–—−] ?\d+$`)
	punctuationNormalizer = strings.NewReplacer("−", "-", "–", "-", "—", "-", "’", "'", "‘", "'", "“", `"`, "”", `"`,
		"\u00a0", " ")
)

func findQuantities(text string) (quantities []quantity) {
	for _, offset := range quantityPattern.FindAllStringIndex(text, -1) {
		q := quantity{start: offset[0], end: offset[1]}
		if before, _ := utf8.DecodeLastRuneInString(text[:q.start]); unicode.IsLetter(before) ||
			unicode.IsDigit(before) {
			first, size := utf8.DecodeRuneInString(text[q.start:])
			if unicode.IsLetter(first) || unicode.IsDigit(first) {
				continue // It is part of a name.
			}
			q.start += size // The dash separates a span, as in 1–4, and is not a sign.
		}
		q.text = text[q.start:q.end]
		q.isDivisor = strings.HasSuffix(strings.TrimSpace(text[:q.start]), "÷") ||
			strings.HasSuffix(text[:q.start], "/")
		bare := separatorRemover.Replace(
			strings.TrimPrefix(punctuationNormalizer.Replace(strings.ToLower(q.text)), "+"))
		var err error
		if q.number, err = strconv.ParseFloat(bare, 64); err != nil {
			q.dice = strings.TrimPrefix(strings.Replace(" "+strings.Replace(bare, "-d", "-1d", 1), " d", " 1d", 1), " ")
		}
		quantities = append(quantities, q)
	}
	return quantities
}

// parseQuantity returns nil unless the whole of text is one quantity.
func parseQuantity(text string) *quantity {
	if quantities := findQuantities(text); len(quantities) == 1 && quantities[0].text == text {
		return &quantities[0]
	}
	return nil
}

// parseSpan returns the bounds of a span such as "1–4". A single number is both.
func parseSpan(text string) (low, high *quantity) {
	if quantities := findQuantities(text); spanPattern.MatchString(text) && len(quantities) == 2 {
		quantities[1].number = math.Abs(quantities[1].number)
		return &quantities[0], &quantities[1]
	}
	if q := parseQuantity(text); q != nil && q.dice == "" {
		return q, q
	}
	return nil, nil
}

func (q *quantity) equalsNumber(n float64) bool {
	return q.dice == "" && (math.Abs(q.number-n) < 1e-9 || q.text == "00" && n == 100)
}

func (q *quantity) equals(other *quantity) bool {
	return q.dice == other.dice && (q.dice != "" || q.equalsNumber(other.number))
}

// formatMagnitude returns a string that is equal for quantities that differ at most in sign.
func (q *quantity) formatMagnitude() string {
	return cmp.Or(strings.TrimPrefix(q.dice, "-"), strconv.FormatFloat(math.Abs(q.number), 'g', 12, 64))
}

package doc

import (
	"strconv"
	"strings"
)

// Numbering is how a list counts, by its first label: "a", "A", "i", "I", or "" for digits.
type Numbering string

// Label writes a number. One that has no letter or numeral is written in digits.
func (n Numbering) Label(number int) string {
	const lastRoman = 3999
	label := ""
	switch {
	case n == "" || number < 1 || number > lastRoman:
		return strconv.Itoa(number)
	case n == "a" || n == "A":
		for ; number > 0; number = (number - 1) / 26 {
			label = string(rune('a'+(number-1)%26)) + label
		}
	default:
		values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
		for i, numeral := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
			label, number = label+strings.Repeat(numeral, number/values[i]), number%values[i]
		}
	}
	if n == "A" || n == "I" {
		return strings.ToUpper(label)
	}
	return label
}

// Number returns the number of an ordered list's ith item.
func (l *List) Number(i int) int {
	if i < len(l.Numbers) {
		return l.Numbers[i]
	}
	return l.Start + i
}

// Label returns the marker of an ordered list's ith item, without its period.
func (l *List) Label(i int) string { return l.Numbering.Label(l.Number(i)) }

package numeral

import (
	"strconv"
	"strings"
)

// Minus is the sign that a negative number prints with.
const Minus = "−"

// ToTrueMinus replaces the hyphen in a formatted number.
func ToTrueMinus(number string) string { return strings.Replace(number, "-", Minus, 1) }

// ToHyphenMinus undoes ToTrueMinus, so that a program can read the number.
func ToHyphenMinus(number string) string { return strings.Replace(number, Minus, "-", 1) }

// FormatInteger prints a whole number, with a true minus.
func FormatInteger(n int) string { return ToTrueMinus(strconv.Itoa(n)) }

// GroupThousands puts commas between the thousands of a number such as "-1250.5".
func GroupThousands(number string) string {
	integerPart, _, _ := strings.Cut(number, ".")
	for end := len(integerPart) - 3; end > 0 && number[end-1] != '-'; end -= 3 {
		number = number[:end] + "," + number[end:]
	}
	return number
}

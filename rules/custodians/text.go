package custodians

import (
	"fmt"
	"strings"
)

// formatSigned writes a modifier as the book does: +10 or −10.
func formatSigned[N ~int](n N) string { return toTrueMinus(fmt.Sprintf("%+d", int(n))) }

func toTrueMinus(s string) string { return strings.ReplaceAll(s, "-", "−") }

// formatSeries writes "a, b and c", with the given word for "and".
func formatSeries[S ~string](conjunction string, items []S) string {
	var text, separator string
	for i, item := range items {
		if text != "" && i == len(items)-1 {
			separator = " " + conjunction + " "
		}
		text += separator + string(item)
		separator = ", "
	}
	return text
}

// describeRows lists the rows of a table in running text.
func describeRows[Row any](rows []Row, separator string, text func(Row) string) string {
	var parts []string
	for _, row := range rows {
		parts = append(parts, text(row))
	}
	return strings.Join(parts, separator)
}

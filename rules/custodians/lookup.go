package custodians

import (
	"fmt"
	"strings"
)

// findByName returns the row for which getName gives name. Its error lists the valid names.
func findByName[Row any](kind, name string, rows []Row, getName func(Row) string) (Row, error) {
	var names []string
	for _, row := range rows {
		if getName(row) == name {
			return row, nil
		}
		names = append(names, getName(row))
	}
	var zero Row
	return zero, fmt.Errorf("there is no %s called %q: choose from %s", kind, name, strings.Join(names, ", "))
}

// findFirstOrLast finds the first row that matches, or else the last row.
func findFirstOrLast[Row any](rows []Row, matches func(Row) bool) (row Row) {
	for _, row = range rows {
		if matches(row) {
			break
		}
	}
	return row
}

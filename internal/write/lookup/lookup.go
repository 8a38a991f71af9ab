// Package lookup writes a sheet's tables for the script that the site and the PDF both use to read them.
package lookup

import (
	"encoding/json"
	"slices"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
)

// Sheet is the type of the same name in the theme's lookup.js.
type Sheet struct {
	Fields []Field    `json:"fields"`
	Lists  [][]string `json:"lists"`
	Tables [][]int32  `json:"tables"`
}

// Field is a doc.Field, with indexes of the Sheet's fields, lists and tables.
type Field struct {
	Name       string        `json:"name,omitempty"`
	Kind       doc.FieldKind `json:"kind"`
	List       int           `json:"list"`
	Inputs     []int         `json:"from,omitempty"`
	Table      *int          `json:"table,omitempty"`
	RangeError string        `json:"range,omitempty"`
	Aggregate  *Aggregate    `json:"aggregate,omitempty"`
}

// Aggregate is a doc.Aggregate, with indexes of the Sheet's tables in place of its cells.
type Aggregate struct {
	Kind   doc.AggregateKind `json:"kind"`
	Tables []int             `json:"tables"`
	Offset int               `json:"offset"`
}

// NewSheet returns the lookup tables of fields, which must be in the order of doc.SortFields, and each field's index.
func NewSheet(fields []*doc.Field, bookLocale locale.Locale) (Sheet, map[*doc.Field]int) {
	sheet := Sheet{Tables: [][]int32{}}
	indexes, lists, tables := map[*doc.Field]int{}, map[string]int{}, map[*doc.Lookup]int{}
	for i, field := range fields {
		indexes[field] = i
		key, _ := json.Marshal(field.Values) // Text always marshals.
		if _, known := lists[string(key)]; !known {
			lists[string(key)], sheet.Lists = len(sheet.Lists), append(sheet.Lists, append([]string{}, field.Values...))
		}
		entry := Field{Name: field.Name, Kind: field.Kind, List: lists[string(key)],
			RangeError: formatRangeError(field, bookLocale)}
		if f := field.Formula; f != nil {
			if _, known := tables[f.Lookup]; !known {
				tables[f.Lookup], sheet.Tables = len(sheet.Tables), append(sheet.Tables, f.Lookup.Cells)
			}
			entry.Table = new(tables[f.Lookup])
		}
		if aggregate := field.Aggregate; aggregate != nil {
			entry.Aggregate = &Aggregate{Kind: aggregate.Kind, Offset: aggregate.Offset}
			for _, cells := range aggregate.Cells {
				index := slices.IndexFunc(sheet.Tables, func(table []int32) bool { return slices.Equal(table, cells) })
				if index < 0 {
					index, sheet.Tables = len(sheet.Tables), append(sheet.Tables, cells)
				}
				entry.Aggregate.Tables = append(entry.Aggregate.Tables, index)
			}
		}
		for _, input := range field.Dependencies() {
			entry.Inputs = append(entry.Inputs, indexes[input])
		}
		sheet.Fields = append(sheet.Fields, entry)
	}
	return sheet, indexes
}

// formatRangeError returns the message for a value outside field's range, or "" if field is not a number field.
func formatRangeError(field *doc.Field, bookLocale locale.Locale) string {
	if field.Kind != doc.NumberField {
		return ""
	}
	low, high := field.Values[0], field.Values[len(field.Values)-1]
	first, _ := strconv.Atoi(numeral.ToHyphenMinus(low)) // A number field's values are integers.
	second, _ := strconv.Atoi(numeral.ToHyphenMinus(field.Values[1]))
	if second-first == 1 {
		return bookLocale.Translate("field_range", field.Name, low, high)
	}
	return bookLocale.Translate("field_steps", field.Name, low, high, second-first)
}

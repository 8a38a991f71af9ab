package main

import (
	"fmt"
	"testing"
)

// A choice is listed as its author typed it, and a rule receives it as a number.
func TestNumericChoicesInPDFJS(t *testing.T) {
	_, fields := openPDF(t, buildBook(t, "testdata/form-choice", "pdf"), "rulebook.pdf")
	for _, test := range []struct{ input, label, output, expected string }{
		{"Mod", "+2", "A", "got 2"}, {"Mod", "none", "A", "got none"}, {"Cal", ".45", "B", "got 0.45"},
		{"Cal", "5,56", "B", "got 5,56"}, {"Size", "Large", "E", "got Large"}, {"Ratio", "1.50", "G", "got 1.5"},
		{"Ratio", "007", "G", "got 7"},
	} {
		fields.EvalStrings(fmt.Sprintf(`[%s].map((field) => {
			[...field.options].find((option) => option.text === %q).selected = true;
			field.dispatchEvent(new Event("input", { bubbles: true }));
			return "";
		})`, fields.selectField(test.input), test.label))
		fields.waitForValues(t, map[string]string{test.output: test.expected})
	}
}

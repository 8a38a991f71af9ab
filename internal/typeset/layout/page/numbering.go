package page

import (
	"cmp"
	"maps"
	"slices"

	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// Number is the value of the page counter on one page.
type Number struct {
	Value int
	// Format is the counter style that the page prints it in, or "" for decimal.
	Format string
}

// Numbering has the Number of each page of a document.
type Numbering []Number

// GetLabel returns the printed label of the page at index.
func (n Numbering) GetLabel(index int) string {
	return style.FormatNumber(n[index].Format, n[index].Value)
}

// FormatReference implements fragment.LabelFormatter.
func (n Numbering) FormatReference(reference fragment.PageReference) string {
	if reference.To == nil {
		return reference.ExternalLabel
	}
	number := n[reference.To.Page]
	return style.FormatNumber(cmp.Or(reference.Format, number.Format), number.Value)
}

// FindNumberFormat returns the counter style of counter(page) in the margins of page, or "" if that is decimal.
func FindNumberFormat(page *style.Page) (format string) {
	for _, marginBox := range page.MarginBoxes {
		for _, item := range marginBox.Content {
			if item.Function == "counter" && item.Name == "page" && item.Option != "decimal" {
				format = max(format, item.Option)
			}
		}
	}
	return format
}

// Assignment is a string-set on the page with the index Page.
type Assignment struct {
	fragment.NamedString
	Page int
}

// Variables are the values that counter() and string() have on one page.
type Variables struct {
	number, lastNumber int
	// atStart and atEnd are the named strings before and after the page, and first has its first assignment of each.
	atStart, first, atEnd map[string]string
}

// ComputeVariables returns the Variables of each page. initial has the named strings before any of assignments, and
// lastNumber is the value of counter(pages).
func ComputeVariables(
	numbering Numbering, lastNumber int, initial map[string]string, assignments []Assignment,
) []Variables {
	slices.SortStableFunc(assignments, func(a, b Assignment) int { return a.Page - b.Page })
	pages, current := make([]Variables, len(numbering)), initial
	for index := range pages {
		v := Variables{number: numbering[index].Value, lastNumber: lastNumber, atStart: current}
		for ; len(assignments) > 0 && assignments[0].Page <= index; assignments = assignments[1:] {
			if v.first == nil {
				v.first, current = map[string]string{}, maps.Clone(current)
			}
			a := assignments[0]
			if current[a.Name] = a.Text; v.first[a.Name] == "" {
				v.first[a.Name] = a.Text
			}
		}
		v.atEnd = current
		pages[index] = v
	}
	return pages
}

// Evaluate returns the text of item, a counter() or a string().
func (v Variables) Evaluate(item style.ContentItem) string {
	text, isAssigned := v.first[item.Name]
	switch {
	case item.Function == "counter" && item.Name == "pages":
		return style.FormatNumber(item.Option, v.lastNumber)
	case item.Function == "counter":
		return style.FormatNumber(item.Option, v.number)
	case item.Option == "last":
		return v.atEnd[item.Name]
	case item.Option == "start" || !isAssigned:
		return v.atStart[item.Name]
	case item.Option == "first-except":
		return ""
	}
	return text
}

package html

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/dice"
	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
	"rulebook/internal/write/lookup"
)

// sheetData is PageSheet in the theme's fields.js. It is filled when the page's first field is written.
type sheetData struct {
	lookup.Sheet
	Book         string `json:"book"`
	Document     string `json:"document"`
	Edition      string `json:"edition,omitempty"`
	fieldIndexes map[*doc.Field]int
}

func (b *pageWriter) writeField(field *doc.Field) {
	if b.sheet.fieldIndexes == nil {
		b.sheet.Sheet, b.sheet.fieldIndexes = lookup.NewSheet(b.page.document.Sheet(), b.Locale)
		b.sheet.Document = b.page.document.Name
	}
	class := "field"
	if field.IsCompact() {
		class += " brief"
	}
	attrs := fragment.FormatAttr("class", class) + fragment.FormatAttr("data-field",
		strconv.Itoa(b.sheet.fieldIndexes[field])) + fragment.FormatAttr("aria-label", field.Label)
	if field.Kind != doc.CheckboxField {
		attrs += fmt.Sprintf(` style="--letters: %d; --lines: %d"`, field.CharacterWidth(), max(field.Lines, 1))
	}
	if expression, err := dice.Parse(field.Dice); err == nil {
		attrs += fragment.FormatAttr("data-field-dice", b.dice.add(expression))
	}
	switch field.Kind {
	case doc.ComputedField:
		// The theme announces what changes, with its label.
		b.WriteRaw("<output", attrs, ` aria-live="off" dir="auto"></output>`)
	case doc.ChoiceField:
		b.WriteRaw("<select", attrs, ` autocomplete="off"><option value=""></option>`)
		for _, choice := range field.Values {
			label := markup.Escape(field.ChoiceLabel(choice))
			b.WriteRaw("<option", fragment.FormatAttr("value", choice), ">", label, "</option>")
		}
		b.WriteRaw("</select>")
	case doc.CheckboxField:
		b.WriteRaw(`<input type="checkbox"`, attrs, ` autocomplete="off" />`)
	case doc.NumberField:
		if !strings.HasPrefix(field.Values[0], "−") { // A phone's numeric keypad has no minus sign.
			attrs += ` inputmode="numeric"`
		}
		b.WriteRaw(`<input type="text"`, attrs, ` dir="ltr" autocomplete="off" />`)
	default:
		// Unlike an input, a textarea wraps a long entry.
		b.WriteRaw("<textarea", attrs, ` rows="`, strconv.Itoa(max(field.Lines, 1)), `" autocomplete="off"></textarea>`)
	}
}

// computeFieldWidthPercent returns the percentage of table's width to give its widest field, or 0 if no field fills a
// cell.
func computeFieldWidthPercent(table *doc.Table) int {
	const padding = 2
	columnWidths, maxFieldWidth := make([]int, len(table.Columns)), 0
	for i := 0; table.IsForm() && i < len(table.Body); i++ {
		for _, cell := range table.Body[i].Cells {
			n := utf8.RuneCountInString(doc.Plain(cell.Inlines))
			if field := cell.Field(); field != nil {
				n, maxFieldWidth = field.CharacterWidth(), max(maxFieldWidth, field.CharacterWidth()+padding)
			}
			columnWidths[cell.Column] = max(columnWidths[cell.Column], n+padding)
		}
	}
	total := 1
	for _, n := range columnWidths {
		total += n
	}
	return (100*maxFieldWidth + total - 1) / total
}

func getFieldCellClass(field *doc.Field) string {
	if field.Kind == doc.CheckboxField {
		return "tick"
	}
	class := "filled"
	if field.IsCompact() {
		class += " brief"
	}
	if field.Kind == doc.ComputedField {
		class += " computed"
	}
	return class
}

// writeSheetData writes the whole document's sheet as JSON, because a field may depend on fields of other pages.
func (b *pageWriter) writeSheetData() {
	if b.sheet.fieldIndexes != nil {
		b.WriteRaw(`<script type="application/json" id="rb:sheet">`, string(marshalJSON(b.sheet)), "</script>\n")
	}
}

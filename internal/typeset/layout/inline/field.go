package inline

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
)

// The dimensions of form fields, in ems.
const (
	checkboxSize, checkboxDescent = 0.85, 0.1
	fieldRuleDescent              = 0.2
	characterWidth, fieldPadding  = 0.5, 1.2
)

// computeFieldWidth returns the width of field in ems.
func computeFieldWidth(field *doc.Field) float64 {
	if field.Kind == doc.CheckboxField {
		return checkboxSize
	}
	return float64(field.CharacterWidth())*characterWidth + fieldPadding
}

// addField reserves the space for field within a line.
func (l *Layouter) addField(field *doc.Field, current spanStyle) {
	current.field = field
	l.addPadding(computeFieldWidth(field)*current.size, current)
}

// drawField draws the checkbox or the writing lines of the field of s, in area and at baseline.
func (b *lineBuilder) drawField(s *span, area frame.Box, baseline float64) (items []frame.Item) {
	element := b.layouter.getElement(b.element, s.field, frame.RoleForm)
	field := frame.Field{Box: area, Field: s.field, Size: s.size, Element: element}
	if s.field.Kind == doc.CheckboxField {
		field.Y, field.Height = baseline+checkboxDescent*s.size-area.Width, area.Width
		return []frame.Item{frame.Rect{Box: field.Box, Style: frame.NewStroke(s.color, hairline*s.size)}, field}
	}
	for i := range max(1, s.field.Lines) {
		items = append(items, s.drawRule(area, baseline+fieldRuleDescent*s.size+float64(i)*b.style.LineHeight()))
	}
	return append(items, field)
}

// FieldItem is the formatting context of a field that is a flex or grid item. The field fills the content box.
type FieldItem struct {
	Layouter *Layouter
	Field    *doc.Field
}

// Measure implements box.FormattingContext.
func (item FieldItem) Measure(b *box.Box, _ box.Constraints) box.IntrinsicWidths {
	return box.IntrinsicWidths{Max: computeFieldWidth(item.Field) * b.Style.Size}
}

// Layout implements box.FormattingContext. The last writing line is the box's bottom border.
func (item FieldItem) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	s, lineCount := b.Style, float64(max(1, item.Field.Lines))
	area := frame.Box{X: c.X, Width: c.Width, Height: max(c.Height, lineCount*s.LineHeight())}
	result := &fragment.Fragment{Height: area.Height, Baseline: (area.Height/lineCount-s.LineHeight())/2 + s.Baseline()}
	for line := 1.0; line < lineCount; line++ {
		rule := frame.Box{X: c.X, Y: line * area.Height / lineCount, Width: c.Width, Height: hairline * s.Size}
		result.Items = append(result.Items, frame.Rect{Box: rule, Style: frame.NewFill(s.Color)})
	}
	element := item.Layouter.getElement(b.Element, item.Field, frame.RoleForm)
	result.Items = append(result.Items, frame.Field{Box: area, Field: item.Field, Size: s.Size, Element: element})
	return []*fragment.Fragment{result}
}

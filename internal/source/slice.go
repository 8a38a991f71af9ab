package source

import "strings"

// GetSpanText returns the Markdown of the ith span.
func (e *Expanded) GetSpanText(i int) string {
	if i+1 < len(e.Spans) {
		return e.Markdown[e.Spans[i].Start:e.Spans[i+1].Start]
	}
	return e.Markdown[e.Spans[i].Start:]
}

// Slice returns the spans from one index up to another, without the empty lines
// before them, so that front matter may come first.
func (e *Expanded) Slice(from, to int) *Expanded {
	var text strings.Builder
	var spans []Span
	start := 0
	for i := from; i < to; i++ {
		span, part := e.Spans[i], e.GetSpanText(i)
		if text.Len() == 0 {
			blank := len(part) - len(strings.TrimLeft(part, " \t\n"))
			if blank == len(part) {
				continue
			}
			blank = strings.LastIndexByte(part[:blank], '\n') + 1
			start = span.Start + blank
			if part = part[blank:]; !span.Printed {
				span.Offset += blank
			}
		}
		span.Start = text.Len()
		spans = append(spans, span)
		text.WriteString(part)
	}
	if spans == nil {
		spans = []Span{{File: e.Spans[0].File}}
	}
	slice := &Expanded{Markdown: text.String(), Spans: spans}
	end := len(e.Markdown)
	if to < len(e.Spans) {
		end = e.Spans[to].Start
	} else { // The calls belong to the last slice.
		slice.Uses = e.Uses
	}
	slice.Uses.Marks = nil
	for _, mark := range e.Uses.Marks {
		if mark.Offset <= end && (from == 0 || mark.Offset > e.Spans[from-1].Start) {
			mark.Offset = min(max(mark.Offset-start, 0), text.Len())
			slice.Uses.Marks = append(slice.Uses.Marks, mark)
		}
	}
	return slice
}

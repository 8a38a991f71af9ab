package source

import "strings"

// Splice makes Markdown from runs of other Markdown, keeping every byte's origin.
type Splice struct {
	text  strings.Builder
	spans []Span
}

// Copy adds e.Markdown[from:to].
func (s *Splice) Copy(e *Expanded, from, to int) {
	if from >= to {
		return
	}
	for _, span := range e.Spans[e.FindSpanIndex(from) : e.FindSpanIndex(to-1)+1] {
		skipped := max(from-span.Start, 0)
		if !span.Printed {
			span.Offset += skipped
		}
		span.Start += skipped - from + s.text.Len()
		s.spans = append(s.spans, span)
	}
	s.text.WriteString(e.Markdown[from:to])
}

// Insert appends text, attributed to the source position at offset in e.
func (s *Splice) Insert(text string, e *Expanded, offset int) {
	if text == "" {
		return
	}
	span := e.Spans[e.FindSpanIndex(offset)]
	if !span.Printed {
		span.Offset += offset - span.Start
	}
	s.spans = append(s.spans, Span{Start: s.text.Len(), File: span.File, Offset: span.Offset, Printed: true})
	s.text.WriteString(text)
}

// Expanded returns what has been added. It has no spans if that is nothing.
func (s *Splice) Expanded() *Expanded { return &Expanded{Markdown: s.text.String(), Spans: s.spans} }

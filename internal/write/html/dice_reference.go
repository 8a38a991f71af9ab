package html

import (
	"rulebook/internal/doc"
	"rulebook/internal/verify/rolltable"
	"rulebook/internal/write/fragment"
)

// maxUnwrappedDiceLength is the length in bytes above which dice notation may wrap, since it could overflow a phone.
const maxUnwrappedDiceLength = 16

// textRun is a sequence of adjacent texts that contains dice notation. One reference may span several texts, as in "{{
// fallDice 9 }}d6".
type textRun struct {
	texts      []*doc.Text
	references []rolltable.DiceReference
}

// collectReferences finds the dice notation in inlines, except inside links and code.
func (l *diceList) collectReferences(inlines []doc.Inline) {
	start := 0
	for i, inline := range inlines {
		switch n := inline.(type) {
		case *doc.Text:
			continue
		case *doc.Styled:
			l.collectReferences(n.Inlines)
		case *doc.Span:
			l.collectReferences(n.Inlines)
		case *doc.Term:
			l.collectReferences(n.Inlines)
		}
		l.collectRun(inlines[start:i])
		start = i + 1
	}
	l.collectRun(inlines[start:])
}

func (l *diceList) collectRun(texts []doc.Inline) {
	references := rolltable.FindDice(doc.Plain(texts))
	if len(references) == 0 {
		return
	}
	run := &textRun{references: references}
	for _, inline := range texts {
		text := inline.(*doc.Text)
		run.texts = append(run.texts, text)
		l.runs[text] = run
	}
}

// writeDiceRun reports whether text belongs to a textRun, and writes the entire run if text is its first element.
func (b *pageWriter) writeDiceRun(text *doc.Text) bool {
	run := b.dice.runs[text]
	if run == nil {
		return false
	}
	if text == run.texts[0] {
		w := runWriter{pageWriter: b, references: run.filterNestableReferences()}
		for _, t := range run.texts {
			w.write(t)
		}
	}
	return true
}

// filterNestableReferences omits each reference that has only one end inside a figure, because their spans would
// overlap.
func (r *textRun) filterNestableReferences() []rolltable.DiceReference {
	var filtered []rolltable.DiceReference
	next, start := 0, 0
	// findEnclosingFigure returns the figure that strictly contains offset, or nil, with its start and end offsets.
	findEnclosingFigure := func(offset int) (*doc.Text, int, int) {
		for next < len(r.texts)-1 && start+len(r.texts[next].Value) <= offset {
			start += len(r.texts[next].Value)
			next++
		}
		text := r.texts[next]
		if end := start + len(text.Value); isComputed(text) && start < offset && offset < end {
			return text, start, end
		}
		return nil, 0, 0
	}
	for _, m := range r.references {
		first, _, firstEnd := findEnclosingFigure(m.Start)
		last, lastStart, _ := findEnclosingFigure(m.End)
		if (first == nil || m.End <= firstEnd) && (last == nil || m.Start >= lastStart) {
			filtered = append(filtered, m)
		}
	}
	return filtered
}

// runWriter writes a run's texts, with a span around each dice reference.
type runWriter struct {
	*pageWriter
	references []rolltable.DiceReference
	offset     int
	open       bool
}

func (w *runWriter) write(text *doc.Text) {
	end := w.offset + len(text.Value)
	if w.isAtReferenceStart() && w.references[0].End >= end {
		w.openReference()
	}
	if !w.open || !isComputed(text) {
		w.writeFigure(text, func() { w.writeSplitText(text.Value) })
		return
	}
	w.writeText(text)
	if w.offset = end; w.references[0].End == end {
		w.closeReference()
	}
}

// writeSplitText writes text, opening and closing a span at each reference's boundaries.
func (w *runWriter) writeSplitText(text string) {
	for text != "" {
		if w.isAtReferenceStart() {
			w.openReference()
		}
		n := len(text)
		if w.open {
			n = min(n, w.references[0].End-w.offset)
		} else if len(w.references) > 0 {
			n = min(n, w.references[0].Start-w.offset)
		}
		w.WriteText(text[:n])
		if text, w.offset = text[n:], w.offset+n; w.open && w.references[0].End == w.offset {
			w.closeReference()
		}
	}
}

func (w *runWriter) isAtReferenceStart() bool {
	return !w.open && len(w.references) > 0 && w.references[0].Start == w.offset
}

func (w *runWriter) openReference() {
	reference, class := w.references[0], "dice"
	if reference.End-reference.Start > maxUnwrappedDiceLength {
		class += " long"
	}
	w.WriteRaw(`<span class="`, class, `"`, fragment.FormatAttr("data-dice", w.dice.add(reference.Dice)), ">")
	w.open = true
}

func (w *runWriter) closeReference() {
	w.WriteRaw("</span>")
	w.open, w.references = false, w.references[1:]
}

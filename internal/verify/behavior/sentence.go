package behavior

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/tabulate"
)

// A wordLocation is a Text, the run that contains it, and the offset of its first word in that run's plain text.
type wordLocation struct {
	text    *doc.Text
	run     []doc.Inline
	offset  int
	heading *doc.Heading
}

// AttachExplanations gives each sentence that has an explains mark its rule's table.
func AttachExplanations(chapter *doc.Chapter, expanded *source.Expanded) (diagnostics diag.List) {
	if len(expanded.Uses.Marks) == 0 {
		return nil
	}
	locations := listWordLocations(chapter)
	ids := buildIDIndex(chapter, locations)
	for _, mark := range expanded.Uses.Marks {
		p, found := ids[mark.ID]
		if found {
			mark.Table = new(*mark.Table)
			mark.Table.Pos = p.text.Pos
		} else if mark.ID != "" {
			diagnostics.Add(ids.reportMissingID(mark.ID, mark.Table.Pos))
			continue
		} else if p, found = findMarkedWord(locations, expanded, mark.Offset); !found {
			diagnostics.Errorf(mark.Table.Pos,
				"there is no sentence here; put explains just before the one that gives the rule")
			continue
		}
		if p.text.Explains == nil {
			p.text.Explains = p.newExplanation()
		}
		p.text.Explains.Tables = append(p.text.Explains.Tables, mark.Table)
	}
	return diagnostics
}

func listWordLocations(chapter *doc.Chapter) (locations []wordLocation) {
	var heading *doc.Heading
	for block := range chapter.AllBlocks() {
		if h, ok := block.(*doc.Heading); ok {
			heading = h
		}
		for _, run := range doc.TextRuns(block) {
			offset := 0
			for inline := range doc.Inlines(run) {
				switch n := inline.(type) {
				case *doc.LineBreak:
					offset++
				case *doc.Text:
					if first := strings.IndexFunc(n.Value, isWordPart); first >= 0 {
						locations = append(locations, wordLocation{n, run, offset + first, heading})
					}
					offset += len(n.Value)
				}
			}
		}
	}
	return locations
}

func (p wordLocation) newExplanation() *doc.Explanation {
	text := p.getPublicText()
	before, after := doc.SentenceAround(text, p.offset, p.offset)
	start := p.offset - len(before)
	end := start + len(before) + len(after)
	var wording strings.Builder
	offset := 0
	for inline := range doc.Inlines(p.run) {
		switch n := inline.(type) {
		case *doc.LineBreak:
			offset++
		case *doc.Text:
			if n.Figure.IsNumber() && n.Figure.Origin == doc.Computed && start <= offset && offset < end {
				wording.WriteString(text[start:offset] + "#")
				start = min(offset+len(n.Value), end)
			}
			offset += len(n.Value)
		}
	}
	wording.WriteString(text[start:end])
	return &doc.Explanation{
		Pos: p.text.Pos, Heading: p.heading,
		Sentence: getSentenceAt(text, p.offset),
		Wording:  tabulate.ToSingleLine(strings.Join(strings.Fields(wording.String()), " ")),
	}
}

// getPublicText returns the run's text with spaces in place of secrets, because the players' edition quotes sentences
// too.
func (p wordLocation) getPublicText() string {
	text, offset := []byte(doc.Plain(p.run)), 0
	for inline := range doc.Inlines(p.run) {
		switch n := inline.(type) {
		case *doc.LineBreak:
			offset++
		case *doc.Text:
			offset += len(n.Value)
		case *doc.Span:
			length := len(doc.Plain(n.Inlines))
			if n.Has(doc.ClassSecret) && (p.offset < offset || p.offset >= offset+length) {
				copy(text[offset:], strings.Repeat(" ", length))
			}
		}
	}
	return string(text)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// findMarkedWord returns the first word after the mark at offset or, if the mark ends a paragraph or a cell, the last
// word before it.
func findMarkedWord(locations []wordLocation, expanded *source.Expanded, offset int) (wordLocation, bool) {
	before, after := expanded.Markdown[:offset], strings.TrimLeft(expanded.Markdown[offset:], " ")
	isAtEnd := strings.ContainsFunc(before[strings.LastIndexAny(before, "\n|")+1:], isWordPart) &&
		(after == "" || after[0] == '\n' || after[0] == '|')
	wordOffset := offset + strings.IndexFunc(expanded.Markdown[offset:], isWordPart)
	if isAtEnd {
		wordOffset = strings.LastIndexFunc(before, isWordPart)
	} else if wordOffset < offset {
		return wordLocation{}, false
	}
	wordPos, bestIndex := expanded.Pos(wordOffset), -1
	comparePos := func(a, b diag.Pos) int { return slices.Compare([]int32{a.Line, a.Col}, []int32{b.Line, b.Col}) }
	for i, p := range locations {
		// The word may be part of an HTML tag, so take the nearest Text at or after it.
		last := p.text.Pos.Right(utf8.RuneCountInString(p.text.Value) - 1)
		if p.text.Figure.IsPrinted() {
			last = p.text.Pos
		}
		switch pos := p.text.Pos; {
		case pos.File != wordPos.File:
		case isAtEnd && comparePos(pos, wordPos) <= 0 &&
			(bestIndex < 0 || comparePos(pos, locations[bestIndex].text.Pos) > 0):
			bestIndex = i
		case !isAtEnd && comparePos(last, wordPos) >= 0 &&
			(bestIndex < 0 || comparePos(pos, locations[bestIndex].text.Pos) < 0):
			bestIndex = i
		}
	}
	if bestIndex < 0 {
		return wordLocation{}, false
	}
	// A range or a template emits one source position several times, so skip the earlier repetitions.
	span := expanded.FindSpanIndex(wordOffset)
	for _, earlier := range expanded.Spans[:span] {
		if earlier.File == expanded.Spans[span].File && earlier.Offset == expanded.Spans[span].Offset {
			bestIndex += 1 + slices.IndexFunc(locations[bestIndex+1:], func(p wordLocation) bool {
				return p.text.Pos == locations[bestIndex].text.Pos
			})
		}
	}
	p := locations[bestIndex]
	if isAtEnd {
		p.offset += strings.LastIndexFunc(p.text.Value, isWordPart) - strings.IndexFunc(p.text.Value, isWordPart)
	}
	return p, true
}

func getSentenceAt(text string, offset int) string {
	before, after := doc.SentenceAround(text, offset, offset)
	return strings.Join(strings.Fields(before+after), " ")
}

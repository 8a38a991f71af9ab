package markdown

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
)

func isVisible(inline doc.Inline) bool {
	switch n := inline.(type) {
	case *doc.LineBreak:
		return false
	case *doc.Text:
		return strings.TrimLeft(n.Value, " ") != ""
	}
	return true
}

// containsInline reports whether one of inlines or of their descendants satisfies matches.
func containsInline(inlines []doc.Inline, matches func(doc.Inline) bool) bool {
	for inline := range doc.Inlines(inlines) {
		if matches(inline) {
			return true
		}
	}
	return false
}

// appendStyled appends content in format. Blank content, such as that of a dropped tag, gets no format.
func appendStyled(inlines []doc.Inline, format doc.Format, content []doc.Inline) []doc.Inline {
	if !slices.ContainsFunc(content, isVisible) {
		return append(inlines, content...)
	}
	return append(inlines, &doc.Styled{Format: format, Inlines: content})
}

// newSpan applies attrs to inlines. The classes that pandoc writes for Word's formats become those formats.
func newSpan(attrs doc.Attrs, inlines []doc.Inline) []doc.Inline {
	if attrs.RemoveClass("underline", "ul") {
		inlines = appendStyled(nil, doc.Underline, inlines)
	}
	if attrs.RemoveClass("mark") {
		inlines = appendStyled(nil, doc.Strong, inlines)
	}
	if !needsNode(attrs) || !slices.ContainsFunc(inlines, isVisible) {
		return inlines
	}
	return []doc.Inline{&doc.Span{Attrs: attrs, Inlines: inlines}}
}

// unwrapBold returns the content of inlines if they are one bold run, or else nil.
func unwrapBold(inlines []doc.Inline) []doc.Inline {
	if len(inlines) == 1 {
		if styled, ok := inlines[0].(*doc.Styled); ok && styled.Format == doc.Strong {
			return styled.Inlines
		}
	}
	return nil
}

// unwrapLinks replaces the links in inlines with their content, as links cannot nest.
func unwrapLinks(inlines []doc.Inline) (unwrapped []doc.Inline) {
	for _, inline := range inlines {
		switch n := inline.(type) {
		case *doc.Link:
			unwrapped = append(unwrapped, inheritSecret(n, n.Inlines)...)
			continue
		case *doc.Styled, *doc.Span, *doc.Term:
			*doc.InlineSlot(n) = unwrapLinks(doc.ChildInlines(n))
		}
		unwrapped = append(unwrapped, inline)
	}
	return unwrapped
}

// extractAltText returns only the text of inlines, and the spans that make parts of it secret.
func extractAltText(inlines []doc.Inline) (altText []doc.Inline) {
	for _, inline := range inlines {
		switch n := inline.(type) {
		case *doc.Text:
			altText = append(altText, n)
		case *doc.LineBreak:
			altText = append(altText, &doc.LineBreak{})
		default:
			altText = append(altText, inheritSecret(n, extractAltText(doc.ChildInlines(n)))...)
		}
	}
	return altText
}

// trimInlines removes the spaces and line breaks at both ends of inlines.
func trimInlines(inlines []doc.Inline) []doc.Inline { return trimStart(trimEnd(inlines)) }

func trimStart(inlines []doc.Inline) []doc.Inline {
	first := slices.IndexFunc(inlines, isVisible)
	if first < 0 {
		return nil
	}
	if text, ok := inlines[first].(*doc.Text); ok && text.Value[0] == ' ' {
		value := strings.TrimLeft(text.Value, " ")
		if !text.Figure.IsPrinted() {
			text.Pos = text.Pos.Right(len(text.Value) - len(value))
		}
		text.Value = value
	}
	return inlines[first:]
}

func trimEnd(inlines []doc.Inline) []doc.Inline {
	for len(inlines) > 0 && !isVisible(inlines[len(inlines)-1]) {
		inlines = inlines[:len(inlines)-1]
	}
	return trimTrailingSpaces(inlines)
}

// trimTrailingSpaces removes the spaces at the end of inlines, but not a line break.
func trimTrailingSpaces(inlines []doc.Inline) []doc.Inline {
	for ; len(inlines) > 0; inlines = inlines[:len(inlines)-1] {
		text, isText := inlines[len(inlines)-1].(*doc.Text)
		if !isText {
			break
		}
		if text.Value = strings.TrimRight(text.Value, " "); text.Value != "" {
			break
		}
	}
	return inlines
}

// appendCollapsing appends more to inlines, leaving no space next to a line break and no soft break next to another.
func appendCollapsing(inlines, more []doc.Inline) []doc.Inline {
	for _, inline := range more {
		var previousBreak *doc.LineBreak
		if len(inlines) > 0 {
			previousBreak, _ = inlines[len(inlines)-1].(*doc.LineBreak)
		}
		switch n := inline.(type) {
		case *doc.LineBreak:
			if previousBreak != nil && (!n.Hard || !previousBreak.Hard) {
				previousBreak.Hard = previousBreak.Hard || n.Hard
				continue
			}
			inlines = trimTrailingSpaces(inlines)
		case *doc.Text:
			if previousBreak != nil && trimStart([]doc.Inline{n}) == nil {
				continue
			}
		}
		inlines = append(inlines, inline)
	}
	return inlines
}

// appendLine appends line to inlines, after a hard line break.
func appendLine(inlines, line []doc.Inline) []doc.Inline {
	if len(line) == 0 {
		return inlines
	}
	if inlines = trimEnd(inlines); len(inlines) > 0 {
		inlines = append(inlines, &doc.LineBreak{Hard: true})
	}
	return append(inlines, line...)
}

// flattenBlocks returns the text of blocks as inlines, with a line for each run of text.
func flattenBlocks(blocks []doc.Block) (inlines []doc.Inline) {
	secretEnd := 0 // This is the index after the section of the last secret heading.
	for i, block := range blocks {
		line := inheritSecret(block, flattenBlock(block))
		if i < secretEnd {
			line = newSpan(doc.NewClassAttrs(doc.ClassSecret), line)
		} else if secret.StartsSection(block) {
			secretEnd = secret.FindSectionEnd(blocks, i)
		}
		inlines = appendLine(inlines, line)
	}
	return inlines
}

func flattenBlock(block doc.Block) (inlines []doc.Inline) {
	switch b := block.(type) {
	case *doc.List:
		for i, item := range b.Items {
			inlines = appendLine(inlines, prependListMarker(b, i, flattenBlocks(item.Blocks)))
		}
		return inlines
	case *doc.CodeBlock:
		for _, line := range splitCodeLines(b) {
			inlines = appendLine(inlines, []doc.Inline{line})
		}
		return inlines
	case *doc.Definitions:
		for _, item := range b.Items {
			for _, line := range append(item.Terms, flattenBlocks(item.Blocks)) {
				inlines = appendLine(inlines, line)
			}
		}
		return inlines
	case *doc.Plot:
		return flattenBlock(b.Table)
	}
	for _, textRun := range doc.TextRuns(block) {
		inlines = appendLine(inlines, textRun)
	}
	for _, slot := range doc.BlockSlots(block) {
		inlines = appendLine(inlines, flattenBlocks(*slot))
	}
	return inlines
}

// prependListMarker puts the bullet or number of the item of list with the given index before its content.
func prependListMarker(list *doc.List, index int, content []doc.Inline) []doc.Inline {
	marker := &doc.Text{Value: "• "}
	if list.Ordered {
		marker.Value, marker.Figure = list.Label(index)+". ", &doc.Figure{Origin: doc.Literal}
	}
	for inline := range doc.Inlines(content) {
		if first, ok := inline.(*doc.Text); ok {
			marker.Pos = first.Pos
			return append([]doc.Inline{marker}, content...)
		}
	}
	return content
}

func splitCodeLines(block *doc.CodeBlock) (lines []*doc.Code) {
	line := &doc.Code{}
	for _, part := range block.Parts {
		for piece := range strings.Lines(part.Value) {
			value, endsLine := strings.CutSuffix(piece, "\n")
			if value != "" {
				line.Parts = append(line.Parts, &doc.Text{Value: value, Pos: part.Pos, Figure: part.Figure})
			}
			if endsLine && len(line.Parts) > 0 {
				lines, line = append(lines, line), &doc.Code{}
			}
		}
	}
	return lines
}

package syntax

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"rulebook/internal/doc"
)

// letterMarker is the marker of an item in a lettered list.
type letterMarker struct {
	start, stop, number int
	numbering           doc.Numbering
}

// numberLetterMarkers overwrites the markers a, b, c and i, ii, iii after offset with digits, which are all that
// goldmark's list parser accepts. It requires two in sequence, as a sentence may start with "A. Smith".
func numberLetterMarkers(s *state, offset int) {
	s.letterMarkers = map[int]letterMarker{}
	lastByIndent, isAfterBlank := map[int]letterMarker{}, false
	for line := range strings.Lines(s.Markdown[offset:]) {
		indent := countLeading(line, " \t>")
		start, label := offset+indent, readLetterLabel(line[indent:])
		if offset += len(line); strings.TrimSuffix(line[indent:], "\n") == "" {
			isAfterBlank = true
			continue
		}
		if len(lastByIndent) > 0 {
			maps.DeleteFunc(lastByIndent, func(listIndent int, _ letterMarker) bool {
				return listIndent > indent && (isAfterBlank || label != "") ||
					listIndent == indent && isAfterBlank && label == ""
			})
		}
		if isAfterBlank = false; label == "" {
			continue
		}
		if last, ok := lastByIndent[indent]; ok && last.numbering.Label(last.number+1) == label {
			lastByIndent[indent] = letterMarker{start, start + len(label), last.number + 1, last.numbering}
			for _, marker := range []letterMarker{last, lastByIndent[indent]} {
				copy(s.buffer[marker.start:], strings.Repeat("0", marker.stop-marker.start-1)+"1")
				s.letterMarkers[marker.start] = marker
			}
		} else if slices.Contains([]string{"a", "A", "i", "I"}, label) {
			lastByIndent[indent] = letterMarker{start, start + 1, 1, doc.Numbering(label)}
		} else {
			delete(lastByIndent, indent)
		}
	}
}

// readLetterLabel returns the letter or Roman numeral that starts line as a list marker, or "".
func readLetterLabel(line string) string {
	if line == "" || !unicode.IsLetter(rune(line[0])) {
		return ""
	}
	length := 1 + countLeading(line[1:], "ivxIVX")
	if rest := line[length:]; countLeading(rest, ".)") == 1 && countLeading(rest[1:], " \t") > 0 {
		return line[:length]
	}
	return ""
}

// NumberList sets the numbers of list, which is ordered, from the markers of node's items.
func (t *Tree) NumberList(in *Input, node *ast.List, list *doc.List) {
	var numbers []int
	isPrinted := false
	for item := range node.Children() {
		digits, _ := CutWhile(in.Markdown[item.Pos():], unicode.IsDigit)
		number, _ := strconv.Atoi(digits) // Only a letter marker is not a number.
		if marker, ok := t.letterMarkers[item.Pos()]; ok {
			number, list.Numbering = marker.number, marker.numbering
		}
		numbers, isPrinted = append(numbers, number), isPrinted || readPrintedNumber(in, item.Pos()) != ""
	}
	// In Markdown 1, 1, 1 means 1, 2, 3.
	if isPrinted || slices.Max(numbers) > 1 || slices.Min(numbers) != slices.Max(numbers) {
		SetNumbers(list, numbers)
	}
}

// SetNumbers sets list.Start, and list.Numbers unless numbers are consecutive.
func SetNumbers(list *doc.List, numbers []int) {
	list.Start = numbers[0]
	for i, number := range numbers {
		if number != list.Start+i {
			list.Numbers = numbers
		}
	}
}

// parseTask parses a list item's checkbox. It requires a space after the checkbox, so that [x](url) stays a link.
func parseTask(c *cursor) ast.Node {
	item := c.parent.Parent()
	if item.Kind() != ast.KindListItem || item.FirstChild() != c.parent || c.offset != c.parent.Pos() {
		return nil
	}
	switch strings.TrimRight(c.rest[:min(len(c.rest), len("[x] "))], " \t") {
	case "[ ]":
		c.Tasks[item] = doc.TaskOpen
	case "[x]", "[X]":
		c.Tasks[item] = doc.TaskDone
	default:
		return nil
	}
	return c.consume(len("[x]"), parser.Nil)
}

// isBlankToFill reports whether the underscores in "1. ______" are the item's text and not a thematic break.
func isBlankToFill(c *cursor) bool {
	return c.parent.Kind() == ast.KindListItem && !c.parent.HasChildren() && strings.HasPrefix(c.rest, "_")
}

// readPrintedNumber returns the digits at offset if they are the rest of a value that a template printed, or "".
func readPrintedNumber(in *Input, offset int) string {
	if i := in.FindSpanIndex(offset); in.Spans[i].Printed && offset < in.GetSpanEnd(i) {
		if digits := in.Markdown[offset:in.GetSpanEnd(i)]; strings.Trim(digits, "0123456789") == "" {
			return digits
		}
	}
	return ""
}

// isPrintedNumberInSentence reports whether a line such as "{{ hp }}. Then" is prose and not a list item. A list that
// a template numbers from 1 is still a list.
func isPrintedNumberInSentence(c *cursor) bool {
	number := readPrintedNumber(c.Input, c.offset)
	if number == "" || c.parent.Kind() == ast.KindList {
		return false
	}
	continuesParagraph := c.interruptsParagraph() && c.context.LastOpenedBlock().Node.Parent() == c.parent
	return continuesParagraph && c.parent.Kind() != ast.KindListItem || strings.TrimLeft(number, "0") != "1"
}

// maskPrintedSpaces prevents the leading spaces of a printed value from starting a code block, and its trailing
// spaces from making a hard line break.
func maskPrintedSpaces(s *state) {
	for i, span := range s.Spans {
		value := s.Markdown[span.Start:s.GetSpanEnd(i)]
		if !span.Printed || strings.TrimSpace(value) == "" || strings.Contains(value, "\n") {
			continue
		}
		if strings.HasPrefix(value, "    ") && (span.Start == 0 || s.Markdown[span.Start-1] == '\n') {
			s.buffer[span.Start] = 'x'
		}
		if strings.HasSuffix(value, "  ") {
			s.buffer[span.Start+len(value)-1] = '\t'
		}
	}
}

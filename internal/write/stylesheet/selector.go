package stylesheet

import (
	"slices"
	"strings"

	"rulebook/internal/project/css"
)

// A selector is a list of compound selectors. Each >, + or ~ between them is a separate element.
type selector []string

func splitCompounds(values css.Values) (s selector) {
	start := 0
	for i, v := range values {
		if i+1 == len(values) || values[i+1].SpaceBefore || isCombinator(v.Text) && v.Kind == css.Delimiter ||
			isCombinator(values[i+1:i+2].String()) {
			s, start = append(s, values[start:i+1].String()), i+1
		}
	}
	return s
}

func isCombinator(part string) bool { return part == ">" || part == "+" || part == "~" }

func (s selector) String() string { return strings.Join(s, " ") }

// getPart returns s[i], or "" if i is out of range.
func (s selector) getPart(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i]
}

// adaptToTableWrapper makes child and sibling combinators match a table, although it is inside a scrolling element that
// the selector wrapper matches.
func (s selector) adaptToTableWrapper(wrapper string) selector {
	s = slices.Clone(s)
	for i, part := range s {
		if tag := css.ParseValues(part); len(tag) == 0 || tag[0].Keyword() != "table" {
			continue
		}
		switch next := s.getPart(i + 1); {
		case (next == "+" || next == "~") && part == "table":
			s[i] = wrapper
		case next == "+" || next == "~":
			s[i] = wrapper + ":has(" + part + ")"
		case isCombinator(s.getPart(i - 1)):
			s[i] = wrapper + " " + part
		}
	}
	return s
}

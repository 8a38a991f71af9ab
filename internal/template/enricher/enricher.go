// Package enricher replaces Foundry VTT's text enrichers, such as @UUID[…]{label} and [[/r 1d6]], with plain text and
// links.
package enricher

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"rulebook/internal/source/lazy"
	"rulebook/internal/template/rule"
)

// maxLength bounds the search for a closing bracket, in bytes, so that the time stays linear.
const maxLength = 1000

// A Segment is a part of the enriched text.
type Segment struct {
	Text string
	// IsGenerated is set if Text is plain text that replaces an enricher. Otherwise it is copied from the input.
	IsGenerated bool
	// DocumentID, unless it is "", is the Foundry document that Text links to.
	DocumentID string
}

// An enricher is one occurrence in the text.
type enricher struct {
	// name is lowercase and has no sigil, as in "uuid" or "r". It is "" for a bare inline roll.
	name, body, label string
	// source is the complete text of the enricher.
	source string
}

var (
	openerPattern = lazy.Regexp(`\B(?:@|&(?:amp;)?)([A-Za-z][\w.]*)\[|\[\[`)
	// commandPattern matches the start of [[/save …]] and [[lookup @name]].
	commandPattern = lazy.Regexp(`(?s)^/([A-Za-z][\w-]*)\s*(.*)|^([a-z]+)\s+(.*)`)
	// formulaPattern tells an inline roll from a wikilink: it has dice or a variable, or is only arithmetic.
	formulaPattern = lazy.Regexp(`^[^A-Za-z]*(?:[a-z]+\([^A-Za-z]*)*(?:[dD](?:[\d%(]|[fF]\b)|@\w)|` +
		`^[\d\s.()]+[-+*/][-+*/\d\s.()]+$`)
)

// MayContain reports whether text may have an enricher. It is much faster than Enrich.
func MayContain(text string) bool {
	return strings.Contains(text, "[") && (strings.Contains(text, "[[") || strings.ContainsAny(text, "@&"))
}

// Enrich splits text at its enrichers, and replaces each. documents, which may be nil, names the targets of links
// without a label. There is a warning for each enricher whose replacement may have lost information.
func Enrich(text string, documents rule.DocumentIndex) (segments []Segment, warnings []string) {
	copied, isHTML := 0, strings.Contains(text, "</")
	for offset := 0; ; {
		match := openerPattern().FindStringSubmatchIndex(text[offset:])
		if match == nil {
			return append(segments, Segment{Text: text[copied:]}), warnings
		}
		start := offset + match[0]
		e, ok := parseEnricher(text[start:], match[1]-match[0], isHTML)
		if !ok {
			offset += match[1]
			continue
		}
		segments = append(segments, Segment{Text: text[copied:start]})
		offset, copied = start+len(e.source), start+len(e.source)
		replacement, problem := e.render(documents)
		if e.label != "" {
			labelSegments, labelWarnings := Enrich(e.label, documents)
			for _, segment := range labelSegments {
				segment.DocumentID = replacement.DocumentID
				segments = append(segments, segment)
			}
			warnings = append(warnings, labelWarnings...)
		} else {
			segments = append(segments, replacement)
		}
		if problem != "" && (e.label == "" || e.name == "embed") {
			outcome := fmt.Sprintf("is printed as %q", cmp.Or(e.label, replacement.Text))
			if e.label == "" && replacement.Text == "" {
				outcome = "is left out"
			}
			warnings = append(warnings, fmt.Sprintf("%.120s %s, so it %s", html.UnescapeString(e.source),
				problem, outcome))
		}
	}
}

// parseEnricher parses the enricher at the start of text, whose opener has openerLength bytes. If isHTML is set, text
// cannot have wikilinks, so any [[name arguments]] is a system's own enricher.
func parseEnricher(text string, openerLength int, isHTML bool) (e enricher, ok bool) {
	isInline := text[0] == '['
	bracket := strings.IndexByte(text, '[')
	end := findClosing(text, bracket, '[', ']')
	if end < 0 || isInline && text[end-1] != ']' {
		return e, false
	}
	e.body = strings.TrimSpace(html.UnescapeString(text[openerLength:end]))
	if isInline {
		e.body = strings.TrimSpace(strings.TrimSuffix(e.body, "]"))
		if command := commandPattern().FindStringSubmatch(e.body); command != nil &&
			(isHTML || command[1] != "" || strings.ContainsAny(command[4], "@=")) {
			e.name, e.body = strings.ToLower(command[1]+command[3]), command[2]+command[4]
		} else if !formulaPattern().MatchString(e.body) {
			return e, false
		}
	} else {
		e.name = strings.ToLower(strings.TrimPrefix(text[1:bracket], "amp;"))
	}
	if end++; strings.HasPrefix(text[end:], "{") {
		if labelEnd := findClosing(text, end, '{', '}'); labelEnd >= 0 {
			e.label, end = text[end+1:labelEnd], labelEnd+1
		}
	}
	e.source = text[:end]
	return e, true
}

// findClosing returns the offset of the bracket that closes the one at the offset start, or -1.
func findClosing(text string, start int, opening, closing byte) int {
	depth := 0
	for i := start; i < min(len(text), start+maxLength); i++ {
		switch text[i] {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

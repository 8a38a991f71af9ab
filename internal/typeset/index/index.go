// Package index collects and sorts a book's index terms, so that every format has the same entries in the same order.
package index

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/doc"
)

// Entry is a term and its locations, in the order in which they were added.
type Entry[Location any] struct {
	Term string
	// Places keeps its name because the templates of users' themes read it.
	Places []Location
	// See lists the terms that the entry refers the reader to.
	See        []string
	Subentries []*Entry[Location]
	sortKey    string
}

// GetSeeKey returns the key of the message that introduces See.
func (e *Entry[Location]) GetSeeKey() string {
	if len(e.Places)+len(e.Subentries) > 0 {
		return "see_also"
	}
	return "see"
}

// Group is the entries under one letter. Initial is "" for digits, symbols and scripts that have no alphabet.
type Group[Location any] struct {
	Initial string
	Entries []*Entry[Location]
}

// Index collects terms, ignoring their case. The zero Index is empty.
type Index[Location any] struct {
	root   Entry[Location]
	byTerm map[entryKey[Location]]*Entry[Location]
}

type entryKey[Location any] struct {
	parent *Entry[Location]
	term   string
}

// Add records that term is at location. "Wounds!bleeding" is a subentry. A term with a See is a cross-reference, and
// its location is not recorded.
func (x *Index[Location]) Add(term *doc.Term, location Location) {
	heading, subheading := splitLevels(term.Entry)
	if heading == "" {
		return
	}
	headingKey, subheadingKey := splitLevels(term.SortKey)
	if subheading != "" && subheadingKey == "" { // A single sort key belongs to the last level.
		headingKey, subheadingKey = "", headingKey
	}
	entry := x.getEntry(&x.root, capitalize(heading), headingKey)
	if subheading != "" {
		entry = x.getEntry(entry, subheading, subheadingKey)
	}
	if see, detail := splitLevels(term.See); see == "" {
		entry.Places = append(entry.Places, location)
	} else if see = strings.TrimSuffix(capitalize(see)+": "+detail, ": "); !slices.Contains(entry.See, see) {
		entry.See = append(entry.See, see)
	}
}

// splitLevels splits text at its first "!" that is directly followed by more text. Any other is punctuation.
func splitLevels(text string) (heading, subheading string) {
	text = strings.TrimSpace(text)
	for i := 1; i+1 < len(text); i++ {
		if next, _ := utf8.DecodeRuneInString(text[i+1:]); text[i] == '!' &&
			(unicode.IsLetter(next) || unicode.IsDigit(next)) {
			return strings.TrimSpace(text[:i]), text[i+1:]
		}
	}
	return text, ""
}

// capitalize capitalizes term, unless it has a digit, as "d100" does.
func capitalize(term string) string {
	first, size := utf8.DecodeRuneInString(term)
	if strings.ContainsFunc(term, unicode.IsDigit) {
		return term
	}
	return string(unicode.ToTitle(first)) + term[size:]
}

// getEntry returns the entry for term within parent, and adds it on first use. The first sortKey that is not "" counts.
func (x *Index[Location]) getEntry(parent *Entry[Location], term, sortKey string) *Entry[Location] {
	key := entryKey[Location]{parent, strings.ToLower(term)}
	if x.byTerm[key] == nil {
		if x.byTerm == nil {
			x.byTerm = map[entryKey[Location]]*Entry[Location]{}
		}
		x.byTerm[key] = &Entry[Location]{Term: term}
		parent.Subentries = append(parent.Subentries, x.byTerm[key])
	}
	entry := x.byTerm[key]
	entry.sortKey = cmp.Or(entry.sortKey, sortKey)
	return entry
}

// SortIntoGroups returns the entries in the alphabetical order of the language lang.
func (x *Index[Location]) SortIntoGroups(lang string) (groups []Group[Location]) {
	collator := collate.New(language.Make(lang), collate.Loose, collate.Numeric)
	compare := func(a, b *Entry[Location]) int {
		return collator.CompareString(cmp.Or(a.sortKey, a.Term), cmp.Or(b.sortKey, b.Term))
	}
	slices.SortStableFunc(x.root.Subentries, compare)
	for _, entry := range x.root.Subentries {
		slices.SortStableFunc(entry.Subentries, compare)
		initial := getInitial(cmp.Or(entry.sortKey, entry.Term), collator)
		if len(groups) == 0 || groups[len(groups)-1].Initial != initial {
			groups = append(groups, Group[Location]{Initial: initial})
		}
		last := &groups[len(groups)-1]
		last.Entries = append(last.Entries, entry)
	}
	return groups
}

// getInitial returns the letter that term is filed under. It has an accent only if collator sorts by that accent.
func getInitial(term string, collator *collate.Collator) string {
	first, _ := utf8.DecodeRuneInString(term)
	if !unicode.In(first, unicode.Latin, unicode.Greek, unicode.Cyrillic) {
		return ""
	}
	letter := string(unicode.ToUpper(first))
	if base, _ := utf8.DecodeRuneInString(norm.NFD.String(letter)); collator.CompareString(string(base), letter) == 0 {
		return string(base)
	}
	return letter
}

package figure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
)

// Kind is the type of a Change.
type Kind string

// The kinds of change. A Moved figure has its published value, but another location or call.
const (
	Changed Kind = "changed"
	Added   Kind = "added"
	Removed Kind = "removed"
	Moved   Kind = "moved"
)

// Change is a difference between two editions. Old is nil for an added figure,
// and New for a removed one.
type Change struct {
	Kind     Kind
	Old, New *Entry
}

// Latest returns New or, for a removed figure, Old.
func (c Change) Latest() *Entry {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

type matchKey struct {
	location    Location
	call, value string
}

// A matcher gives the key under which an old and a new entry are one figure.
// The zero key matches nothing.
type matcher func(*Entry) matchKey

// callInputPattern matches the arguments in a call, which change when an earlier result does. It does not match an
// item's name in square brackets.
var callInputPattern = regexp.MustCompile(` (?:"(?:[^"\\]|\\.)*"|-?\d[\d.]*|true\b|false\b)`)

func maskCallInputs(e *Entry) string { return callInputPattern.ReplaceAllString(e.Call, "_") }

var itemNamePattern = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"]`)

// getItemNames returns the item names in the call of a figure in prose, so that equal values of different items do not
// match.
func getItemNames(e *Entry) string {
	if e.InTable() {
		return ""
	}
	return strings.Join(itemNamePattern.FindAllString(e.Call, -1), "")
}

// matchers run from the strongest evidence to the weakest.
var matchers = []matcher{
	func(e *Entry) matchKey { return matchKey{e.Location, e.Call, e.Value} },
	func(e *Entry) matchKey { return matchKey{e.Location, e.Call, classifyNotation(e.Value)} },
	func(e *Entry) matchKey { return matchKey{e.Location, e.Call, ""} },
	func(e *Entry) matchKey { return matchKey{e.Location, maskCallInputs(e), e.Value} },
	func(e *Entry) matchKey { return matchKey{e.Location, maskCallInputs(e), classifyNotation(e.Value)} },
	func(e *Entry) matchKey { return matchKey{e.Location, maskCallInputs(e), ""} },
	func(e *Entry) matchKey { return matchKey{e.Location, getItemNames(e), e.Value} },
	// In a cell, a number matches a number before it matches the word beside it.
	func(e *Entry) matchKey { return makeCellKey(e, strconv.FormatBool(numeral.ContainsNumber(e.Value))) },
	func(e *Entry) matchKey { return makeCellKey(e, "") },
	// The rest match a figure whose row, column or section was renamed.
	func(e *Entry) matchKey { return matchKey{Location{Section: e.Section, Row: e.Row}, e.Call, e.Value} },
	func(e *Entry) matchKey { return matchKey{Location{Section: e.Section}, e.Call, e.Value} },
	func(e *Entry) matchKey { return matchKey{Location{Section: e.Section}, e.Call, ""} },
	func(e *Entry) matchKey { return matchKey{Location{Row: e.Row, Column: e.Column}, e.Call, e.Value} },
	func(e *Entry) matchKey { return matchKey{Location{}, e.Call, e.Value} },
	func(e *Entry) matchKey { return matchKey{Location{Row: e.Row, Column: e.Column}, e.Call, ""} },
}

func makeCellKey(e *Entry, value string) matchKey {
	if !e.InTable() {
		return matchKey{}
	}
	return matchKey{e.Location, "", value}
}

// matchEntries returns, for each of current, the published entry that is the same figure, or nil.
func matchEntries(published, current []Entry) []*Entry {
	type originKey struct {
		matchKey
		origin doc.Origin
	}
	matches, isMatched := make([]*Entry, len(current)), make([]bool, len(published))
	for _, getKey := range matchers {
		candidates := map[originKey][]int{}
		for i := range published {
			if isMatched[i] {
				continue
			}
			if key := (originKey{getKey(&published[i]), published[i].Origin}); key.matchKey != (matchKey{}) {
				candidates[key] = append(candidates[key], i)
			}
		}
		for i := 0; i < len(current) && len(candidates) > 0; i++ {
			if matches[i] != nil {
				continue
			}
			if key := (originKey{getKey(&current[i]), current[i].Origin}); len(candidates[key]) > 0 {
				index := candidates[key][0]
				matches[i], isMatched[index], candidates[key] = &published[index], true, candidates[key][1:]
			}
		}
	}
	return matches
}

// Compare returns the differences between two editions' figures: those of current in its order, and then the removed.
func Compare(published, current []Entry) (changes []Change) {
	isMatched := make(map[*Entry]bool, len(published))
	for i, old := range matchEntries(published, current) {
		isMatched[old] = true
		switch entry := &current[i]; {
		case old == nil:
			changes = append(changes, Change{Added, nil, entry})
		case old.Value != entry.Value && (entry.Branch() == "" || entry.Branch() != old.Branch()):
			changes = append(changes, Change{Changed, old, entry})
		case old.Location != entry.Location || old.Call != entry.Call:
			changes = append(changes, Change{Moved, old, entry})
		}
	}
	for i := range published {
		if !isMatched[&published[i]] {
			changes = append(changes, Change{Removed, &published[i], nil})
		}
	}
	return changes
}

// callNamePattern matches a quoted string, a field, a variable or, in its group, a rule's name or a data file.
var callNamePattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[.$][\pL\pN_]*|(data\.[\pL\pN_]+|[\pL_][\pL\pN_]*)`)

// ListRules returns the distinct rules among globals, and the data files, that the entry's call names.
func (e *Entry) ListRules(globals map[string]any) (names []string) {
	for _, match := range callNamePattern.FindAllStringSubmatch(e.Call, -1) {
		name, _, _ := strings.Cut(match[1], ".")
		if _, isGlobal := globals[name]; isGlobal && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

package data

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"rulebook/internal/diag"
	"rulebook/internal/template/rule"
)

// record is a rule.Record.
type record struct {
	*keyIndex
	values []any
	// pos is where the record starts in its file, or the zero Pos for a directory.
	pos diag.Pos
	// isRow is set in a table, where a missing field is an error.
	isRow bool
	// blanks holds, in a row, the empty cells of the columns of numbers.
	blanks map[int]*rule.BlankCell
	// unsupportedFiles holds the names of a directory's unreadable workbooks, by normalized stem. It is nil for other
	// records.
	unsupportedFiles map[string]string
}

// keyIndex holds a record's keys. The rows of a table share one.
type keyIndex struct {
	keys  []string
	index map[string]int
	// noInitials holds, for each column of a table that has only the initials of yes and no, the one for no.
	noInitials map[int]string
	// language is that of the book, if it has words for no of its own.
	language string

	normalizedOnce  sync.Once
	normalizedIndex map[string]int
}

// ambiguousIndex marks a normalized key that matches several keys.
const ambiguousIndex = -1

func newKeyIndex() *keyIndex { return &keyIndex{index: map[string]int{}} }

func (n *keyIndex) add(key string) {
	n.index[key] = len(n.keys)
	n.keys = append(n.keys, key)
}

func (n *keyIndex) has(key string) bool {
	_, found := n.index[key]
	return found
}

// find returns the index of key, or else of the one key that differs from it only in case, spaces, hyphens and
// underscores. So a template can write .minSTR for the column "Min STR".
func (n *keyIndex) find(key string) (int, bool) {
	if i, found := n.index[key]; found {
		return i, true
	}
	n.normalizedOnce.Do(func() {
		n.normalizedIndex = make(map[string]int, len(n.keys))
		for i, key := range n.keys {
			normalized := normalizeKey(key)
			if _, isDuplicate := n.normalizedIndex[normalized]; isDuplicate {
				i = ambiguousIndex
			}
			n.normalizedIndex[normalized] = i
		}
	})
	i, found := n.normalizedIndex[normalizeKey(key)]
	return i, found && i != ambiguousIndex
}

// normalizeKey keeps the punctuation of a key with digits, as "1-2" differs from "12" and "-1" from "1".
func normalizeKey(key string) string {
	if strings.ContainsFunc(key, unicode.IsDigit) {
		return strings.ToLower(key)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

func newRecord() *record { return newRecordAt(diag.Pos{}) }

func newRecordAt(pos diag.Pos) *record { return &record{keyIndex: newKeyIndex(), pos: pos} }

// Position implements rule.Positioned.
func (r *record) Position() diag.Pos { return r.pos }

// set adds a field, or replaces its value without changing the key order.
func (r *record) set(key string, value any) {
	if i, found := r.index[key]; found {
		r.values[i] = value
		return
	}
	r.add(key)
	r.values = append(r.values, value)
}

// get returns the value at exactly key. It is for use while the record is being built.
func (r *record) get(key string) any {
	if i, found := r.index[key]; found {
		return r.values[i]
	}
	return nil
}

func (r *record) Keys() []string { return r.keys }

func (r *record) Field(name string) (any, bool, error) {
	i, found := r.find(name)
	if !found && r.isRow {
		hint := cmp.Or(diag.Suggest(name, r.keys), fmt.Sprintf("; its columns are %.200s", strings.Join(r.keys, ", ")))
		return nil, false, fmt.Errorf("the table has no column %q%s", name, hint)
	}
	if !found {
		if file, exists := r.unsupportedFiles[normalizeKey(name)]; exists {
			return nil, false, fmt.Errorf("%s is a workbook in a format that is not read; save it as .xlsx", file)
		}
		return nil, false, nil
	}
	if deferred, ok := r.values[i].(*deferredValue); ok {
		value, err := deferred.resolve()
		return value, true, err
	}
	return r.values[i], true, nil
}

// A deferredValue is a file or a worksheet whose errors are reported only if the book uses it.
type deferredValue struct {
	resolve func() (any, error)
	// readBytes returns the unparsed content of a file. It is nil for a worksheet.
	readBytes func() ([]byte, error)
}

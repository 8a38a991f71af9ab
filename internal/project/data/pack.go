package data

import (
	"bytes"
	"cmp"
	"strings"
	"sync"
	"unicode"

	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// The keys that identify a Foundry document.
const (
	idKey   = "_id"
	nameKey = "name"
)

func getStringField(document any, key string) string {
	r, _ := document.(*record)
	if r == nil {
		return ""
	}
	text, _ := value.Print(r.get(key)) // A missing or composite value has no text.
	return text
}

// DocumentID implements rule.Document.
func (r *record) DocumentID() string {
	if !r.has(nameKey) {
		return ""
	}
	return getStringField(r, idKey)
}

// rootRecord is the top of a book's data. It implements rule.DocumentIndex.
type rootRecord struct {
	*record
	getNames func() documentNames
}

var _ rule.DocumentIndex = rootRecord{}

// documentNames indexes the names of Foundry documents.
type documentNames struct {
	byID map[string]string
	// byLetters is keyed by the lowercase letters of the name.
	byLetters map[string]string
	// files lists the deferred files in which each ID appears. They are parsed only if that ID is looked up.
	files map[string][]*deferredValue
}

func newRootRecord(r *record) rootRecord {
	return rootRecord{r, sync.OnceValue(func() documentNames { return indexDocuments(r) })}
}

// FindDocumentName implements rule.DocumentIndex.
func (r rootRecord) FindDocumentName(id string) string {
	names := r.getNames()
	name := names.byID[id]
	for _, file := range names.files[id] {
		if name == "" {
			content, _ := file.resolve() // An invalid file has no documents.
			name = indexDocuments(content).byID[id]
		}
	}
	return name
}

// FindSpacedName implements rule.DocumentIndex.
func (r rootRecord) FindSpacedName(key string) string {
	return r.getNames().byLetters[keepLetters(key)]
}

func keepLetters(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func indexDocuments(content any) documentNames {
	names := documentNames{map[string]string{}, map[string]string{}, map[string][]*deferredValue{}}
	names.add(content)
	return names
}

// add indexes the documents in content, at any depth.
func (n documentNames) add(content any) {
	children, _ := content.([]any)
	switch content := content.(type) {
	case *record:
		if id := content.DocumentID(); id != "" {
			name := getStringField(content, nameKey)
			n.byID[id] = cmp.Or(n.byID[id], name)
			n.addSpacing(name)
		}
		children = content.values
	case *deferredValue:
		if content.readBytes == nil {
			return
		}
		text, _ := content.readBytes() // An unreadable file has no documents.
		scanValues(text, idKey, func(id string) { n.files[id] = append(n.files[id], content) })
		scanValues(text, nameKey, n.addSpacing)
	}
	for _, child := range children {
		n.add(child)
	}
}

func (n documentNames) addSpacing(name string) {
	key := keepLetters(name)
	isWords := !strings.ContainsFunc(name, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
	if isWords && n.byLetters[key] == "" {
		n.byLetters[key] = name
	}
}

// scanValues calls visit with each short scalar that follows key in JSON or YAML text. It is a prefilter, many times
// faster than parsing, and may also report text that only looks like such a value.
func scanValues(text []byte, key string, visit func(string)) {
	const maxLength = 60
	for {
		_, rest, found := bytes.Cut(text, []byte(key))
		if text = rest; !found {
			return
		}
		if rest, found = bytes.CutPrefix(bytes.TrimPrefix(rest, []byte(`"`)), []byte(":")); found {
			rest = bytes.TrimLeft(rest[:min(len(rest), maxLength)], ` "'`)
			if end := bytes.IndexAny(rest, "\"',}\r\n"); end > 0 {
				visit(string(rest[:end]))
			}
		}
	}
}

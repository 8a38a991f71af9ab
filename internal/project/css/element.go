package css

import (
	"strings"

	"rulebook/internal/doc"
)

// Element holds the data of an HTML or SVG element that selectors can test. It is comparable.
type Element struct {
	Tag, ID string
	// Classes is a space-separated list.
	Classes string
	// attributes holds "\x00name=value" for each attribute other than id and class.
	attributes string
}

// WithAttribute returns a copy of e that has the attribute name="value".
func (e Element) WithAttribute(name, value string) Element {
	e.attributes += "\x00" + strings.ToLower(name) + "=" + strings.ReplaceAll(value, "\x00", "")
	return e
}

// WithAttrs returns a copy of e with the id, classes and attributes that attrs become in HTML.
func (e Element) WithAttrs(attrs *doc.Attrs) Element {
	if attrs.ID != "" {
		e.ID = attrs.ID
	}
	if len(attrs.Classes) > 0 {
		e.Classes = strings.TrimSpace(e.Classes + " " + strings.Join(attrs.Classes, " "))
	}
	for _, setting := range attrs.Settings {
		switch setting.Key {
		case "width", "height":
		case "lang", "dir":
			e = e.WithAttribute(setting.Key, setting.Value)
		default:
			e = e.WithAttribute("data-"+setting.Key, setting.Value)
		}
	}
	return e
}

// PseudoElement returns the element for a pseudo-element of e, such as "::before". It has e's attributes, for attr().
func (e Element) PseudoElement(name string) Element {
	e.Tag = name
	return e
}

// Attribute returns the value of the attribute whose lower-case name is given, and whether e has it.
func (e Element) Attribute(name string) (string, bool) {
	switch name {
	case "id":
		return e.ID, e.ID != ""
	case "class":
		return e.Classes, e.Classes != ""
	}
	_, rest, found := strings.Cut(e.attributes, "\x00"+name+"=")
	value, _, _ := strings.Cut(rest, "\x00")
	return value, found
}

// HasClass reports whether class is one of e.Classes.
func (e Element) HasClass(class string) bool { return containsWord(e.Classes, class) }

func containsWord(list, word string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}

// indexKeys returns every key under which a compound selector that matches e can be indexed.
func (e Element) indexKeys() []string {
	keys := []string{universalKey, strings.ToLower(e.Tag)}
	if e.ID != "" {
		keys = append(keys, "#"+e.ID)
	}
	for class := range strings.FieldsSeq(e.Classes) {
		keys = append(keys, "."+class)
	}
	for attribute := range strings.FieldsFuncSeq(e.attributes, func(r rune) bool { return r == 0 }) {
		keys = append(keys, "["+attribute)
	}
	return keys
}

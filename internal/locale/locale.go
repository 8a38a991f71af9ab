// Package locale holds what depends on a book's language: the message catalog, quotation marks and number separators.
package locale

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Locale is a book's language, with the messages that its author overrides. The zero value is English.
type Locale struct {
	// Lang is a BCP 47 tag.
	Lang      string
	Overrides Catalog
}

// Catalog holds messages by key.
type Catalog map[string]Message

// Message holds a message's forms by plural category. Most have only Other.
type Message map[string]string

// Other is the plural category of a count that has no form of its own.
const Other = "other"

var categories = [...]string{
	plural.Other: Other, plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few",
	plural.Many: "many",
}

//go:embed words/*.toml
var files embed.FS

// catalogs reads each language's file when it is first needed.
var catalogs = func() map[string]func() Catalog {
	byLanguage := map[string]func() Catalog{}
	entries, _ := files.ReadDir("words") // Reading embedded files cannot fail.
	for _, entry := range entries {
		byLanguage[strings.TrimSuffix(entry.Name(), ".toml")] = sync.OnceValue(func() Catalog {
			return readCatalog(entry.Name())
		})
	}
	return byLanguage
}()

// readCatalog ignores errors, because the tests check the embedded files.
func readCatalog(name string) Catalog {
	data, _ := files.ReadFile("words/" + name)
	var values map[string]any
	_ = toml.Unmarshal(data, &values)
	catalog := Catalog{}
	for key, value := range values {
		catalog[key], _ = parseMessage(value)
	}
	return catalog
}

func getEnglishCatalog() Catalog { return catalogs["en"]() }

// Keys returns the keys of the catalog, sorted.
func Keys() []string { return slices.Sorted(maps.Keys(getEnglishCatalog())) }

// Language is the tag's first part: "en" for "en-GB".
func (l Locale) Language() string {
	if l.Lang == "" {
		return "en"
	}
	primary, _, _ := strings.Cut(l.Lang, "-")
	return strings.ToLower(primary)
}

// IsEnglish reports whether the book is in any kind of English.
func (l Locale) IsEnglish() bool { return l.Language() == "en" }

// Message returns the author's override for key, else the language's message, else the English one. It is nil for an
// unknown key.
func (l Locale) Message(key string) Message {
	message, _ := l.find(key)
	return message
}

// MessageLanguage returns the language of the message that Message returns for key.
func (l Locale) MessageLanguage(key string) string {
	_, lang := l.find(key)
	return lang
}

func (l Locale) find(key string) (_ Message, lang string) {
	if override := l.Overrides[key]; override != nil {
		return override, l.Language()
	}
	if catalog := catalogs[l.Language()]; catalog != nil && catalog()[key] != nil {
		return catalog()[key], l.Language()
	}
	return getEnglishCatalog()[key], "en"
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// listPlaceholders returns a message's placeholders, in their order in English.
func listPlaceholders(key string) []string {
	var names []string
	for _, name := range placeholder.FindAllString(getEnglishCatalog()[key][Other], -1) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Translate returns the message for key. The values fill its placeholders, in their order in English, and an int that
// fills {n} selects the plural form.
func (l Locale) Translate(key string, values ...any) string {
	message, lang := l.find(key)
	if message == nil {
		panic("the catalog has no message " + key)
	}
	text := message[Other]
	if len(values) == 0 {
		return text
	}
	var pairs []string
	for i, name := range listPlaceholders(key) {
		pairs = append(pairs, name, fmt.Sprint(values[i]))
		if n, isCount := values[i].(int); isCount && name == "{n}" {
			if form, ok := message[categories[plural.Cardinal.MatchPlural(language.Make(lang), max(n, -n), 0, 0, 0,
				0)]]; ok {
				text = form
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

package html

import (
	"bytes"
	"fmt"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/write/fragment"
)

// siteMessages exposes the locale's message catalog to the theme's templates.
type siteMessages struct {
	locale locale.Locale
	// WordsLang is the language of the messages: English if the book's language has no catalog.
	WordsLang string
}

func newSiteMessages(l locale.Locale) siteMessages {
	if lang := l.MessageLanguage("search"); lang != l.Language() || l.Lang == "" {
		return siteMessages{l, lang}
	}
	return siteMessages{l, l.Lang}
}

// Say returns the message for key, which must have no placeholders.
func (w siteMessages) Say(key string) (string, error) {
	if w.locale.Message(key) == nil {
		return "", fmt.Errorf("the message catalog has no key %q", key)
	}
	return w.locale.Translate(key), nil
}

// WordsDirection returns the text direction of WordsLang.
func (w siteMessages) WordsDirection() string { return (&doc.Book{Lang: w.WordsLang}).Direction() }

func (w siteMessages) formatLangAttr() string { return fragment.FormatAttr("lang", w.WordsLang) }

// prependCatalog prefixes script with the messages whose keys it quotes, for the theme's words.js.
func (w siteMessages) prependCatalog(script []byte) []byte {
	messages := locale.Catalog{}
	for _, key := range locale.Keys() {
		if bytes.Contains(script, []byte(`"`+key+`"`)) || bytes.Contains(script, []byte("'"+key+"'")) {
			messages[key] = w.locale.Message(key)
		}
	}
	words := marshalJSON(map[string]any{
		"lang": w.WordsLang, "dir": w.WordsDirection(), "phrases": messages,
		"point":   strings.Trim(w.locale.LocalizeNumbers("0.0"), "0"),
		"percent": strings.Trim(w.locale.LocalizeNumbers("0%"), "0"),
	})
	return fmt.Appendf(nil, "window.rulebookWords = %s;\n%s", words, script)
}

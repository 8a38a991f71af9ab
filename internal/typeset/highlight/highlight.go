// Package highlight does syntax highlighting. It is the only package that imports chroma.
package highlight

import (
	"fmt"
	"strings"
	"sync"

	"rulebook/internal/project/design"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// maxSize is the size in bytes of the largest code block that is highlighted.
const maxSize = 64 << 10

// Class is a kind of token.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Keyword
	Name
	String
	Number
	Comment
)

// The colors have a contrast of at least 4.5 on any background lighter than
// #e8e8e8, or darker than #303030.
var classes = [...]struct {
	name        string
	light, dark design.Color
}{
	Plain:   {"", design.Color{R: 0x1f, G: 0x1f, B: 0x1f}, design.Color{R: 0xe6, G: 0xe6, B: 0xe6}},
	Keyword: {"hl-keyword", design.Color{R: 0x8f, G: 0x1d, B: 0x5c}, design.Color{R: 0xf5, G: 0x9a, B: 0xc8}},
	Name:    {"hl-name", design.Color{R: 0x1c, G: 0x4f, B: 0x9c}, design.Color{R: 0x8f, G: 0xbc, B: 0xf7}},
	String:  {"hl-string", design.Color{R: 0x1d, G: 0x64, B: 0x32}, design.Color{R: 0x93, G: 0xd6, B: 0x9e}},
	Number:  {"hl-number", design.Color{R: 0x8f, G: 0x45, B: 0x00}, design.Color{R: 0xf2, G: 0xb8, B: 0x73}},
	Comment: {"hl-comment", design.Color{R: 0x5c, G: 0x60, B: 0x66}, design.Color{R: 0xa3, G: 0xa9, B: 0xb1}},
}

// CSSClass is the class's name in a stylesheet, or "" for Plain.
func (c Class) CSSClass() string { return classes[c].name }

// Light is the class's color on paper or a light screen.
func (c Class) Light() design.Color { return classes[c].light }

// Dark is the class's color on a dark screen.
func (c Class) Dark() design.Color { return classes[c].dark }

// CSS returns a rule for each class, in the colors of Class.Light or
// Class.Dark.
func CSS(getColor func(Class) design.Color) string {
	var b strings.Builder
	for class := Keyword; class <= Comment; class++ {
		fmt.Fprintf(&b, ".%s { color: %s; }\n", class.CSSClass(), getColor(class).Hex())
	}
	return b.String()
}

// Token is a run of code of one class. It may hold newlines.
type Token struct {
	Class Class
	Text  string
}

// Tokenize splits code in a language into tokens, which join to exactly the
// code. An unknown language gives one Plain token.
func Tokenize(lang, code string) []Token {
	plain := []Token{{Plain, code}}
	if lang == "" || len(code) > maxSize {
		return plain
	}
	lexer := findLexer(lang)
	if lexer == nil {
		return plain
	}
	lexed, err := lexer.Tokenise(code, chroma.WithEnsureLF(false))
	if err != nil {
		return plain
	}
	var tokens []Token
	start, end := 0, 0
	for token := range lexed {
		if !strings.HasPrefix(code[end:], token.Value) {
			break
		}
		if class := classifyToken(token.Type); len(tokens) == 0 || tokens[len(tokens)-1].Class != class {
			tokens, start = append(tokens, Token{Class: class}), end
		}
		end += len(token.Value)
		tokens[len(tokens)-1].Text = code[start:end]
	}
	if end < len(code) {
		tokens = append(tokens, Token{Plain, code[end:]})
	}
	return tokens
}

// lexerCache maps a language to its lexer, as a failed lookup tries every file pattern that chroma has.
var lexerCache sync.Map

func findLexer(lang string) chroma.Lexer {
	cached, ok := lexerCache.Load(lang)
	if !ok {
		name, _, _ := strings.Cut(lang, ",") // As in "rust,ignore".
		cached, _ = lexerCache.LoadOrStore(lang, lexers.Get(name))
	}
	lexer, _ := cached.(chroma.Lexer)
	return lexer
}

func classifyToken(t chroma.TokenType) Class {
	switch {
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t == chroma.GenericDeleted:
		return Keyword
	case t.InSubCategory(chroma.LiteralString), t == chroma.GenericInserted:
		return String
	case t.InSubCategory(chroma.LiteralNumber):
		return Number
	}
	switch t {
	case chroma.NameFunction, chroma.NameClass, chroma.NameBuiltin, chroma.NameTag, chroma.NameAttribute,
		chroma.GenericHeading, chroma.GenericSubheading:
		return Name
	}
	return Plain
}

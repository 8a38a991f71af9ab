package css

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	token "github.com/tdewolff/parse/v2/css"

	"rulebook/internal/diag"
)

// maxDepth limits the nesting of brackets.
const maxDepth = 32

var (
	closingBrackets = map[string]string{"{": "}", "(": ")", "[": "]"}
	escapePattern   = regexp.MustCompile(`(?s)\\(?:[0-9a-fA-F]{1,6}\s?|.)`)
)

// A lexer reads values until the first error.
type lexer struct {
	*token.Lexer
	pos         diag.Pos
	diagnostics diag.List
}

// tokenize converts text, whose source position is pos, to component values.
func tokenize(text string, pos diag.Pos) (Values, diag.List) {
	l := lexer{Lexer: token.NewLexer(parse.NewInputString(text)), pos: pos}
	return l.readValues(Value{}, "", 0), l.diagnostics
}

// readValues reads up to closer, the closing bracket of opener.
func (l *lexer) readValues(opener Value, closer string, depth int) Values {
	var values Values
	for hasSpace := false; len(l.diagnostics) == 0; {
		kind, data := l.Next()
		text := string(data)
		v := Value{Pos: l.pos, Kind: Delimiter, Text: text, SpaceBefore: hasSpace, source: text}
		l.pos = l.pos.After(text)
		switch kind {
		case token.ErrorToken:
			if closer != "" {
				l.diagnostics.Errorf(opener.Pos, "this %s is never closed", opener.source)
			}
			return values
		case token.WhitespaceToken, token.CDOToken, token.CDCToken:
			hasSpace = true
			continue
		case token.CommentToken:
			if !strings.HasSuffix(text[2:], "*/") {
				l.diagnostics.Errorf(v.Pos, "this comment is never closed")
			}
			continue
		case token.RightBraceToken, token.RightParenthesisToken, token.RightBracketToken:
			switch {
			case closer == "":
				l.diagnostics.Errorf(v.Pos, "this %s closes nothing", text)
			case text != closer:
				l.diagnostics.Errorf(opener.Pos, "this %s is never closed", opener.source)
			}
			return values
		case token.LeftBraceToken, token.LeftParenthesisToken, token.LeftBracketToken, token.FunctionToken:
			l.readBlock(&v, depth)
		default:
			l.decodeToken(&v, kind)
		}
		values, hasSpace = append(values, v), false
	}
	return values
}

func (l *lexer) readBlock(v *Value, depth int) {
	if depth == maxDepth {
		l.diagnostics.Errorf(v.Pos, "brackets are nested more than %d deep", maxDepth)
		return
	}
	v.Kind, v.Args = Block, l.readValues(*v, closingBrackets[v.Text[len(v.Text)-1:]], depth+1)
	if len(v.Text) > 1 {
		v.Kind, v.Text = Function, strings.ToLower(v.Text[:len(v.Text)-1])
	}
}

func (l *lexer) decodeToken(v *Value, kind token.TokenType) {
	switch text := v.Text; kind {
	case token.IdentToken, token.CustomPropertyNameToken:
		v.Kind, v.Text = Ident, unescape(text)
	case token.HashToken:
		v.Kind, v.Text = Hash, unescape(text[1:])
	case token.NumberToken, token.PercentageToken, token.DimensionToken:
		digits := parse.Number([]byte(text))
		v.Kind, v.Text = Number, strings.ToLower(text[digits:])
		v.Number, _ = strconv.ParseFloat(text[:digits], 64) // An overflow gives infinity, which no property accepts.
	case token.StringToken, token.BadStringToken:
		if kind == token.BadStringToken || len(text) < 2 || text[len(text)-1] != text[0] {
			l.diagnostics.Errorf(v.Pos, "this quotation mark is never closed")
			return
		}
		v.Kind, v.Text = String, unescape(text[1:len(text)-1])
	case token.URLToken, token.BadURLToken:
		if kind == token.BadURLToken || !strings.HasSuffix(text, ")") {
			l.diagnostics.Errorf(
				v.Pos,
				`this url( cannot be read; put the file's name in quotes, as in url("my map.png")`,
			)
			return
		}
		address := strings.TrimSpace(text[strings.Index(text, "(")+1 : len(text)-1])
		if len(address) >= 2 && (address[0] == '"' || address[0] == '\'') {
			address = address[1 : len(address)-1]
		}
		v.Kind, v.Text = URL, unescape(address)
	}
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escapePattern.ReplaceAllStringFunc(text, func(escaped string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escaped[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return strings.TrimPrefix(escaped[1:], "\n")
	})
}

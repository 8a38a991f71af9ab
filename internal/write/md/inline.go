package md

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
)

// inlineContext is the kind of block that contains inlines, which determines their escapes.
type inlineContext uint8

const (
	inParagraph inlineContext = iota
	// inTerm starts a line, like a paragraph, but cannot contain a line break.
	inTerm
	inHeading
	// inCell does not start a line, and cannot contain a line break.
	inCell
)

type tokenKind uint8

const (
	textToken tokenKind = iota
	markupToken
	// openingToken and closingToken delimit emphasis. Their text is chosen once the adjacent tokens are known.
	openingToken
	closingToken
	lineEndToken
)

type token struct {
	kind  tokenKind
	value string
	// inLabel is set on text between a link's brackets.
	inLabel bool
	// formats and closing, the index of the matching closingToken, are set on an openingToken.
	formats []doc.Format
	closing int
}

// inlineWriter converts a run of inlines to Markdown.
type inlineWriter struct {
	w       *writer
	context inlineContext
	tokens  []token
	// pending is the text that follows the tokens.
	pending    []string
	labelDepth int
	// dollarCount is the number of $ in the text, any two of which could enclose math.
	dollarCount, dollarsWritten int
}

func (w *writer) formatInlines(inlines []doc.Inline, context inlineContext) string {
	p := &w.scratch
	*p = inlineWriter{w: w, context: context, tokens: p.tokens[:0], pending: p.pending[:0]}
	p.addInlines(inlines)
	p.flushText()
	p.chooseDelimiters()
	if len(p.tokens) == 1 && p.tokens[0].kind == textToken {
		return p.escapeToken(0)
	}
	var b strings.Builder
	for i, t := range p.tokens {
		if t.kind == textToken {
			t.value = p.escapeToken(i)
		}
		b.WriteString(t.value)
	}
	return b.String()
}

func (p *inlineWriter) flushText() {
	if text := strings.Join(p.pending, ""); text != "" {
		p.tokens = append(p.tokens, token{kind: textToken, value: text, inLabel: p.labelDepth > 0})
	}
	p.pending = p.pending[:0]
}

func (p *inlineWriter) addToken(kind tokenKind, value string) {
	p.flushText()
	p.tokens = append(p.tokens, token{kind: kind, value: value})
}

func (p *inlineWriter) addInlines(inlines []doc.Inline) {
	for _, inline := range inlines {
		switch n := inline.(type) {
		case *doc.Text:
			p.pending = append(p.pending, n.Value)
			p.dollarCount += strings.Count(n.Value, "$")
		case *doc.Field:
			p.pending = append(p.pending, n.Placeholder())
		case *doc.Styled:
			p.addStyled(n)
		case *doc.Span:
			p.addSpan(n)
		case *doc.Code:
			p.addCode(doc.Join(n.Parts))
		case *doc.Link:
			p.addLink(n)
		case *doc.Image:
			p.addImage(n)
		case *doc.NoteRef:
			p.addToken(markupToken, p.w.formatNoteRef(n.Note))
		case *doc.Term:
			entry := ""
			if n.Entry != doc.Plain(n.Inlines) {
				entry = fragment.FormatAttr("title", n.Entry)
			}
			entry += fragment.FormatAttr("data-sort", n.SortKey) + fragment.FormatAttr("data-see", n.See)
			p.addElement("dfn", entry, n.Inlines)
		case *doc.LineBreak:
			p.addLineBreak(n.Hard)
		}
	}
}

func (p *inlineWriter) addElement(tag, attrs string, inlines []doc.Inline) {
	// goldmark treats an unescaped U+FFFD as the end of input.
	p.addToken(markupToken, "<"+tag+strings.ReplaceAll(attrs, "\uFFFD", "&#xFFFD;")+">")
	p.addInlines(inlines)
	p.addToken(markupToken, "</"+tag+">")
}

func (p *inlineWriter) addStyled(n *doc.Styled) {
	switch n.Format {
	case doc.Underline:
		p.addElement("ins", "", n.Inlines) // GitHub strips <u>.
		return
	case doc.Superscript, doc.Subscript:
		p.addElement(fragment.GetFormatTag(n.Format), "", n.Inlines)
		return
	}
	formats, inlines := []doc.Format{n.Format}, n.Inlines
	if len(inlines) == 1 && n.Format == doc.Emphasis {
		if inner, ok := inlines[0].(*doc.Styled); ok && inner.Format == doc.Strong {
			formats, inlines = append(formats, doc.Strong), inner.Inlines
		}
	}
	p.addToken(openingToken, "")
	opening := len(p.tokens) - 1
	p.addInlines(inlines)
	p.addToken(closingToken, "")
	p.tokens[opening].formats, p.tokens[opening].closing = formats, len(p.tokens)-1
}

func (p *inlineWriter) addCode(code string) {
	if p.flushText(); code == "" ||
		p.getRuneBefore(len(p.tokens)) == '`' && p.tokens[len(p.tokens)-1].kind == markupToken {
		// Two spans in a row would share their backticks.
		p.addElement("code", "", []doc.Inline{&doc.Text{Value: code}})
		return
	}
	first, last := code[0], code[len(code)-1]
	if first == '`' || last == '`' || first == ' ' && last == ' ' && strings.Trim(code, " ") != "" {
		code = " " + code + " "
	}
	fence := strings.Repeat("`", countLongestRun(code, '`')+1)
	p.addToken(markupToken, fence+code+fence)
}

func (p *inlineWriter) addLink(link *doc.Link) {
	switch {
	case link.Handout != nil:
		p.addBracketedLink("[", link.Inlines, link.Handout.Path, link.Title)
	case link.Broken:
		p.addInlines(link.Inlines)
	case !link.IsZero():
		url := link.URL
		if link.Target != nil {
			url = p.w.resolveTarget(link.Target)
		}
		p.labelDepth++
		p.addElement("a", ` href="`+markup.Escape(url)+`"`+fragment.FormatAttr("title",
			link.Title)+formatHTMLAttrs(link.Attrs), link.Inlines)
		p.labelDepth--
	case link.Target != nil:
		p.addBracketedLink("[", link.Inlines, p.w.resolveTarget(link.Target), link.Title)
	case isAutolink(link):
		p.addToken(markupToken, "<"+link.URL+">")
	default:
		p.addBracketedLink("[", link.Inlines, link.URL, link.Title)
	}
}

// isAutolink reports whether link's label is exactly its HTTP or HTTPS URL.
func isAutolink(link *doc.Link) bool {
	isWebURL := strings.HasPrefix(link.URL, "https://") || strings.HasPrefix(link.URL, "http://")
	styled := slices.ContainsFunc(link.Inlines, func(inline doc.Inline) bool {
		_, ok := inline.(*doc.Text)
		return !ok
	})
	return isWebURL && !styled && link.Title == "" && link.URL == doc.Plain(link.Inlines) &&
		!strings.ContainsFunc(link.URL, func(r rune) bool { return r <= ' ' || strings.ContainsRune("<>|", r) })
}

func (p *inlineWriter) addBracketedLink(opening string, label []doc.Inline, url, title string) {
	p.addToken(markupToken, opening)
	p.labelDepth++
	p.addInlines(label)
	p.flushText()
	p.labelDepth--
	destination := escapeAttribute(url, "<>()")
	if strings.ContainsFunc(url, func(r rune) bool { return r <= ' ' }) || url == "" && title != "" {
		destination = "<" + destination + ">"
	}
	if title != "" {
		destination += ` "` + escapeAttribute(title, `"`) + `"`
	}
	p.addToken(markupToken, "]("+destination+")")
}

// addLineBreak keeps a line break where Markdown allows one.
func (p *inlineWriter) addLineBreak(hard bool) {
	canEnd := p.context == inParagraph && p.canEndLine(hard)
	switch {
	case hard && canEnd:
		p.addToken(lineEndToken, "\\\n")
	case hard:
		p.addToken(markupToken, "<br>")
	case canEnd:
		p.addToken(lineEndToken, "\n")
	default:
		p.pending = append(p.pending, " ")
	}
}

// canEndLine is false where the line would be blank, would hold only a tag and
// so start an HTML block, or would end in a row of backslashes.
func (p *inlineWriter) canEndLine(hard bool) bool {
	p.flushText()
	last := p.getRuneBefore(len(p.tokens))
	if hard {
		return last != '\\'
	}
	return last != '\n' && (len(p.tokens) > 1 || p.tokens[0].kind == textToken || last != '>')
}

// getRuneBefore returns the rune before token i. An emphasis delimiter that is not yet chosen counts as punctuation.
func (p *inlineWriter) getRuneBefore(i int) rune {
	if i == 0 {
		return '\n'
	}
	if r, size := utf8.DecodeLastRuneInString(p.tokens[i-1].value); size > 0 {
		return r
	}
	return '>'
}

// getRuneAfter returns the character after the ith token.
func (p *inlineWriter) getRuneAfter(i int) rune {
	if i+1 == len(p.tokens) {
		return '\n'
	}
	if r, size := utf8.DecodeRuneInString(p.tokens[i+1].value); size > 0 {
		return r
	}
	return '<'
}

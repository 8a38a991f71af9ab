package syntax

import (
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"rulebook/internal/source"
)

func mayContainURL(s string) bool {
	return strings.Contains(s, "://") || strings.Contains(s, "www.") || strings.Contains(s, "@")
}

// newLinkifyExtension links bare URLs. goldmark's defaults reject an accented host, and the masks of printed values.
var newLinkifyExtension = sync.OnceValue(func() parser.Extension {
	const (
		letter = `\w\p{Latin}\p{Greek}\p{Cyrillic}\x{FDD0}-\x{FDEF}`
		host   = `[-` + letter + `]+(?:[.:@][-` + letter + `]+)*`
		path   = `(?:[/#?][-` + letter + `@:%+.~#$!?&/=();,'^{}\[\]*]*)?`
	)
	return extension.NewLinkifyParser(
		extension.WithURLRegexp(regexp.MustCompile(`^(?:https?|ftp)://`+host+path)),
		extension.WithWWWRegexp(regexp.MustCompile(`^www\.`+host+path)))
})

// linkParser extends goldmark's link parser with [text]{attributes} and with Obsidian's image sizes.
type linkParser struct {
	inlineRule
	inner        parser.InlineParser
	innerContext linkContext
	openBrackets []openBracket
}

type openBracket struct {
	offset int
	// bottom is the last emphasis delimiter before the bracket.
	bottom *parser.Delimiter
}

// linkContext disables goldmark's fast path, which bypasses openBrackets. It can also hide the link definitions.
type linkContext struct {
	parser.Context
	hidesDefinitions bool
}

func (c *linkContext) LinkDefinition(label string) (parser.LinkDefinition, bool) {
	definition, found := c.Context.LinkDefinition(label)
	return definition, found && !c.hidesDefinitions
}

func newLinkParser(s *state) *linkParser {
	p := &linkParser{inner: parser.NewLinkParser()}
	p.inlineRule = inlineRule{"![]", p.parseBracket, cursor{state: s}}
	return p
}

func (p *linkParser) parseBracket(c *cursor) ast.Node {
	c.CountToken(c.offset)
	p.innerContext = linkContext{Context: c.context}
	if c.rest[0] != ']' {
		node := p.inner.Parse(c.parent, c.reader, &p.innerContext)
		if node != nil {
			p.openBrackets = append(p.openBrackets, openBracket{c.offset, c.context.LastDelimiter()})
			c.checkLimit(len(p.openBrackets), maxOpenBrackets, c.offset,
				`this paragraph is over the limit of %d open brackets; split it, or write \[`)
		}
		return node
	}
	if len(p.openBrackets) == 0 {
		return nil
	}
	bracket := p.openBrackets[len(p.openBrackets)-1]
	p.openBrackets = p.openBrackets[:len(p.openBrackets)-1]
	if strings.HasPrefix(c.rest, "]{") && c.Markdown[bracket.offset] == '[' {
		if _, end := c.ParseAttributes(text.NewSegment(c.offset+1, FindEnd(c.parent))); end > 0 {
			return p.closeSpan(c, bracket)
		}
	}
	node := p.inner.Parse(c.parent, indexedReader{c.reader, c.parent.(ast.BlockNode).Source()}, &p.innerContext)
	if image, ok := node.(*ast.Image); ok && c.IsExtended() {
		return splitImageSize(c, image)
	}
	return node
}

// closeSpan consumes ]{attributes}, and moves the inlines after bracket into a Span.
func (p *linkParser) closeSpan(c *cursor, bracket openBracket) ast.Node {
	// Without definitions the inner parser finds no link, so it pops the bracket and turns it into text.
	p.innerContext.hidesDefinitions = true
	p.inner.Parse(c.parent, indexedReader{Reader: c.reader}, &p.innerContext)
	span := initNode(&Span{AttrsOffset: c.offset + 1}, bracket.offset)
	span.Attrs, span.Stop = readAttributes(c, c.offset+1)
	parser.ProcessDelimiters(bracket.bottom, c.context)
	opening := c.parent.LastChild()
	for opening.Pos() > bracket.offset && opening.PreviousSibling() != nil {
		opening = opening.PreviousSibling()
	}
	moveSiblings(opening, span)
	if opening.Kind() == ast.KindText {
		c.parent.RemoveChild(opening)
	}
	return span
}

func (p *linkParser) CloseBlock(parent ast.Node, reader text.Reader, context parser.Context) {
	p.inner.(parser.CloseBlocker).CloseBlock(parent, reader, context)
	p.openBrackets = p.openBrackets[:0]
}

// indexedReader finds a link label among lines by binary search. goldmark's search is linear for every bracket.
type indexedReader struct {
	text.Reader
	lines []Segment
}

func (r indexedReader) ValueBetween(start, stop int) text.MultiLineValue {
	if stop-start > maxLookahead { // This is too long for a label, which goldmark only has to measure.
		return text.NewMultiLineValue(text.NewIndex(start, stop), nil)
	}
	var value text.ValueBuilder
	first := sort.Search(len(r.lines), func(i int) bool { return r.lines[i].Stop > start })
	for i := first; i < len(r.lines) && r.lines[i].Start < stop; i++ {
		value.AddIndex(text.NewIndex(max(r.lines[i].Start, start), min(r.lines[i].Stop, stop)))
	}
	return value.BuildMultiLine()
}

// linkDefinitionTransformer parses the link definitions that start a paragraph, up to the first line of prose.
type linkDefinitionTransformer struct{ *state }

func (t linkDefinitionTransformer) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines := paragraph.Source()
	if t.Markdown[lines[0].Start] != '[' {
		return
	}
	t.checkLimit(strings.Count(t.Markdown[lines[0].Start:lines[len(lines)-1].Stop], "]:"), maxLinkDefinitions,
		lines[0].Start, "this paragraph is over the limit of %d link definitions; split it")
	proseStart := slices.IndexFunc(lines, t.isProse)
	if proseStart < 0 {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	} else if proseStart > 0 {
		definitions := newParagraph(t.state, lines[:proseStart]...)
		paragraph.Parent().InsertBefore(paragraph, definitions)
		parser.LinkReferenceParagraphTransformer.Transform(definitions, reader, context)
		if definitions.Parent() != nil { // The lines that are not definitions stay in paragraph.
			proseStart -= len(definitions.Source())
			definitions.Parent().RemoveChild(definitions)
		}
		paragraph.SetSource(lines[proseStart:])
	}
}

// isProse reports whether line has the form of a link definition but is text, as "[Fire]: burns" is.
func (t linkDefinitionTransformer) isProse(line Segment) bool {
	label, rest, isDefinition := strings.Cut(t.GetText(line), "]:")
	if isDefinition && strings.TrimSpace(rest) == "" { // The destination may be on the next line.
		rest, _, _ = strings.Cut(t.Markdown[line.Stop:], "\n")
	}
	words := strings.Fields(source.Unmask(rest))
	if !isDefinition || !strings.HasPrefix(label, "[") || strings.Contains(label, `\`) || len(words) == 0 ||
		IsURLOrPath(words[0]) {
		return false
	}
	if t.labelCounts == nil {
		t.labelCounts = map[string]int{}
		for candidate := range strings.SplitSeq(t.Markdown, "[") {
			if candidate, _, isClosed := strings.Cut(candidate, "]"); isClosed {
				t.labelCounts[util.ToLinkReference([]byte(candidate))]++
			}
		}
	}
	switch label = util.ToLinkReference([]byte(label[1:])); {
	case label == "comment", label == "//", label == "_": // These labels conventionally mark comments.
		return false
	case t.labelCounts[label] <= 1:
		return true
	}
	return t.IsLinkTarget != nil && !t.IsLinkTarget(words[0])
}

// IsURLOrPath reports whether word has the form of a URL, a fragment or a file name.
func IsURLOrPath(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	scheme, _, hasScheme := strings.Cut(word, ":")
	return strings.IndexAny(word, "/#<") == 0 || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") ||
		strings.HasSuffix(word, "/") || strings.Contains(word, "#") || unicode.IsLetter(getFirstRune(extension)) ||
		hasScheme && slices.Contains([]string{"http", "https", "ftp", "mailto", "tel", "data"}, strings.ToLower(scheme))
}

// DecodeEntity decodes the character reference at the start of s. The length is 0 if there is none.
func DecodeEntity(s string) (value string, length int) {
	const maxEntityLength = 34
	name, _, found := strings.Cut(s[1:min(len(s), maxEntityLength)], ";")
	digits, isNumeric := strings.CutPrefix(name, "#")
	if entity, isNamed := util.LookUpHTML5EntityByName(name); found && isNamed {
		return string(entity.Characters), len(name) + len("&;")
	}
	base, maxDigits := 10, 7
	if strings.HasPrefix(digits, "x") || strings.HasPrefix(digits, "X") {
		digits, base, maxDigits = digits[1:], 16, 6
	}
	code, err := strconv.ParseUint(digits, base, 31)
	if !found || !isNumeric || err != nil || len(digits) > maxDigits {
		return "", 0
	}
	if code == 0 || unicode.Is(unicode.Noncharacter_Code_Point, rune(code)) {
		code = utf8.RuneError
	}
	return string(rune(code)), len(name) + len("&;")
}

// Unescape decodes the backslash escapes, character references and masks in s.
func Unescape(s string) string {
	var decoded strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && util.IsPunct(s[i+1]) {
			i++
		} else if s[i] == '&' {
			if value, length := DecodeEntity(s[i:]); length > 0 {
				decoded.WriteString(value)
				i += length - 1
				continue
			}
		}
		decoded.WriteByte(s[i])
	}
	return source.Unmask(decoded.String())
}

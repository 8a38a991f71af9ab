package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
)

// CaptionPrefix starts a paragraph that is a table's caption.
const CaptionPrefix = "Table:"

// CurlyQuotes are the marks that a word processor substitutes for the quotes around an attribute's value.
const CurlyQuotes = "“”„‘’«»"

// knownKeys distinguish attributes from text in braces, such as {n=3}.
var knownKeys = strings.Fields(
	"width height align style class id lang dir title target custom-style copies pages dice synonyms")

// ParseAttributes parses pandoc's {#id .class key=value}, or kramdown's {: ...}, at the start of segment. It returns
// the offset after the closing brace, or 0 if segment starts with text.
func (in *Input) ParseAttributes(segment Segment) (attrs doc.Attrs, end int) {
	attrs, end, isExplicit := in.scanAttributes(segment)
	if !isExplicit {
		return doc.Attrs{}, 0
	}
	return attrs, end
}

// scanAttributes is ParseAttributes for any keys. isExplicit is false if the braces contain only unknown keys.
func (in *Input) scanAttributes(segment Segment) (attrs doc.Attrs, end int, isExplicit bool) {
	segment.Stop = min(segment.Stop, segment.Start+maxLookahead)
	rest, hasBrace := strings.CutPrefix(in.GetText(segment), "{")
	if !hasBrace {
		return doc.Attrs{}, 0, false
	}
	rest, isExplicit = strings.CutPrefix(rest, ":")
	attrs.Pos, rest = in.Pos(segment.Start), strings.TrimLeft(rest, " \n\u00a0")
	for isFirst := true; isFirst || !strings.HasPrefix(rest, "}"); isFirst = false {
		key, value, after, ok := cutAttribute(rest)
		if !ok {
			return doc.Attrs{}, 0, false
		}
		SetAttribute(&attrs, key, source.Unmask(value), in.Pos(segment.Stop-len(rest)))
		isExplicit = isExplicit || slices.Contains(knownKeys, key) || key == doc.ClassSecret
		rest = strings.TrimLeft(after, " \t\n\u00a0,")
	}
	return attrs, segment.Stop - len(rest) + len("}"), isExplicit
}

// cutAttribute reads #id, .class, key=value or pandoc's - from the start of s.
func cutAttribute(s string) (key, value, rest string, ok bool) {
	isValueRune := func(r rune) bool { return !unicode.IsSpace(r) && r != '{' && r != '}' }
	startsName := func(s string) bool { return unicode.IsLetter(getFirstRune(s)) || strings.HasPrefix(s, "_") }
	switch getFirstRune(s) {
	case '-':
		return "class", doc.ClassUnnumbered, s[1:], true
	case '#':
		value, rest = CutWhile(s[1:], isValueRune)
		return "id", value, rest, startsName(value)
	case '.':
		value, rest = CutWhile(s[1:], IsNameRune)
		return "class", value, rest, startsName(value)
	}
	key, rest = CutWhile(s, IsNameRune)
	if rest, ok = strings.CutPrefix(rest, "="); !ok || !startsName(key) {
		return "", "", "", false
	}
	if quote := getFirstRune(rest); quote == '"' || quote == '\'' {
		value, rest, ok = strings.Cut(rest[1:], string(quote))
		return strings.ToLower(key), value, rest, ok
	}
	value, rest = CutWhile(rest, func(r rune) bool { return isValueRune(r) && r != '"' && r != '\'' })
	return strings.ToLower(key), value, rest, value != ""
}

// parseOnlyAttributes is ParseAttributes for attributes that fill segment.
func (in *Input) parseOnlyAttributes(segment Segment) (doc.Attrs, bool) {
	attrs, end := in.ParseAttributes(segment)
	return attrs, end > 0 && end == segment.Stop
}

// IsSecretName reports whether name, as a class or a kind of callout, marks a secret.
func IsSecretName(name string) bool {
	switch strings.ToLower(name) {
	case doc.ClassSecret, "gm", "dm", "gm-only", "dm-only", "gm_only", "dm_only", "gmonly", "dmonly", "private":
		return true
	}
	return false
}

// AddClasses adds classes to attrs, and doc.ClassSecret if one of them marks a secret.
func AddClasses(attrs *doc.Attrs, classes ...string) {
	attrs.AddClass(classes...)
	if slices.ContainsFunc(classes, IsSecretName) {
		attrs.AddClass(doc.ClassSecret)
	}
}

// SetAttribute applies an attribute to attrs. Attributes mean the same in braces and in HTML.
func SetAttribute(attrs *doc.Attrs, key, value string, pos diag.Pos) {
	keyword := strings.ToLower(strings.TrimSpace(value))
	switch key {
	case "id":
		attrs.ID = strings.Join(strings.Fields(value), "-")
	case "class":
		AddClasses(attrs, strings.Fields(strings.Trim(value, CurlyQuotes))...)
	case "custom-style":
		AddClasses(attrs, strings.Join(strings.Fields(keyword), "-"))
	case "align":
		if doc.IsAlignment(keyword) {
			attrs.AddClass(keyword)
		}
	case "style":
		setStyle(attrs, strings.Trim(keyword, CurlyQuotes), pos)
	case "hidden", doc.ClassSecret:
		if keyword != "false" {
			attrs.AddClass(doc.ClassSecret)
		}
	case "target", "markdown": // Only other tools use these.
	default:
		setting := doc.Setting{Key: strings.TrimPrefix(key, "data-"), Value: strings.TrimSpace(value), Pos: pos}
		attrs.Settings = append(attrs.Settings, setting)
	}
}

// setStyle applies the declarations in style that affect position, size or visibility.
func setStyle(attrs *doc.Attrs, style string, pos diag.Pos) {
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(strings.ReplaceAll(declaration, "!important", ""), ":")
		property, value = strings.TrimPrefix(strings.TrimSpace(property), "page-"), strings.TrimSpace(value)
		switch {
		case property == "float", property == "text-align" && value == "center":
			SetAttribute(attrs, "align", value, pos)
		case (property == "width" || property == "height") && unicode.IsDigit(getFirstRune(value)):
			SetAttribute(attrs, property, value, pos)
		case property == "display" && value == "none", property == "visibility" && value == "hidden":
			attrs.AddClass(doc.ClassSecret)
		case property == "column-span" && value == "all":
			attrs.AddClass(doc.ClassWide)
		case property == "break-inside" && value == "avoid":
			attrs.AddClass(doc.ClassKeep)
		case (property == "break-before" || property == "break-after") && (value == "always" || value == "page"):
			attrs.AddClass(property)
		}
	}
}

// readAttributes parses the attributes at offset in the current block, and advances the reader past them.
func readAttributes(c *cursor, offset int) (attrs doc.Attrs, end int) {
	lines := c.parent.(ast.BlockNode).Source()
	attrs, end = c.ParseAttributes(text.NewSegment(offset, lines[len(lines)-1].Stop))
	for line, segment := c.reader.PeekLine(); line != nil && segment.Start < end; line, segment = c.reader.PeekLine() {
		c.CountToken(offset)
		c.reader.Advance(min(segment.Len(), end-segment.Start))
	}
	return attrs, end
}

// parseAttributeList parses the attributes after an image, a link, code, emphasis, a tag or a caption.
func parseAttributeList(c *cursor) ast.Node {
	const rawHTMLAttribute = "{=html}"
	previous := c.parent.LastChild()
	if code, ok := previous.(*ast.CodeSpan); ok && c.IsExtended() && strings.HasPrefix(c.rest, rawHTMLAttribute) {
		c.parent.RemoveChild(code)
		return c.consume(len(rawHTMLAttribute), ast.NewRawHTML(text.NewMultiLineValue(code.Value.Indices(), nil)))
	}
	if _, isText := previous.(*ast.Text); (isText || previous == nil) && !FollowsImage(c.Input, previous) &&
		!IsCaption(c.Input, c.parent) {
		return nil
	}
	if attrs, end := readAttributes(c, c.offset); end > 0 {
		return initNode(&AttributeList{Attrs: attrs, Stop: end}, c.offset)
	}
	return nil
}

// FollowsImage reports whether an inline after previous follows an image, with at most one space between them.
func FollowsImage(in *Input, previous ast.Node) bool {
	if space, ok := previous.(*ast.Text); ok && !space.SoftLineBreak() && in.GetText(GetSegment(space)) == " " {
		previous = space.PreviousSibling()
	}
	_, isImage := previous.(*ast.Image)
	return isImage
}

// GetSegment returns the source range of node.
func GetSegment(node *ast.Text) Segment {
	return text.NewSegment(node.Value.Index().Start, node.Value.Index().Stop)
}

// IsCaption reports whether node is a paragraph that starts with CaptionPrefix.
func IsCaption(in *Input, node ast.Node) bool {
	return ast.IsParagraph(node) && strings.HasPrefix(in.GetText(node.(*ast.Paragraph).Source()[0]), CaptionPrefix)
}

// headingParser moves trailing attributes from a heading's text to Tree.HeadingAttrs. goldmark's own attribute syntax
// would also consume text such as {n=3}.
type headingParser struct {
	parser.BlockParser
	state *state
}

func (p headingParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	node, blockState := p.BlockParser.Open(parent, reader, context)
	if node == nil && p.state.IsHomebrewery {
		return openUnspacedHeading(getLineCursor(p.state, parent, reader, context))
	}
	return node, blockState
}

func (p headingParser) Close(node ast.Node, reader text.Reader, context parser.Context) {
	p.BlockParser.Close(node, reader, context)
	s, heading := p.state, node.(*ast.Heading)
	lines := heading.Source()
	if len(lines) == 0 {
		return
	}
	last := s.Trim(lines[len(lines)-1])
	line, hasBrace := strings.CutSuffix(s.GetText(last), "}")
	start := strings.LastIndex(line, "{")
	if !hasBrace || start < 1 || line[start-1] == '\\' {
		return
	}
	attrs, end, isExplicit := s.scanAttributes(last.WithStart(last.Start + start))
	id, hasID := strings.CutPrefix(strings.TrimSpace(line[start:]), "{#")
	followsInline := line[start-1] == ']' || line[start-1] == ')' && strings.Contains(line, "](")
	if hasID && id != "" && !strings.ContainsAny(id, " \t}") {
		attrs = doc.Attrs{ID: source.Unmask(id)} // A heading's id may start with a digit.
	} else if end != last.Stop || !isExplicit && !s.IsSite || followsInline ||
		attrs.Get("width")+attrs.Get("height") != "" {
		return
	}
	s.HeadingAttrs[heading], lines[len(lines)-1] = attrs, s.Trim(last.WithStop(last.Start+start))
}

// ListAttributeKeys returns the keys that {key=value} accepts.
func ListAttributeKeys() []string { return slices.Clone(knownKeys) }

package markdown

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
	"golang.org/x/net/html"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
)

// joinedLines is source lines without the blockquote markers and indents between them.
type joinedLines struct {
	lines []syntax.Segment
	// ends holds the index in text after each line.
	ends []int
	text string
}

func joinLines(s *state, lines []syntax.Segment) joinedLines {
	if len(lines) == 1 {
		return joinedLines{lines, []int{lines[0].Stop - lines[0].Start}, s.GetText(lines[0])}
	}
	joined := joinedLines{lines: lines}
	var builder strings.Builder
	for _, line := range lines {
		builder.WriteString(s.GetText(line))
		joined.ends = append(joined.ends, builder.Len())
	}
	joined.text = builder.String()
	return joined
}

// getSegments returns the source ranges of text[from:to].
func (j joinedLines) getSegments(from, to int) (segments []syntax.Segment) {
	for i := sort.SearchInts(j.ends, from+1); from < to; i++ {
		shift, end := j.lines[i].Stop-j.ends[i], min(to, j.ends[i])
		segments, from = append(segments, text.NewSegment(from+shift, end+shift)), end
	}
	return segments
}

// addHTML adds the tokens of lines, which are part of a paragraph if isInline is set. It uses only the tokenizer, since
// an HTML parser would lose the offsets.
func (t *elementTree) addHTML(lines []syntax.Segment, isInline bool) {
	joined := joinLines(t.state, lines)
	tokenizer := html.NewTokenizer(strings.NewReader(joined.text))
	for from, to := 0, 0; to < len(joined.text); from = to {
		kind := tokenizer.Next()
		if to += len(tokenizer.Raw()); kind == html.ErrorToken {
			t.addText(joined.getSegments(from, len(joined.text))) // An unterminated tag is text.
			return
		}
		segments := joined.getSegments(from, to)
		if len(segments) == 0 {
			continue
		}
		t.CountToken(segments[0].Start)
		switch token, stop := tokenizer.Token(), segments[len(segments)-1].Stop; {
		case kind == html.CommentToken:
			t.addComment(token.Data, segments[0].Start, stop, isInline)
		case kind == html.EndTagToken:
			t.addEndTag(token.Data, stop, isInline)
		case kind == html.TextToken, isComparison(t.state, token, segments[0].Start, stop, isInline):
			tokenizer.NextIsNotRawText()
			t.addText(segments)
		case kind != html.DoctypeToken:
			if tagRoles[token.Data] != droppedRole {
				tokenizer.NextIsNotRawText()
			}
			t.addStartTag(token, joinLines(t.state, segments))
		}
	}
}

// isComparison reports whether token, a start tag from the offset start to stop, is text such as "a<b and c>d" or
// "a<b>c": it does not look like HTML, and is not closed in its paragraph.
func isComparison(s *state, token html.Token, start, stop int, isInline bool) bool {
	if role := tagRoles[token.Data]; role == unknownRole || role == blockRole && !isInline {
		return false
	}
	isHTML := func(attr html.Attribute) bool {
		return strings.HasPrefix(attr.Key, "data-") || slices.Contains(knownAttributes, attr.Key)
	}
	isOperandAt := func(i int) bool { return 0 <= i && i < len(s.Markdown) && util.IsAlphaNumeric(s.Markdown[i]) }
	isVariable := len(token.Attr) == 0 && len(token.Data) == 1 && token.Data != "p"
	hasWords := len(token.Attr) > 0 && token.Attr[0].Val == "" && !slices.ContainsFunc(token.Attr, isHTML)
	if !hasWords && (!isVariable || !isOperandAt(start-1) || !isOperandAt(stop)) {
		return false
	}
	const maxDistance = 4000
	remainingText, _, _ := strings.Cut(s.Markdown[stop:min(stop+maxDistance, len(s.Markdown))], "\n\n")
	content, _, isClosed := strings.Cut(remainingText, "</"+token.Data+">")
	return !isClosed || strings.Contains(content, "<"+token.Data+">") || strings.Contains(content, "<"+token.Data+" ")
}

func (t *elementTree) addText(segments []syntax.Segment) {
	mode := smartPunctuation | decodeEntities | collapseWhiteSpace
	for _, e := range t.openElements {
		if e.tag == "pre" {
			mode = decodeEntities
		} else if e.role == codeRole {
			mode &^= smartPunctuation
		}
	}
	for _, segment := range segments {
		t.add(&element{start: segment.Start, stop: segment.Stop, inlines: t.text.appendText(nil, segment, mode)})
	}
}

func (t *elementTree) addComment(content string, start, stop int, isInline bool) {
	directive, tableIndex := t.ParseDirective(content, start), t.findOpenElement("table")
	switch {
	case directive == nil, directive.Name == syntax.Plot && !checkPlot(t.state, directive):
	case !isInline && tableIndex == 0:
		t.add(&element{start: start, stop: stop, directive: directive})
	case secret.IsSecret(&directive.Attrs):
		t.Diagnostics.Add(secret.NewMarkError(t.Pos(start),
			"this comment needs a line of its own, and hides nothing here"))
	case directive.Name != syntax.LintIgnore:
		t.Warnf(start, "<!-- %s --> does nothing here: it needs a line of its own, outside any table", directive.Name)
	case isInline:
		t.inlines.runDirective(directive)
	default:
		t.openElements[tableIndex].directive = directive
	}
}

func (t *elementTree) addEndTag(tag string, stop int, isInline bool) {
	if unclosed := t.html.unknownElements[tag]; len(unclosed) > 0 {
		unclosed[len(unclosed)-1].inlines, t.html.unknownElements[tag] = nil, unclosed[:len(unclosed)-1]
	}
	switch {
	case t.closeTag(tag, stop):
	case isInline && tagRoles[tag] == blockRole && (t.HasMarkdownInHTML || t.IsHomebrewery):
		t.blocks.unmatchedEndTags = append(t.blocks.unmatchedEndTags, tag)
	default:
		t.reportUnmatchedTag(tag, "</"+tag+">", max(stop-len("</>")-len(tag), 0))
	}
}

// addStartTag adds the element of token, whose source is tag.
func (t *elementTree) addStartTag(token html.Token, tag joinedLines) {
	e := newElement(token.Data, tag.lines[0].Start, tag.lines[len(tag.lines)-1].Stop)
	if e.role == unknownRole {
		t.addUnknownTag(e, token, tag)
		return
	}
	readHTMLAttributes(t.state, e, token.Attr)
	switch {
	case t.isDropping():
	case e.tag == "img":
		image := &doc.Image{
			Attrs: e.Attrs, URL: strings.TrimSpace(e.htmlAttrs["src"]), Alt: convertAttribute(t.state, tag, "alt"),
		}
		e.inlines = t.inlines.finishImage(e.start, image, convertAttribute(t.state, tag, "title"))
	case (e.tag == "a" || e.tag == "dfn") && e.htmlAttrs["title"] != "":
		e.title = convertAttribute(t.state, tag, "title")
	case e.tag == "style" && t.IsHomebrewery:
		t.WarnOncef(e.start, brewStyleWarning)
	case e.role == droppedRole:
		t.Warnf(e.start, "<%s> is not allowed, so it is left out with all that it holds", e.tag)
	}
	if e.role == blockRole || e.tag == "br" {
		t.text.quotes.last = 0
	}
	t.closeImpliedElements(e.tag)
	if token.Type == html.StartTagToken && !slices.Contains(voidTags, e.tag) {
		t.push(e)
	} else {
		t.add(e)
	}
}

// addUnknownTag adds e, whose tag is not in the allow-list, as text. Its attributes cannot make anything secret.
func (t *elementTree) addUnknownTag(e *element, token html.Token, tag joinedLines) {
	var attrs doc.Attrs
	for _, attr := range token.Attr {
		if attr.Key == "class" || attr.Key == "hidden" || attr.Key == "style" {
			syntax.SetAttribute(&attrs, attr.Key, attr.Val, attrs.Pos)
		}
	}
	if secret.IsSecret(&attrs) || syntax.IsSecretName(e.tag) {
		t.Diagnostics.Add(secret.NewMarkError(t.Pos(e.start), "<"+e.tag+"> is not an HTML tag, and hides nothing"))
	}
	if token.Type == html.StartTagToken {
		e.inlines = t.text.convertDetached(tag.lines, verbatim)
		t.html.unknownElements[e.tag] = append(t.html.unknownElements[e.tag], e)
	}
	t.add(e)
}

func readHTMLAttributes(s *state, e *element, attrs []html.Attribute) {
	if e.htmlAttrs = map[string]string{}; e.tag == "center" {
		e.AddClass(doc.ClassCenter)
	}
	for _, attr := range attrs {
		key, value := strings.Trim(attr.Key, syntax.CurlyQuotes), source.Unmask(attr.Val)
		e.htmlAttrs[key] = value
		if key == "id" || key == "name" && e.tag == "a" {
			s.anchors.addID(value, e.start)
		}
		isSize, size := e.tag == "img" && (key == "width" || key == "height"), strings.TrimSpace(value)
		switch {
		case strings.HasPrefix(key, "on"):
			s.Warnf(e.start, "the event handler %s is not allowed, so it is left out", source.Unmask(key))
		case isSize && strings.IndexAny(size, "0123456789") != 0:
			if size != "" && size != "auto" { // A browser ignores it too.
				s.Warnf(e.start, "%q is not a valid %s, so the image keeps its own", size, key)
			}
		case secret.IsMisspelledClassAttribute(key) && slices.ContainsFunc(strings.Fields(value), syntax.IsSecretName):
			s.Diagnostics.Add(secret.NewMarkError(s.Pos(e.start),
				"the attribute "+key+" is not class, and hides nothing"))
		case key == "class" && s.IsHomebrewery:
			syntax.SetAttribute(&e.Attrs, key, syntax.TranslateBrewClasses(value), s.Pos(e.start))
		case isSize, strings.HasPrefix(key, "data-"), slices.Contains(keptAttributes, key):
			syntax.SetAttribute(&e.Attrs, key, value, s.Pos(e.start))
		}
	}
	if !e.IsZero() {
		e.Pos = s.Pos(e.start)
	}
}

var (
	// keptAttributes go into doc.Attrs. A tag with one of knownAttributes is HTML.
	keptAttributes  = strings.Fields("id class style align lang dir hidden secret")
	knownAttributes = append(strings.Fields("src href open close markdown reversed nowrap border checked disabled"),
		keptAttributes...)
	attributePattern = lazy.Regexp(`([^\s"'=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))`)
)

// convertAttribute converts the attribute name of tag from the source, so that it keeps its positions and figures.
func convertAttribute(s *state, tag joinedLines, name string) []doc.Inline {
	for _, match := range slices.Backward(attributePattern().FindAllStringSubmatchIndex(tag.text, -1)) {
		if strings.EqualFold(tag.text[match[2]:match[3]], name) {
			// The groups for the two unused ways of quoting are at -1.
			value := tag.getSegments(max(match[4], match[6], match[8]), max(match[5], match[7], match[9]))
			return s.text.convertDetached(value, smartPunctuation|decodeEntities)
		}
	}
	return nil
}

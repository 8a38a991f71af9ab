package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	extensionast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// brewClasses maps Homebrewery's classes to Rulebook's. Any other class is kept.
var brewClasses = map[string]string{
	"monster": doc.ClassStatBlock, "descriptive": doc.ClassReadAloud, "note": doc.ClassSidebar,
	"frame": "", "decoration": "", "frontCover": "", "insideCover": "", "partCover": "", "backCover": "",
}

// TranslateBrewClasses replaces the Homebrewery classes in a space-separated list.
func TranslateBrewClasses(list string) string {
	classes := strings.Fields(list)
	for i, class := range classes {
		if translated, ok := brewClasses[class]; ok {
			classes[i] = translated
		}
	}
	return strings.Join(classes, " ")
}

// IsPageDecoration reports whether a Homebrewery element with attrs belongs to the page and not to the text.
func IsPageDecoration(attrs doc.Attrs) bool {
	decorations := strings.Fields("pageNumber footnote toc watermark logo banner skipCounting resetCounting")
	return slices.ContainsFunc(attrs.Classes, func(class string) bool {
		return slices.Contains(decorations, class) || strings.HasPrefix(class, "watercolor")
	})
}

// cutBrewAttributes parses a list such as wide,#id,width:100px from the start of s. If allowsSpaces is set, a space
// may follow a separator.
func cutBrewAttributes(s string, allowsSpaces bool, pos diag.Pos) (attrs doc.Attrs, rest string) {
	attrs.Pos = pos
	for isQuoted, hasMore := false, true; hasMore; {
		var item string
		item, s = CutWhile(s, func(r rune) bool {
			isQuoted = isQuoted != (r == '"')
			return isQuoted || !unicode.IsSpace(r) && !strings.ContainsRune(",;{}", r)
		})
		if allowsSpaces && strings.HasSuffix(item, ":") && strings.HasPrefix(s, " ") {
			s = item + s[1:]
			continue
		}
		switch {
		case strings.HasPrefix(item, "#"):
			attrs.ID = item[1:]
		case strings.Contains(item, ":"):
			SetAttribute(&attrs, "style", strings.ReplaceAll(item, `"`, ""), pos)
		case !strings.Contains(item, "="):
			SetAttribute(&attrs, "class", TranslateBrewClasses(item), pos)
		}
		if hasMore = strings.IndexAny(s, ",;") == 0; hasMore {
			if s = s[1:]; allowsSpaces {
				s = strings.TrimPrefix(s, " ")
			}
		}
	}
	return attrs, s
}

// cutInjection parses the {attributes} that Homebrewery applies to the preceding element. The length is 0 for text.
func cutInjection(c *cursor) (attrs doc.Attrs, length int) {
	content, isOpened := strings.CutPrefix(c.peekAhead(), "{")
	if first := getFirstRune(content); isOpened && (IsNameRune(first) || first == '#') {
		if attrs, rest := cutBrewAttributes(content, true, c.Pos(c.offset)); strings.HasPrefix(rest, "}") {
			return attrs, len(content) - len(rest) + len("{}")
		}
	}
	return doc.Attrs{}, 0
}

// openBrewMarker parses the lines {{name, }}, {attributes}, \page and \column, a spacer of colons, and the ___ above
// a legacy stat block.
func openBrewMarker(c *cursor) (ast.Node, parser.State) {
	command, _, _ := strings.Cut(c.rest, "{")
	attrs, injectionLength := cutInjection(c)
	switch name := breakCommands[strings.TrimSpace(command)]; {
	case name != "":
		return c.consumeLine(c.brewPage.addBreak(c, name))
	case c.rest == "}}":
		return c.consumeLine(initNode(&Marker{Tag: "div", IsClosing: true}, c.offset))
	case strings.HasPrefix(c.rest, "{{"):
		if attrs, rest := cutBrewAttributes(strings.TrimPrefix(c.rest[2:], " "), true, c.Pos(c.offset)); rest == "" {
			return c.consumeLine(initNode(&Marker{Tag: "div", Attrs: attrs}, c.offset))
		}
	case injectionLength == len(c.rest):
		return c.consumeLine(newAttributeMarker(c, attrs))
	case strings.Trim(c.rest, ":") == "" && (c.openFences == 0 || len(c.rest) < len(FenceTag)):
		return c.consumeLine(initNode(&Marker{}, c.offset))
	case c.rest == "___" && c.parent.Kind() == ast.KindDocument:
		following, isWide := strings.CutPrefix(c.peekFollowingLines(), "___")
		attrs := doc.Attrs{Pos: c.Pos(c.offset), Classes: []string{doc.ClassStatBlock}}
		if isWide {
			following = strings.TrimPrefix(strings.TrimLeft(following, " "), "\n")
			attrs.AddClass(doc.ClassWide)
		}
		if strings.HasPrefix(following, ">") {
			return c.consumeLine(newDirectiveMarker(c, Directive{Name: Attributes, Attrs: attrs}))
		}
	}
	return nil, parser.NoChildren
}

// brewPage is the Homebrewery page being parsed.
type brewPage struct {
	start        int
	columnBreaks []*Marker
}

// fullPageLength is the text length, in bytes, above which a page was broken only because it was full. Rulebook's
// pages hold another amount, so that break would leave a gap.
const fullPageLength = 2500

// addBreak returns the marker for a break with the given directive name. The breaks of a full page are disabled.
func (p *brewPage) addBreak(c *cursor, name string) *Marker {
	marker := newDirectiveMarker(c, Directive{Name: name})
	if name == ColumnBreak {
		p.columnBreaks = append(p.columnBreaks, marker)
		return marker
	}
	marker.ClosesAll = true
	if measurePage(c.Markdown[p.start:c.offset]) >= fullPageLength {
		for _, disabled := range append(p.columnBreaks, marker) {
			disabled.Directive = nil
		}
	}
	*p = brewPage{start: c.offset + len(c.rest)}
	return marker
}

// measurePage estimates the length of the text in page. An image counts as a third of a page.
func measurePage(page string) (length int) {
	styleEnd := "" // This closes the open stylesheet or metadata, if any.
	for line := range strings.Lines(page) {
		switch line = strings.TrimSpace(line); {
		case styleEnd != "":
		case line == "```css", line == "```metadata":
			styleEnd = "```"
			continue
		case strings.HasPrefix(line, "<style"):
			styleEnd = "</style>"
		case strings.Contains(line, "<img"), strings.Contains(line, "!["):
			length += fullPageLength / 3
			fallthrough
		case strings.IndexAny(line, "{}") != 0 || strings.Contains(line, " "):
			for word := range strings.FieldsSeq(line) {
				beforeURL, _, _ := strings.Cut(word, "http")
				length += len(beforeURL) + len(" ")
			}
		}
		if strings.Contains(line, styleEnd) {
			styleEnd = ""
		}
	}
	return length
}

// openUnspacedHeading parses #Heading, which the legacy renderer accepts.
func openUnspacedHeading(c *cursor) (ast.Node, parser.State) {
	level := countLeading(c.rest, "#")
	if level == 0 || level > 6 {
		return nil, parser.NoChildren
	}
	heading := ast.NewHeading(level, ast.HeadingKindATX)
	heading.AppendSource(c.getRestSegment().WithStart(c.offset + level))
	return c.consumeLine(heading)
}

// parseBrewSpan parses {{attributes text}}, an inline {attributes}, and the }} that ends a block after its text.
func parseBrewSpan(c *cursor) ast.Node {
	rest := c.peekAhead()
	if rest[0] == '}' {
		if strings.TrimSpace(rest) != "}}" {
			return nil
		}
		return c.replace(len("}}"), "", &Directive{Name: EndDiv})
	}
	if !strings.HasPrefix(rest, "{{") {
		return parseInjection(c)
	}
	end := FindCloser(rest, 1, '{', '}')
	if end < 0 || !strings.HasPrefix(rest[end:], "}}") {
		return nil
	}
	attrs, content := cutBrewAttributes(rest[len("{{"):end], false, c.Pos(c.offset))
	if content = strings.TrimLeft(content, " \t"); content == "" || IsPageDecoration(attrs) {
		return c.replace(end+len("}}"), "", nil) // An empty span is an icon or a gap.
	}
	span := initNode(&Span{Attrs: attrs, AttrsOffset: c.offset, Stop: c.offset + end + len("}}")}, c.offset)
	return c.openContainer(span, end-len(content), end, len("}}"))
}

// parseInjection parses the {attributes} after an inline element. Unless that is an image, one word in braces is text.
func parseInjection(c *cursor) ast.Node {
	attrs, length := cutInjection(c)
	previous := c.parent.LastChild()
	isExplicit := strings.ContainsAny(c.rest[:length], ":,#") || attrs.Has(doc.ClassSecret)
	before := getLastRune(strings.TrimSuffix(c.Markdown[:c.offset], " "))
	if length == 0 || !FollowsImage(c.Input, previous) && (!isExplicit || !strings.ContainsRune(")*_>`}", before)) {
		return nil
	}
	if space, ok := previous.(*ast.Text); ok && c.GetText(GetSegment(space)) == " " {
		c.parent.RemoveChild(space)
	} else if ok && !attrs.Has(doc.ClassSecret) {
		return c.consume(length, parser.Nil)
	}
	return c.consume(length, initNode(&AttributeList{Attrs: attrs, Stop: c.offset + length}, c.offset))
}

// parseBrewColon parses the non-breaking spaces :> and :>>, and the :: of "Term :: definition", which ends its line.
func parseBrewColon(c *cursor) ast.Node {
	if count := countLeading(c.rest[1:], ">"); count > 0 {
		return c.replace(count+1, strings.Repeat("\u00a0", count), nil)
	}
	if !strings.HasPrefix(c.rest, "::") {
		return nil
	}
	return c.replace(len("::")+countLeading(c.rest[len("::"):], " \t"), " ", &Directive{Name: HardBreak})
}

var brewAlignments = map[string]string{":-": "left", ":-:": "center", "-:": "right"}

// transformBrewParagraph handles a paragraph aligned by :-, :-: or -:, and a term whose definitions start with ::.
func transformBrewParagraph(s *state, paragraph *ast.Paragraph) {
	if !s.IsHomebrewery {
		return
	}
	lines, parent := paragraph.Source(), paragraph.Parent()
	prefix, _, hasText := strings.Cut(s.GetText(s.Trim(lines[0])), " ")
	if alignment := brewAlignments[prefix]; alignment != "" && hasText {
		directive := &Directive{Offset: lines[0].Start, Name: Attributes, Attrs: doc.NewClassAttrs(alignment)}
		parent.InsertBefore(paragraph, initNode(&Marker{Directive: directive}, lines[0].Start))
		lines[0].Start += len(prefix) + len(" ")
		return
	}
	startsDefinition := func(line Segment) bool { return strings.HasPrefix(s.GetText(line), "::") }
	if len(lines) < 2 || !startsDefinition(lines[1]) || strings.Contains(s.GetText(lines[0]), "::") {
		return
	}
	list, isContinued := paragraph.PreviousSibling().(*extensionast.DefinitionList)
	if !isContinued {
		list = extensionast.NewDefinitionList()
		parent.InsertBefore(paragraph, list)
	}
	term := extensionast.NewDefinitionTerm()
	term.AppendSource(s.Trim(lines[0]))
	list.AppendChild(term)
	for lines = lines[1:]; len(lines) > 0; {
		end := slices.IndexFunc(lines[1:], startsDefinition) + 1
		if end == 0 {
			end = len(lines)
		}
		lines[0].Start += len("::")
		description := extensionast.NewDefinitionDescription()
		description.AppendChild(newParagraph(s, lines[:end]...))
		list.AppendChild(description)
		lines = lines[end:]
	}
	setLines(paragraph, nil)
}

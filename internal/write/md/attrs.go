package md

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/project/svg"
	"rulebook/internal/write/fragment"
)

// GitHub would print pandoc's braces and colons, so attributes are written as
// HTML, or in a comment. Both read back as they were.

// formatAttributeComment returns the comment that gives a block its attributes, or "".
func formatAttributeComment(attrs doc.Attrs) string {
	if attrs.IsZero() {
		return ""
	}
	var attributes []string
	if attrs.ID != "" {
		attributes = append(attributes, `id="`+attrs.ID+`"`)
	}
	if len(attrs.Classes) > 0 {
		attributes = append(attributes, `class="`+strings.Join(attrs.Classes, " ")+`"`)
	}
	for _, s := range attrs.Settings {
		attributes = append(attributes, s.Key+`="`+strings.ReplaceAll(s.Value, `"`, "'")+`"`)
	}
	return "<!-- {" + strings.NewReplacer(">", "", "\n", " ").Replace(strings.Join(attributes, " ")) + "} -->\n"
}

// removeClasses returns a copy of attrs without classes.
func removeClasses(attrs doc.Attrs, classes ...string) doc.Attrs {
	attrs.RemoveClass(classes...)
	return attrs
}

// formatHTMLAttrs returns attrs as HTML attributes, with a final alignment class converted to align, which GitHub
// supports.
func formatHTMLAttrs(attrs doc.Attrs) string {
	align := ""
	if n := len(attrs.Classes); n > 0 {
		if last := attrs.Classes[n-1]; doc.IsAlignment(last) {
			attrs.Classes, align = attrs.Classes[:n-1], last
		}
	}
	return strings.ReplaceAll(fragment.New(fragment.Hooks{}).FormatAttrs(attrs), "\n", " ") +
		fragment.FormatAttr("align", align)
}

// formatDiv writes a box as a blockquote, which is the closest element that GitHub renders.
func (w *writer) formatDiv(div *doc.Div) string {
	if kind := div.SidebarKind(); len(div.Title) > 0 {
		return formatAttributeComment(removeClasses(div.Attrs, doc.SidebarAttrs(kind).Classes...)) +
			prefixLines("> ", "> ", w.formatSidebar(div))
	}
	if div.IsBox() {
		return formatAttributeComment(div.Attrs) + prefixLines("> ", "> ", w.formatBlocks(div.Blocks, false))
	}
	return "<div" + formatHTMLAttrs(div.Attrs) + ">\n\n" + w.formatBlocks(div.Blocks, false) + "\n\n</div>"
}

func (p *inlineWriter) addImage(image *doc.Image) {
	url := image.URL
	if image.Asset != nil {
		url = image.Asset.Path
	}
	if image.IsZero() {
		p.addBracketedLink("![", image.Alt, url, image.Title)
		return
	}
	attrs := image.Attrs
	attrs.Settings = nil
	tag := "<img" + fragment.FormatAttr("src", url) + fragment.FormatAttr("alt", doc.Plain(image.Alt)) +
		fragment.FormatAttr("title", image.Title)
	for _, s := range image.Settings {
		if s.Key != "width" && s.Key != "height" {
			attrs.Settings = append(attrs.Settings, s)
		} else {
			tag += fragment.FormatAttr(s.Key, convertSizeForGitHub(s.Value))
		}
	}
	p.addToken(markupToken, tag+formatHTMLAttrs(attrs)+">")
}

// convertSizeForGitHub returns size in pixels or percent. GitHub would read 2in as 2 pixels.
func convertSizeForGitHub(size string) string {
	const em = 16
	if pixels, ok := svg.ParseLength(size, 0, em); ok && strings.ContainsFunc(size, unicode.IsLetter) {
		return strconv.FormatFloat(max(math.Round(pixels), 1), 'f', 0, 64)
	}
	return size
}

// addSpan adds span. A math span uses GitHub's syntax for TeX.
func (p *inlineWriter) addSpan(span *doc.Span) {
	if tex := doc.Plain(span.Inlines); slices.Equal(span.Classes, []string{"math"}) && !strings.Contains(tex, "`") {
		p.addToken(markupToken, "$`"+tex+"`$")
		return
	}
	p.addElement("span", formatHTMLAttrs(span.Attrs), span.Inlines)
}

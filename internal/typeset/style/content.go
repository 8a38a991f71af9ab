package style

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
)

// Content is the value of the content property.
type Content []ContentItem

// ContentItem is Text, an Image or, if Function is set, a value that layout supplies: "counter" or "string" with a
// Name, "content" for the element's own text, or "target-counter" for the page of a link's target.
type ContentItem struct {
	Text, Function, Name string
	Image                *doc.Image
	// Option is the counter style, or which of a page's assignments string() selects.
	Option string
}

// StringSet assigns Content to a named string, which running heads can print.
type StringSet struct {
	Name    string
	Content Content
}

// Text concatenates the items. evaluate returns the text of an item that has a Function, and may be nil.
func (c Content) Text(evaluate func(ContentItem) string) string {
	var text strings.Builder
	for _, item := range c {
		if text.WriteString(item.Text); item.Function != "" && evaluate != nil {
			text.WriteString(evaluate(item))
		}
	}
	return text.String()
}

func parseContent(b builder, values css.Values) (Content, bool) {
	if keyword := values.Keyword(); keyword == "none" || keyword == "normal" {
		return nil, true
	}
	// The text after a slash is alternative text. Generated content is an artifact in the PDF, so it has none.
	content, ok := newSequenceParser(parseContentItem)(b, values.Split("/")[0])
	return content, ok && !slices.ContainsFunc(content, func(item ContentItem) bool {
		switch {
		case item.Image != nil || item.Function == "target-counter":
			return !b.isGenerated()
		case b.element.Tag == pageMarginTag:
			return item.isElementCounter()
		}
		return item.Function != "" && !item.isElementCounter()
	})
}

// isElementCounter reports whether the item is a counter other than page and pages.
func (i ContentItem) isElementCounter() bool {
	return i.Function == "counter" && i.Name != "page" && i.Name != "pages"
}

// GeneratedText returns the text of a pseudo-element.
func (s *Style) GeneratedText() string { return s.Content.Text(s.FormatCounter) }

// InlineImage returns the image as a node within a line of text.
func (i Image) InlineImage() *doc.Image {
	image := &doc.Image{Asset: i.File, InlineWithText: true}
	image.Pos = i.Pos
	return image
}

func parseStringSet(b builder, values css.Values) (StringSet, bool) {
	content, ok := newSequenceParser(parseContentItem)(b, values[1:])
	ok = ok && !slices.ContainsFunc(content, func(item ContentItem) bool {
		return item.Image != nil || strings.HasSuffix(item.Function, "counter") && !item.isElementCounter()
	})
	return StringSet{Name: values[0].Text, Content: content}, ok && values[0].Kind == css.Ident
}

func parseContentItem(b builder, values css.Values) (ContentItem, bool) {
	v, args := values[0], values[0].Args
	isLinkTarget := v.IsFunction("target-counter") && len(args) > 2 && args[0].IsFunction("attr") &&
		len(args[0].Args) > 0 && args[0].Args[0].Keyword() == "href"
	if isLinkTarget {
		args = args[2:]
	}
	item := ContentItem{Function: v.Text}
	if len(args) > 0 {
		item.Name = args[0].Text
	}
	if len(args) > 2 {
		item.Option = args[2].Keyword()
	}
	switch {
	case v.Kind == css.String:
		return ContentItem{Text: v.Text}, true
	case v.File != nil:
		return ContentItem{Image: Image{File: v.File, Pos: v.Pos}.InlineImage()}, true
	case v.IsFunction("attr"):
		name := strings.ToLower(item.Name)
		text, _ := b.element.Attribute(name)
		// An Element has its id only if a selector tests it.
		return ContentItem{Text: text}, len(args) == 1 && isSupportedAttribute(name) && name != "id"
	case v.IsFunction("counter"), isLinkTarget && item.Name == "page":
		return item, item.Name != "" && (len(args) < 3 || hasKeyword(counterStyles, args[2]))
	case v.IsFunction("string"):
		return item, slices.Contains([]string{"", "first", "start", "last", "first-except"}, item.Option)
	}
	return item, v.IsFunction("content") && (item.Name == "" || item.Name == "text")
}

var (
	counterStyles = map[string]doc.Numbering{
		"decimal": "", "decimal-leading-zero": "", "lower-roman": "i", "upper-roman": "I",
		"lower-alpha": "a", "upper-alpha": "A", "lower-latin": "a", "upper-latin": "A",
	}
	bullets = map[string]string{"disc": `"•`, "circle": `"◦`, "square": `"▪`, "none": `"`}
)

func parseListStyle(_ builder, values css.Values) (string, bool) {
	if bullet, ok := bullets[values.Keyword()]; ok {
		return bullet, true
	}
	if len(values) == 1 && values[0].Kind == css.String {
		return `"` + strings.TrimSpace(values[0].Text), true
	}
	return values.Keyword(), len(values) == 1 && hasKeyword(counterStyles, values[0])
}

// BulletText returns the text of a list item's marker. It reports false if the item is numbered.
func (s *Style) BulletText() (string, bool) {
	if s.Marker != nil && s.Marker.Content != nil {
		return strings.TrimSpace(s.Marker.GeneratedText()), true
	}
	return strings.CutPrefix(cmp.Or(s.ListStyle, bullets["disc"]), `"`)
}

// FormatNumber formats number in a counter style such as "upper-roman".
func FormatNumber(counterStyle string, number int) string {
	if counterStyle == "decimal-leading-zero" && number >= 0 && number < 10 {
		return "0" + strconv.Itoa(number)
	}
	return counterStyles[counterStyle].Label(number)
}

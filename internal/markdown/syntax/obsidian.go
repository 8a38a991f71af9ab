package syntax

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
	"rulebook/internal/source"
)

// wikilink is [[name#fragment|label]]. Of several fragments, as in [[Note#A#B]], it keeps the last.
type wikilink struct {
	isEmbed               bool
	name, fragment, label Segment
	length                int
	// path is the file that name resolves to, or "".
	path string
}

func scanWikilink(c *cursor) (link wikilink, ok bool) {
	rest, isEmbed := strings.CutPrefix(c.peekAhead(), "!")
	content, isOpened := strings.CutPrefix(rest, "[[")
	end := strings.IndexAny(content, "[]")
	if !isOpened || end < 0 || !strings.HasPrefix(content[end:], "]]") {
		return wikilink{}, false
	}
	start := c.offset + len(c.peekAhead()) - len(content)
	target, label, _ := strings.Cut(content[:end], "|")
	target = strings.TrimSuffix(target, `\`)
	name, _, hasFragment := strings.Cut(target, "#")
	link = wikilink{
		isEmbed: isEmbed, length: start - c.offset + end + len("]]"),
		name:  c.Trim(text.NewSegment(start, start+len(name))),
		label: c.Trim(text.NewSegment(start+end-len(label), start+end)),
	}
	if hasFragment {
		link.fragment = c.Trim(text.NewSegment(start+strings.LastIndex(target, "#")+1, start+len(target)))
	}
	if hasFragment || !link.name.IsEmpty() {
		link.path, ok = c.FindFile(source.Unmask(c.GetText(link.name)))
		c.HasResolvedWikilink = c.HasResolvedWikilink || ok
	}
	return link, true
}

// openEmbed parses ![[Note]] on a line of its own.
func openEmbed(c *cursor) (ast.Node, parser.State) {
	indented := strings.TrimRight(c.Markdown[:c.offset], " \t>")
	if link, ok := scanWikilink(c); ok && link.length == len(c.rest) && !c.IsTemplated &&
		(indented == "" || strings.HasSuffix(indented, "\n")) &&
		strings.EqualFold(path.Ext(link.path), ".md") && !strings.HasSuffix(link.path, ".excalidraw.md") {
		embed := initNode(&Embed{Path: link.path, Fragment: c.GetText(link.fragment)}, c.offset)
		embed.AppendSource(c.getRestSegment())
		return c.consumeLine(embed)
	}
	return nil, parser.NoChildren
}

// parseWikilink parses [[Note#Heading|label]] as a link, and ![[map.png|200]] as an image.
func parseWikilink(c *cursor) ast.Node {
	link, ok := scanWikilink(c)
	name := source.Unmask(c.GetText(link.name))
	if !ok || c.IsTemplated && !c.IsVault ||
		link.path == "" && (isInlineRoll(name) || strings.HasPrefix(c.rest[link.length:], "(")) {
		return nil
	}
	if link.isEmbed && IsImagePath(cmp.Or(link.path, name)) {
		return parseWikiImage(c, link)
	}
	url := "/" + EscapePath(cmp.Or(link.path, name))
	if strings.HasPrefix(c.GetText(link.fragment), "^") { // A block has no anchor.
		link.fragment = Segment{}
	} else if !link.fragment.IsEmpty() {
		url += "#" + strings.ReplaceAll(source.Unmask(c.GetText(link.fragment)), "%", "%25")
	}
	node := initNode(ast.NewLink(text.NewSingleLineValue(source.Mask(url), nil)), c.offset)
	if !link.label.IsEmpty() {
		return c.openContainer(node, link.label.Start-c.offset, link.length-len("]]"), len("]]"))
	}
	start := link.name.Start + strings.LastIndex(c.GetText(link.name), "/") + 1
	node.AppendChild(newText(start, start+len(strings.TrimSuffix(c.Markdown[start:link.name.Stop], ".md"))))
	if !link.fragment.IsEmpty() {
		if name != "" {
			node.AppendChild(initNode(&Replacement{Text: " › "}, link.name.Stop))
		}
		node.AppendChild(newText(link.fragment.Start, link.fragment.Stop))
	}
	return c.consume(link.length, node)
}

// isInlineRoll reports whether content, between double brackets, is a roll of Roll20 or Foundry, or a citation.
func isInlineRoll(content string) bool {
	command, _, _ := strings.Cut(content, " ")
	dice := strings.TrimLeftFunc(content, unicode.IsDigit)
	return strings.HasPrefix(command, "/") && isName(command[1:]) || strings.Contains(content, "@") ||
		!strings.ContainsFunc(content, unicode.IsLetter) ||
		strings.IndexAny(dice, "dD") == 0 && strings.IndexAny(dice[1:], "0123456789%F") == 0
}

// IsImagePath reports whether file has the extension of a supported image format.
func IsImagePath(file string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}, strings.ToLower(path.Ext(file)))
}

// EscapePath percent-encodes the characters of a file path that are special in a link destination.
var EscapePath = strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F", ":", "%3A").Replace

// parseWikiImage reads the options after an image's name: a size, an alignment, or alternative text.
func parseWikiImage(c *cursor, link wikilink) ast.Node {
	if link.path == "" {
		c.WarnOncef(c.offset, MissingImageFormat, c.GetText(link.name))
		return c.consume(link.length, parser.Nil)
	}
	image := initNode(ast.NewImage(text.NewSingleLineValue(source.Mask("/"+EscapePath(link.path)), nil)), c.offset)
	attrs := doc.Attrs{Pos: c.Pos(c.offset)}
	options := strings.ReplaceAll(c.GetText(link.label), `\|`, "|") + "|" + c.GetText(link.fragment)
	for option := range strings.SplitSeq(options, "|") {
		if option = strings.TrimSpace(option); doc.IsAlignment(option) || IsSecretName(option) {
			AddClasses(&attrs, option)
		} else if !setImageSize(&attrs, option) && option != "" && !image.HasChildren() {
			image.AppendChild(initNode(&Replacement{Text: source.Unmask(option)}, c.offset))
		}
	}
	c.parent.AppendChild(image)
	return c.consume(link.length, initNode(&AttributeList{Attrs: attrs, Stop: c.offset + link.length}, c.offset))
}

// MissingImageFormat is the warning for an image that another tool would show as missing.
const MissingImageFormat = "there is no image %s, so it is left out"

// setImageSize applies a size such as 200 or 200x100 to attrs, and reports whether size is one.
func setImageSize(attrs *doc.Attrs, size string) bool {
	isNumber := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	width, height, hasHeight := strings.Cut(size, "x")
	if !isNumber(width) || hasHeight && !isNumber(height) {
		return false
	}
	SetAttribute(attrs, "width", width, attrs.Pos)
	if hasHeight {
		SetAttribute(attrs, "height", height, attrs.Pos)
	}
	return true
}

// splitImageSize moves the size in ![Map|200](map.png) to an AttributeList. It returns the last node to append.
func splitImageSize(c *cursor, image *ast.Image) ast.Node {
	last, ok := image.LastChild().(*ast.Text)
	if !ok {
		return image
	}
	alt, size, hasSize := strings.CutLast(c.GetText(GetSegment(last)), "|")
	list := initNode(&AttributeList{Attrs: doc.Attrs{Pos: c.Pos(last.Pos())}, Stop: c.offset}, c.offset)
	if !hasSize || !setImageSize(&list.Attrs, size) {
		return image
	}
	last.Value = last.Value.WithStop(last.Pos() + len(strings.TrimSuffix(alt, `\`)))
	c.parent.AppendChild(image)
	return list
}

// measurePipedSyntax returns the index of the end of a wikilink, an image size or a dice roll that starts s. A pipe
// in those does not end a table cell. It returns 0 if s starts with anything else.
func measurePipedSyntax(s *state, rest string) int {
	rest = rest[:min(len(rest), maxLookahead)]
	end := strings.IndexAny(rest[1:], "[]`") + 1
	switch {
	case !s.IsExtended() || end == 0:
	case strings.HasPrefix(rest, "[[") && (s.IsVault || !s.IsTemplated):
		if end = strings.IndexAny(rest[2:], "[]") + 2; strings.HasPrefix(rest[end:], "]]") {
			return end
		}
	case strings.HasPrefix(rest, "`dice") && rest[end] == '`':
		return end
	case strings.HasPrefix(rest[end:], "]("):
		if _, size, _ := strings.Cut(rest[:end], "|"); setImageSize(&doc.Attrs{}, size) {
			return end
		}
	}
	return 0
}

func isBlockID(s string) bool {
	return len(s) > 2 && s[0] == '^' && isAlphanumeric(rune(s[1])) && isName(s[1:])
}

// openBlockID parses a ^block-id on a line of its own, which names the block above it.
func openBlockID(c *cursor) (ast.Node, parser.State) {
	if !isBlockID(c.rest) {
		return nil, parser.NoChildren
	}
	return c.consumeLine(newDirectiveMarker(c, Directive{Name: BlockID, Args: []string{c.rest}, IsBelow: true}))
}

// parseBlockID parses a ^block-id at the end of a line. A short number is an exponent instead.
func parseBlockID(c *cursor) ast.Node {
	id := strings.TrimRight(c.rest, " \t")
	if !c.IsVault || !isBlockID(id) || len(id) <= len("^1000") && !strings.ContainsFunc(id, unicode.IsLetter) {
		return nil
	}
	return c.replace(len(id), "", &Directive{Offset: c.offset, Name: BlockID, Args: []string{id}})
}

// cutTag reads a #tag or #nested/tag from the start of s. The tag is "" if there is none.
func cutTag(s string) (tag, rest string) {
	tag, rest = CutWhile(strings.TrimPrefix(s, "#"), func(r rune) bool { return IsNameRune(r) || r == '/' })
	if !strings.HasPrefix(s, "#") || !strings.ContainsFunc(tag, unicode.IsLetter) {
		return "", s
	}
	return tag, rest
}

// parseTag reduces #lore/gods to its last word.
func parseTag(c *cursor) ast.Node {
	if tag, _ := cutTag(c.rest); tag != "" && unicode.IsSpace(c.reader.PrecedingCharacter()) {
		return c.consume(len("#")+strings.LastIndex(strings.TrimRight(tag, "/"), "/")+1, parser.Nil)
	}
	return nil
}

func isTagLine(line string) bool {
	for line != "" {
		tag, rest := cutTag(line)
		if tag == "" {
			return false
		}
		line = strings.TrimLeft(rest, " \t")
	}
	return true
}

// parseDataviewField prints "key:: value" and "[key:: value]" as "key: value", and "(key:: value)" as the value.
func parseDataviewField(c *cursor) ast.Node {
	rest := c.peekAhead()
	if rest[0] == ':' {
		length, before := countLeading(rest, ":"), c.reader.PrecedingCharacter()
		after := getFirstRune(rest[length:] + " ")
		if (length == 2 || length == 3) && (isAlphanumeric(before) || before == '*' || before == '_') &&
			(unicode.IsSpace(after) || after == '*' || after == '_') {
			return c.replace(length, ":", nil)
		}
		return nil
	}
	keyEnd := strings.IndexAny(rest[1:], ":[]()") + 1
	if keyEnd < 2 || !strings.HasPrefix(rest[keyEnd:], "::") || !unicode.IsSpace(getFirstRune(rest[keyEnd+2:])) {
		return nil
	}
	start, end := 1, FindCloser(rest, 0, '[', ']')
	if rest[0] == '(' {
		value := strings.TrimLeftFunc(rest[keyEnd+2:], unicode.IsSpace)
		start, end = len(rest)-len(value), FindCloser(rest, 0, '(', ')')
	}
	if end < 0 || strings.IndexAny(rest[end+1:], "({") == 0 {
		return nil
	}
	return c.openContainer(nil, start, end, 1)
}

package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
	"rulebook/internal/source"
)

// FenceTag is the tag name of a fenced div, which nests with HTML elements.
const FenceTag = ":::"

// UnmatchedCloserFormat is the error for a closing fence or tag that closes nothing, after a secret.
const UnmatchedCloserFormat = "this %s closes nothing, so the secret above it may end earlier than you mean"

// Directive is an instruction to the converter, such as <!-- pagebreak --> or a line of attributes.
type Directive struct {
	Offset int
	Name   string
	Args   []string
	Attrs  doc.Attrs
	// IsBelow is set if the directive applies to the previous block instead of the next.
	IsBelow bool
}

// The names of directives. An author writes the first five in comments.
const (
	PageBreak   = "pagebreak"
	ColumnBreak = "columnbreak"
	Form        = "form"
	Plot        = "plot"
	LintIgnore  = "lint-ignore"
	Attributes  = "attributes"
	// BlockID names a block for Obsidian's embeds.
	BlockID = "block-id"
	// TableOfContents is kramdown's {:toc}, which replaces the list above it.
	TableOfContents = "toc"
	// HardBreak makes the next line break a hard one, and EndDiv closes a div after the current block.
	HardBreak = "hard-break"
	EndDiv    = "end-div"
)

// ParseDirective returns the directive in the content of an HTML comment, or nil for an ordinary comment. The
// directive is at offset, and so is the <!-- before content.
func (in *Input) ParseDirective(content string, offset int) *Directive {
	words := strings.Fields(strings.ReplaceAll(source.Unmask(content), ",", " "))
	if len(words) == 0 {
		return nil
	}
	start, stop := min(offset+len("<!--"), len(in.Markdown)), min(offset+len("<!--")+len(content), len(in.Markdown))
	if attrs, ok := in.parseOnlyAttributes(in.Trim(text.NewSegment(start, stop))); ok {
		return &Directive{Offset: offset, Name: Attributes, Attrs: attrs}
	}
	joined := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(strings.Join(words, "")))
	switch name := strings.ToLower(words[0]); {
	case slices.Contains([]string{PageBreak, ColumnBreak, Form}, joined):
		return &Directive{Offset: offset, Name: joined}
	case name == LintIgnore, name == Plot && len(words) <= 2:
		return &Directive{Offset: offset, Name: name, Args: words[1:]}
	}
	return nil
}

// breakCommands maps the commands of LaTeX and Homebrewery to directive names.
var breakCommands = map[string]string{
	`\page`: PageBreak, `\newpage`: PageBreak, `\pagebreak`: PageBreak, `\clearpage`: PageBreak,
	`\pagebreakNum`: PageBreak, `\column`: ColumnBreak, `\columnbreak`: ColumnBreak,
}

// openMarker parses a break command, a line of attributes or a fence of colons.
func openMarker(c *cursor) (ast.Node, parser.State) {
	if name := breakCommands[strings.TrimSuffix(c.rest, "{}")]; name != "" {
		return c.consumeLine(newDirectiveMarker(c, Directive{Name: name}))
	}
	if c.rest == "{:toc}" || c.rest == "{: toc}" || c.rest == "{: toc }" {
		return c.consumeLine(newDirectiveMarker(c, Directive{Name: TableOfContents, IsBelow: true}))
	}
	if attrs, ok := c.parseOnlyAttributes(c.getRestSegment()); ok {
		return c.consumeLine(newAttributeMarker(c, attrs))
	}
	if !strings.HasPrefix(c.rest, FenceTag) {
		return nil, parser.NoChildren
	}
	if fence := parseFence(c); fence != nil {
		return c.consumeLine(fence)
	}
	if strings.Contains(c.rest, "{") {
		c.Warnf(c.offset, "these attributes are invalid, so this line is printed as text; "+
			"write them as in ::: {.wide #name width=40%%}")
	}
	return nil, parser.NoChildren
}

func newDirectiveMarker(c *cursor, directive Directive) *Marker {
	directive.Offset = c.offset
	return initNode(&Marker{Directive: &directive}, c.offset)
}

// newAttributeMarker applies attrs to the block directly above the line, or else to the next block.
func newAttributeMarker(c *cursor, attrs doc.Attrs) *Marker {
	above := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(c.Markdown[:c.offset], " \t>"), "\n"), " \t>")
	isBelow := c.parent.HasChildren() && !strings.HasSuffix(above, "\n")
	return newDirectiveMarker(c, Directive{Name: Attributes, Attrs: attrs, IsBelow: isBelow})
}

// parseFence parses :::, ::: {attributes}, or ::: name with an optional title and attributes. It returns nil for text.
func parseFence(c *cursor) *Marker {
	fence := initNode(&Marker{Tag: FenceTag}, c.offset)
	header := c.Trim(c.getRestSegment().WithStart(c.offset + countLeading(c.rest, ": \u00a0")))
	if header.IsEmpty() {
		if c.openFences == 0 {
			if c.hasSecretFence {
				c.Errorf(c.offset, UnmatchedCloserFormat, FenceTag)
			}
			return nil
		}
		c.openFences, fence.IsClosing = c.openFences-1, true
		return fence
	}
	header = c.Trim(header.WithStop(header.Start + len(strings.TrimRight(c.GetText(header), ":\u00a0"))))
	var ok bool
	if fence.Attrs, ok = c.parseOnlyAttributes(header); !ok && !parseNamedFence(c, fence, header) {
		return nil
	}
	c.openFences, c.hasSecretFence = c.openFences+1, c.hasSecretFence || fence.Attrs.Has(doc.ClassSecret)
	return fence
}

// parseNamedFence fills fence from a header as VuePress, Docusaurus and MyST write it, and reports whether it is valid.
func parseNamedFence(c *cursor, fence *Marker, header Segment) bool {
	name, rest := CutWhile(strings.TrimPrefix(strings.TrimPrefix(c.GetText(header), "{"), "."), IsNameRune)
	rest = strings.TrimPrefix(rest, "}")
	if !unicode.IsLetter(getFirstRune(name)) || rest != "" && countLeading(rest, " \t\u00a0[{") == 0 {
		return false
	}
	fence.Attrs = doc.Attrs{Pos: c.Pos(header.Start)}
	AddClasses(&fence.Attrs, name)
	title := header.WithStart(header.Stop - len(rest))
	if start := strings.LastIndex(rest, "{"); start >= 0 && strings.HasSuffix(rest, "}") {
		attrs, ok := c.parseOnlyAttributes(title.WithStart(title.Start + start))
		if !ok {
			return false
		}
		fence.Attrs.Merge(attrs)
		title.Stop = title.Start + start
	}
	if title = c.Trim(title); strings.HasPrefix(rest, "[") && strings.HasSuffix(c.GetText(title), "]") {
		title = text.NewSegment(title.Start+1, title.Stop-1)
	}
	if !title.IsEmpty() {
		fence.AppendSource(title)
	}
	return !strings.HasPrefix(c.GetText(title), "{")
}

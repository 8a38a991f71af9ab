package secret

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/source/lazy"
)

// AddLabels labels each secret of chapter with text in the language l, so that every format and a screen reader show
// it. A label is part of its secret.
func AddLabels(chapter *doc.Chapter, l locale.Locale) {
	labels := labeler{locale: l, pos: chapter.Pos}
	chapter.Blocks = labels.labelBlocks(chapter.Blocks)
	for _, note := range chapter.Notes {
		note.Blocks = labels.labelBlocks(note.Blocks)
	}
	if heading := chapter.FirstHeading(); IsSecret(chapter) && heading == nil {
		chapter.Blocks = slices.Insert(chapter.Blocks, 0, labels.newNotice("secret_chapter"))
	} else if IsSecret(chapter) && !IsSecret(heading) {
		chapter.Blocks = slices.Insert(chapter.Blocks, 1, labels.newNotice("secret_chapter"))
	}
}

type labeler struct {
	locale locale.Locale
	pos    diag.Pos
}

func (l labeler) newText(value string) []doc.Inline {
	return []doc.Inline{&doc.Text{Value: value, Pos: l.pos}}
}

func (l labeler) newLabel(key string) doc.Block {
	return &doc.Paragraph{
		Inlines: []doc.Inline{&doc.Styled{Format: doc.Strong, Inlines: l.newText(l.locale.Translate(key))}},
	}
}

func (l labeler) newNotice(key string) doc.Block {
	return &doc.Div{Attrs: doc.NewClassAttrs(doc.ClassSecret), Blocks: []doc.Block{l.newLabel(key)}}
}

func (l labeler) labelBlocks(blocks []doc.Block) (labeled []doc.Block) {
	for _, block := range blocks {
		for _, slot := range doc.BlockSlots(block) {
			*slot = l.labelBlocks(*slot)
		}
		l.labelTextRuns(block)
		switch {
		case !IsSecret(block):
			labeled = append(labeled, block)
		case doc.IsHeading(block):
			labeled = append(labeled, block, l.newNotice("secret_section"))
		default:
			labeled = append(labeled, l.wrapInBox(block))
		}
	}
	return labeled
}

func (l labeler) labelTextRuns(block doc.Block) {
	switch b := block.(type) {
	case *doc.Heading:
		return // A label would change its anchor.
	case *doc.ImageBlock:
		l.labelInlines(b.Image.Alt)
	case *doc.Plot:
		l.labelTextRuns(b.Table)
	}
	for _, slot := range doc.TextRunSlots(block) {
		l.labelInlines(*slot)
	}
}

// wrapInBox makes a labeled sidebar of block. A box, or a block with headings that the table of contents must list,
// only gets a label above it.
func (l labeler) wrapInBox(block doc.Block) *doc.Div {
	attrs, label := block.(doc.Attributed).Attributes(), l.locale.Translate("secret")
	attrs.RemoveClass(doc.ClassSecret)
	box := &doc.Div{Attrs: doc.Attrs{Pos: attrs.Pos}, Blocks: []doc.Block{block}}
	if attrs.RemoveClass(doc.ClassWide) {
		box.AddClass(doc.ClassWide)
	}
	div, isDiv := block.(*doc.Div)
	switch {
	case isDiv && div.Has(doc.ClassSidebar):
		div.AddClass(box.Classes...)
		if box = div; len(div.Title) == 0 {
			div.Title = l.newText(label)
		} else if !strings.EqualFold(doc.Plain(div.Title), label) {
			div.Title = append(l.newText(label+": "), div.Title...)
		}
	case attrs.IsBox() || slices.ContainsFunc(slices.Collect(doc.SectionBlocks(box.Blocks)), doc.IsHeading):
		box.Blocks = slices.Insert(box.Blocks, 0, l.newLabel("secret"))
	default:
		box.AddClass(doc.SidebarAttrs("important").Classes...)
		if box.Title = l.newText(label); isDiv && div.IsZero() {
			box.Blocks = div.Blocks
		}
	}
	box.AddClass(doc.ClassSecret)
	return box
}

func (l labeler) labelInlines(inlines []doc.Inline) {
	for i, inline := range inlines {
		if !IsSecret(inline) {
			if slot := doc.InlineSlot(inline); slot != nil {
				l.labelInlines(*slot)
			}
			continue
		}
		span, isSpan := inline.(*doc.Span)
		if !isSpan {
			span = &doc.Span{Attrs: doc.NewClassAttrs(doc.ClassSecret), Inlines: []doc.Inline{inline}}
		}
		span.Inlines = slices.Concat(l.newText("["+l.locale.Translate("secret")+": "), span.Inlines, l.newText("]"))
		inlines[i] = span
	}
}

var writtenClass = lazy.Regexp(`(?i)class="[^"]*\bsecret\b|\{[^{}\n]*\.secret\b`)

// IsInMarkdown reports whether markdown, which a build has written, contains a secret.
func IsInMarkdown(markdown string) bool { return writtenClass().MatchString(markdown) }

package tree

import (
	"cmp"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/replaced"
	"rulebook/internal/typeset/style"
)

// minMarginNoteWidth is the narrowest outer margin, in ems of the note, that can hold a margin note.
const minMarginNoteWidth = 6

// hasBlockPlacement reports whether the classes of image take it out of its paragraph.
func hasBlockPlacement(image *doc.Image) bool {
	return image.Asset != nil && (image.Placement() != "" ||
		slices.ContainsFunc([]string{doc.ClassSpread, doc.ClassFill, doc.ClassMarginNote}, image.Has))
}

// IsSideImage reports whether the classes of image put it beside the text.
func IsSideImage(image *doc.Image) bool {
	return image.Placement() == doc.ClassLeft || image.Placement() == doc.ClassRight || image.Has(doc.ClassMarginNote)
}

// HoistFloats returns blocks with a block of its own for each placed image and margin note in a paragraph. Those that
// stand beside the text come before the paragraph.
func HoistFloats(blocks []doc.Block) []doc.Block {
	isHoisted := func(node doc.Inline) bool {
		image, isImage := node.(*doc.Image)
		span, isSpan := node.(*doc.Span)
		return isImage && hasBlockPlacement(image) || isSpan && span.Has(doc.ClassMarginNote)
	}
	var result []doc.Block
	for i, node := range blocks {
		paragraph, ok := node.(*doc.Paragraph)
		if !ok || !slices.ContainsFunc(paragraph.Inlines, isHoisted) {
			if result != nil {
				result = append(result, node)
			}
			continue
		}
		if result == nil {
			result = append([]doc.Block{}, blocks[:i]...)
		}
		var after []doc.Block
		rest := &doc.Paragraph{Attrs: paragraph.Attrs}
		for _, child := range paragraph.Inlines {
			switch image, isImage := child.(*doc.Image); {
			case !isHoisted(child):
				rest.Inlines = append(rest.Inlines, child)
			case !isImage:
				span := child.(*doc.Span)
				result = append(result, &doc.Paragraph{Attrs: span.Attrs, Inlines: span.Inlines})
			case IsSideImage(image) || doc.Plain(rest.Inlines) == "":
				result = append(result, &doc.ImageBlock{Image: image, Caption: image.TitleText})
			default:
				after = append(after, &doc.ImageBlock{Image: image, Caption: image.TitleText})
			}
		}
		if len(rest.Inlines) > 0 {
			result = append(result, rest)
		}
		result = append(result, after...)
	}
	if result == nil {
		return blocks
	}
	return result
}

// applyPlacement returns s with the placement that the classes of node, or the style of its img element, specify.
func (b *Builder) applyPlacement(node doc.Block, s *style.Style) *style.Style {
	if figure, ok := node.(*doc.ImageBlock); ok && figure.Image.Asset != nil {
		image, img := figure.Image, s.ComputeChild(style.InlineElement(figure.Image))
		s = new(*s)
		s.ColumnSpan = s.ColumnSpan || img.ColumnSpan
		if img.Position != style.PositionStatic {
			s.Position, s.Inset, s.ZIndex = img.Position, img.Inset, img.ZIndex
		}
		if s.Floating = cmp.Or(img.Floating, s.Floating); img.ShapeOutside.Image.File != nil ||
			img.ShapeOutside.Outline(frame.Box{}) != nil {
			s.ShapeOutside, s.ShapeMargin, s.ShapeImageThreshold = img.ShapeOutside, img.ShapeMargin,
				img.ShapeImageThreshold
		}
		switch placement := image.Placement(); {
		case placement == doc.ClassWide || placement == doc.ClassFullPage || image.Has(doc.ClassSpread) ||
			image.Has(doc.ClassFill):
			s.Float, s.ColumnSpan = doc.AlignAuto, true
		case placement != "":
			s.Float, s.ColumnSpan = map[string]doc.Align{doc.ClassLeft: doc.AlignLeft,
				doc.ClassRight: doc.AlignRight}[placement], false
		}
	}
	// A note for which the margin is too narrow floats beside the text.
	if doc.GetAttrs(node).Has(doc.ClassMarginNote) && b.Page.MarginNoteWidth < minMarginNoteWidth*s.Size {
		s = new(*s)
		s.Float = doc.AlignRight
	}
	return s
}

// NewImageContext returns the formatting context of figure, which has the style s. Its caption is a child of parent.
func (b *Builder) NewImageContext(figure *doc.ImageBlock, s *style.Style, parent *frame.Element) *replaced.Image {
	img := new(*s.ComputeChild(style.InlineElement(figure.Image)))
	fit, position := cmp.Or(img.ObjectFit, s.ObjectFit), img.ObjectPosition
	if !img.HasObjectPosition() {
		position = s.ObjectPosition
	}
	if !img.HasEffects() {
		img.Effects = s.Effects
	}
	attributeFits := map[string]style.ObjectFit{"cover": style.ObjectFitCover, "contain": style.ObjectFitContain}
	img.ObjectFit, img.ObjectPosition = cmp.Or(attributeFits[figure.Image.Get("fit")], fit), position
	return &replaced.Image{
		Node: figure.Image, Style: img, Fonts: b.Layouter.Fonts,
		Caption: b.isolate(func() *box.Box { return b.buildCaption(figure.Caption, s, parent) }),
	}
}

func (b *Builder) buildImage(figure *doc.ImageBlock, s *style.Style, parent *frame.Element) *box.Box {
	if figure.Image.Asset == nil {
		return b.newParent(box.Container, s, func() []*box.Box {
			text := b.NewText(b.GetAnonymousStyle(s), parent.Add(frame.RoleParagraph), []doc.Inline{figure.Image}, 0)
			return appendBox([]*box.Box{text}, b.buildCaption(figure.Caption, s, parent))
		})
	}
	b.addAnchor(figure.Image)
	result := b.startBox(box.Image, s, b.Layouter.GetImageElement(parent, figure.Image))
	result.Context = b.NewImageContext(figure, s, parent)
	return b.endBox(result)
}

// AppendChapterArt adds figure, which has the style s, above the opener of a chapter. It returns the y on the page
// below which the chapter's content starts, or 0 if the image is in the flow.
func (b *Builder) AppendChapterArt(siblings *Siblings, figure *doc.ImageBlock, s *style.Style) (bottom float64) {
	count := len(siblings.Boxes)
	if b.Append(siblings, figure, s); len(siblings.Boxes) == count {
		return 0
	}
	b.RaisePenalty(fragment.KeepWithPreviousPenalty)
	result := siblings.Boxes[len(siblings.Boxes)-1]
	image := result.Context.(*replaced.Image)
	if image.IsAboveOpener = true; !figure.Image.Has(doc.ClassChapterArt) {
		return 0
	}
	art := replaced.ChapterArt{Image: image}
	result.Context = art
	return art.ComputeBottom(result, b.Page)
}

// buildCaption returns the caption of the figure with the style s, or nil.
func (b *Builder) buildCaption(inlines []doc.Inline, figure *style.Style, parent *frame.Element) *box.Box {
	s := figure.ComputeChild(style.Element{Tag: "figcaption"})
	if len(inlines) == 0 || s.Hidden {
		return nil
	}
	b.RaisePenalty(fragment.KeepWithPreviousPenalty)
	return b.NewText(s, parent.Add(frame.RoleCaption), inlines, fragment.AvoidPenalty)
}

func appendBox(boxes []*box.Box, optional *box.Box) []*box.Box {
	if optional == nil {
		return boxes
	}
	return append(boxes, optional)
}

func (b *Builder) buildPlot(plot *doc.Plot, s *style.Style, parent *frame.Element) []*box.Box {
	tableStyle := s.ComputeChild(style.BlockElement(plot.Table))
	labelStyle := tableStyle.TextStyle
	labelStyle.Size, labelStyle.Align = max(0.9*labelStyle.Size, s.Cascade().MinFontSize()), doc.AlignLeft
	b.addAnchor(plot.Table)
	drawing := b.startBox(box.Image, b.GetAnonymousStyle(s), parent.Add(frame.RoleFigure))
	uncaptioned := *plot.Table
	uncaptioned.Caption = nil
	drawing.Context = &replaced.Plot{
		Layouter: b.Layouter, Node: plot, LabelStyle: labelStyle, Accent: b.Accent, Grayscale: b.SaveInk,
		Fallback: b.isolate(func() *box.Box {
			return b.buildTable(&Siblings{Parent: Parent{s, parent}}, &uncaptioned, tableStyle)
		}),
	}
	return appendBox([]*box.Box{b.endBox(drawing)}, b.buildCaption(plot.Table.Caption, s, parent))
}

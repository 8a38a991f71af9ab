package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// addCovers adds the front cover and the title page. An image with the page's aspect ratio is the whole cover, and any
// other goes below the title.
func addCovers(d *documentLayout, isLongBook bool) {
	const ratioTolerance = 0.12
	image, isWholeCover := d.book.Cover, false
	if d.print.Cover.Applies(isLongBook || image != nil) {
		section, trim := d.root.Add(frame.RoleSection), frame.Box{Width: d.print.Width, Height: d.print.Height}
		isWholeCover = image != nil &&
			math.Abs(float64(image.Width)/float64(image.Height)*trim.Height/trim.Width-1) < ratioTolerance
		cover := &frame.Page{Width: trim.Width, Height: trim.Height}
		if isWholeCover {
			bounds := fitImage(image, style.InsetBox(trim, -d.print.Bleed), style.ObjectFitCover)
			cover.Items = []frame.Item{newCoverImage(d.book.Book, bounds, section)}
		} else {
			cover = layoutTitlePage(d, "title-page", image, section)
		}
		cover.Label, d.coverPages = d.book.Locale().Translate("cover"), []*frame.Page{cover}
	}
	hasPrinter := d.print.Printer != nil
	hasTitlePage := d.print.TitlePage.Applies(isWholeCover || hasPrinter)
	if len(d.coverPages) > 0 && d.styles.cascade.Mirror && (hasTitlePage || hasPrinter) {
		d.coverPages = append(d.coverPages, nil) // The inside of the cover is blank.
	}
	if hasPrinter {
		d.uncountedPages = len(d.coverPages)
	}
	if hasTitlePage {
		d.coverPages = append(d.coverPages, layoutTitlePage(d, "title-page inside", nil, d.root.Add(frame.RoleSection)))
	}
}

// fitImage returns the rectangle of image when it is centered on bounds with fit.
func fitImage(image *doc.Asset, bounds frame.Box, fit style.ObjectFit) frame.Box {
	width, height := image.Size()
	centered := style.Effects{ObjectPosition: [2]style.Length{{Fraction: 0.5}, {Fraction: 0.5}}}
	return centered.FitImage(bounds, width, height, fit)
}

func newCoverImage(book *doc.Book, bounds frame.Box, parent *frame.Element) frame.Image {
	element := parent.Add(frame.RoleFigure)
	element.Alt = book.Locale().Translate("cover") + ": " + book.Title
	return frame.Image{Box: bounds, Asset: book.Cover, Pos: book.CoverPos, Element: element}
}

// generatedLine is a line of a title page or of a card's back, and its element.
type generatedLine struct{ tag, class, text string }

// titlePage is the state of the layout of a title page.
type titlePage struct {
	*documentLayout
	builder *tree.Builder
	// area is the content box of the title page's element, and section its structure element.
	area    frame.Box
	section *frame.Element
}

// layoutTitlePage returns a page with classes that has a header at its top and a footer at its bottom, with image or
// else an emblem between them.
func layoutTitlePage(d *documentLayout, classes string, image *doc.Asset, section *frame.Element) *frame.Page {
	const maxHeaderHeight, maxFooterHeight = 0.4, 0.15 // of the page
	s := d.styles.cascade.Body.ComputeChild(style.Element{Tag: "section", Classes: classes})
	template := page.NewTemplate(d.styles.cascade, style.PageKind{Name: s.PageName, First: true}, &style.Style{})
	pageArea, _ := d.styles.computePage(&sequence{pageName: s.PageName})
	t := titlePage{
		d, d.newBuilder(pageArea, tree.Parent{}),
		style.InsetSides(template.Area, s.ComputeEdges(pageArea.Width)), section,
	}
	t.area.Width = max(t.area.Width, s.Size)
	result := template.NewPage()
	result.Items = append(result.Items, s.Draw(template.Area)...)

	middle := style.Element{Tag: "div", Classes: "emblem"}.WithAttribute("data-initial", findMonogram(d.book.Title))
	if image != nil {
		middle = style.Element{Tag: "figure", Classes: "cover-art"}
	}
	styles := s.ComputeChildren([]style.Element{{Tag: "header"}, middle, {Tag: "footer"}})
	header, headerMargin := t.layoutText(styles[0], maxHeaderHeight*result.Height, style.Top,
		generatedLine{"h1", "", d.book.Title}, generatedLine{"p", "subtitle", d.book.CoverSubtitle(d.document)})
	var imageParent *frame.Element
	if image != nil {
		imageParent = section.Add(frame.RoleDivision)
	}
	footer, footerMargin := t.layoutText(styles[2], maxFooterHeight*result.Height, style.Bottom,
		generatedLine{"p", "author", d.book.Author}, generatedLine{"p", "edition", d.book.Edition},
		generatedLine{"p", "stamp", d.document.Stamp})
	footer.Y = t.area.Y + t.area.Height - footer.NaturalHeight - footerMargin
	header.Y = min(t.area.Y+headerMargin, max(t.area.Y, footer.Y-header.NaturalHeight))

	painter := pagePainter{template: &template, page: result, scale: 1}
	painter.paintStack(&header)
	result.Items = append(result.Items, t.drawMiddle(styles[1], image, imageParent, header.Bottom(), footer.Y)...)
	painter.paintStack(&footer)
	painter.paintOutOfFlow()
	d.diagnostics.Add(t.builder.Layouter.Diagnostics...)
	return result
}

func (t titlePage) newConstraints() box.Constraints {
	c := box.NewConstraints(t.builder.Page)
	c.X, c.Width, c.IsRootFlow = t.area.X, t.area.Width, false
	return c
}

// layoutText lays out lines in an element with the style s, and reduces their font size until their text is no taller
// than maxHeight. It also returns the element's margin at side.
func (t titlePage) layoutText(
	s *style.Style, maxHeight float64, side int, lines ...generatedLine,
) (fragment.Stack, float64) {
	const scaleStep, minScale, minWordScale = 0.8, 0.02, 0.4
	lines = slices.DeleteFunc(lines, func(line generatedLine) bool { return line.text == "" })
	if len(lines) == 0 || s.Hidden {
		return fragment.Stack{}, s.Margin[side].Resolve(t.area.Width)
	}
	var elements []style.Element
	for _, line := range lines {
		elements = append(elements, style.Element{Tag: line.tag, Classes: line.class})
	}
	var contexts []*inline.Context
	var sizes []float64
	container := t.builder.NewContainer(box.Container, s, func() (children []*box.Box) {
		for i, lineStyle := range s.ComputeChildren(elements) {
			if !lineStyle.Hidden {
				context := &inline.Context{
					Layouter: t.builder.Layouter,
					Inlines:  []doc.Inline{&doc.Text{Value: lines[i].text, Pos: t.document.Pos}},
				}
				contexts, sizes = append(contexts, context), append(sizes, lineStyle.Size)
				children = append(children,
					t.builder.NewLeaf(box.Paragraph, lineStyle, t.section.Add(frame.RoleParagraph), context))
			}
		}
		return t.builder.AppendPending(children, s)
	})
	for scale := 1.0; ; scale *= scaleStep {
		for i, context := range contexts {
			context.Scale, context.MinFontSize = scale, minWordScale*scale*sizes[i]
		}
		fragments, textHeight := container.Layout(t.newConstraints()), 0.0
		for _, f := range fragments {
			if f.Baseline > 0 {
				textHeight += f.Height
			}
		}
		if textHeight <= maxHeight || scale < minScale {
			return fragment.NewStack(fragments, nil, 0), container.ComputeOwnMargin(side, t.area.Width)
		}
	}
}

// drawMiddle draws image, or else the emblem with the style s, between top and bottom.
func (t titlePage) drawMiddle(
	s *style.Style, image *doc.Asset, parent *frame.Element, top, bottom float64,
) []frame.Item {
	bounds := frame.Box{Y: top + s.Margin[style.Top].Resolve(t.area.Width)}
	bounds.X, bounds.Width = (&box.Box{Style: s, Kind: box.Division}).ResolveWidth(t.newConstraints())
	bounds.Height = bottom - s.Margin[style.Bottom].Resolve(t.area.Width) - bounds.Y
	switch {
	case s.Hidden || bounds.Height <= 0:
		return nil
	case image != nil:
		return []frame.Item{newCoverImage(t.book.Book, fitImage(image, bounds, style.ObjectFitContain), parent)}
	case bounds.Height <= bounds.Width/3:
		return nil
	}
	items := s.Draw(bounds)
	if monogram := cmp.Or(s.Before, s.BeforeBlock); monogram != nil {
		textStyle := monogram.TextStyle
		textStyle.Size *= min(1, bounds.Height/bounds.Width)
		bounds.Y += bounds.Height/2 + 0.33*textStyle.Size
		items = append(items, page.DrawLine(t.builder.Layouter, monogram.GeneratedText(), textStyle, doc.AlignCenter,
			bounds, bounds.Width)...)
	}
	return items
}

// findMonogram returns the initial of the longest word in title, which skips "The".
func findMonogram(title string) string {
	longest := ""
	for _, word := range strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	_, size := utf8.DecodeRuneInString(longest)
	return strings.ToUpper(longest[:size])
}

package replaced

import (
	"cmp"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// DrawCovering returns the image over paper, which is trim with its bleed, and any warning about the crop. It may
// extend beyond paper. With object-fit: contain, it lies within trim.
func (image *Image) DrawCovering(element *frame.Element, trim, paper frame.Box) []frame.Item {
	node, bounds := image.Node, paper
	if fit := image.Style.ObjectFit; fit == style.ObjectFitContain || fit == style.ObjectFitScaleDown {
		bounds = trim
	}
	width, height := node.Asset.Size()
	fitted := image.Style.FitImage(bounds, width, height, style.ObjectFitCover)
	item := frame.Image{Box: fitted, Asset: node.Asset, Pos: node.Pos, Element: element}
	return append(image.Style.ApplyEffects(paper, []frame.Item{item}), image.reportCrop(trim)...)
}

// layoutFullPages returns the fragment of a full-page image, or the two of a spread.
func (image *Image) layoutFullPages(b *box.Box, c box.Constraints) []*fragment.Fragment {
	page, isSpread := c.Page, image.Node.Has(doc.ClassSpread)
	trim, paper := page.Trim, page.Paper
	// The two pages of a spread both show the strip that the binding hides.
	rightPageX := trim.Width - 2*page.GutterOverlap
	if isSpread {
		trim.Width, paper.Width = trim.Width+rightPageX, paper.Width+rightPageX
	}
	content := fragment.Content{Items: image.DrawCovering(b.Element, trim, paper)}
	var rightPage fragment.Content
	rightPage.Add(fragment.Content{Items: fragment.ToArtifacts(content.Items)}, -rightPageX, 0)
	image.addCaptionLabel(&content, c)
	painted, markers := fragment.SplitPainted(content.Items)
	fragments := []*fragment.Fragment{{
		Content: fragment.Content{Items: markers, Footnotes: content.Footnotes}, Height: page.Height,
		FullPage: &fragment.FullPage{Items: painted, StartsSpread: isSpread},
	}}
	if isSpread {
		fragments = append(fragments, &fragment.Fragment{
			Height: page.Height, IsContinuation: true, FullPage: &fragment.FullPage{Items: rightPage.Items},
		})
	}
	return fragments
}

// addCaptionLabel adds any caption to content, on a white label at the bottom of the page.
func (image *Image) addCaptionLabel(content *fragment.Content, c box.Constraints) {
	if image.Caption == nil {
		return
	}
	page, padding := c.Page, image.Caption.Style.Size/2
	width := image.Caption.ShrinkToFit(c, page.Width-4*padding)
	x := (page.Trim.Width - width) / 2
	caption := fragment.Join(image.layoutCaption(c, x, width, false))
	top := (page.Trim.Height+page.Height)/2 - caption.Height
	label := frame.Box{X: x - 2*padding, Y: top - padding, Width: width + 4*padding, Height: caption.Height + 2*padding}
	content.Items = append(content.Items, frame.Rect{
		Box: label, Style: frame.NewFill(design.Color{R: 0xFF, G: 0xFF, B: 0xFF}),
	})
	content.Add(caption.Content, 0, top)
}

// ChapterArt is the formatting context of an image that bleeds off the top and the sides of a chapter's first page.
// It takes no space itself; the page's content must start below ComputeBottom.
type ChapterArt struct{ *Image }

// ComputeBottom returns the y of the bottom edge of the art in b, relative to the top of the trimmed page.
func (art ChapterArt) ComputeBottom(b *box.Box, page *box.Page) float64 {
	const maxHeight = 0.7 // of the page
	s, trim := b.Style, page.Trim
	width, height := art.Node.Asset.Size()
	bottom := min(height*trim.Width/width, cmp.Or(s.MaxHeight.Resolve(trim.Height), trim.Height))
	bottom = cmp.Or(s.Height.Resolve(trim.Height), bottom)
	if size, _ := asset.ParseSize(art.Node); size.Height != (asset.Length{}) {
		_, bottom = size.Resolve(asset.SizeContext{Width: trim.Width, Height: trim.Height, Em: s.Size}, art.Node.Asset)
	}
	return min(bottom, maxHeight*trim.Height)
}

// Layout implements box.FormattingContext.
func (art ChapterArt) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	paper, bottom := c.Page.Paper, art.ComputeBottom(b, c.Page)
	bounds := frame.Box{Width: paper.Width, Height: bottom - paper.Y}
	item := frame.Image{Box: bounds, Asset: art.Node.Asset, Pos: art.Node.Pos, Element: b.Element}
	first := &fragment.Fragment{}
	first.Items = append(art.reportCrop(frame.Box{Width: c.Page.Trim.Width, Height: bottom}),
		fragment.OutOfFlow{Origin: fragment.Paper, Items: art.Style.DrawImage(item)})
	return append([]*fragment.Fragment{first}, art.layoutCaption(c, c.X, c.Width, false)...)
}

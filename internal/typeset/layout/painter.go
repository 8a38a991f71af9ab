package layout

import (
	"cmp"
	"math"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/layout/paginate"
	"rulebook/internal/typeset/style"
)

// pagePainter converts the fragments of one page to frame items.
type pagePainter struct {
	template    *page.Template
	page        *frame.Page
	formatLabel fragment.LabelFormatter
	// origin is the top left corner of the content area, and scale that of the content about it.
	origin frame.Point
	scale  float64
	// backgroundCount is the number of the page's items that are behind everything else.
	backgroundCount int
	// outOfFlow collects the positioned items, with their static positions relative to the page.
	outOfFlow []fragment.OutOfFlow
}

// paintContent paints the stacks and rules of content, whose area is width wide.
func (p *pagePainter) paintContent(content *paginate.Page, width float64) {
	const extraItemCount = 24 // for decorations and margin boxes
	if content.FullPage != nil {
		p.page.Items = fragment.AppendResolved(p.page.Items, content.FullPage.Items, 0, 0, p.formatLabel)
	}
	count := extraItemCount
	for stack := range content.Stacks() {
		for _, f := range stack.Fragments {
			count += len(f.Items)
		}
	}
	p.page.Items = slices.Grow(p.page.Items, count)
	for _, band := range content.Bands {
		p.paintItems(band.DrawRules(), 0, 0)
	}
	for stack := range content.Stacks() {
		if stack == &content.Footnotes {
			notes, gap := computeNotesStyle(p.template.Article), footnoteGap*p.template.Style.Cascade().Body.Size
			rule := frame.Box{Y: stack.Y - gap/3, Width: cmp.Or(notes.Width.Resolve(width), width)}
			p.paintItems(notes.Border[style.Top].DrawSide(rule, style.Top), 0, 0)
		}
		p.paintStack(stack)
	}
}

func (p *pagePainter) paintStack(stack *fragment.Stack) {
	start, paper := len(p.page.Items), p.template.Paper
	p.paintItems(stack.DrawBackground(), 0, 0)
	for i, item := range p.page.Items[start:] { // A band with negative margins ends at the edge of the paper.
		if rect, ok := item.(frame.Rect); ok {
			x, y := max(rect.X, paper.X), max(rect.Y, paper.Y)
			rect.Box = frame.Box{
				X: x, Y: y, Width: min(rect.X+rect.Width, paper.X+paper.Width) - x, Height: rect.Y + rect.Height - y,
			}
			p.page.Items[start+i] = rect
		}
	}
	for f, extent := range stack.All() {
		p.paintItems(f.Items, stack.X, extent.ContentTop(f))
	}
}

// paintItems paints items, which are relative to x and y in the content area.
func (p *pagePainter) paintItems(items []frame.Item, x, y float64) {
	x, y = p.origin.X+p.scale*x, p.origin.Y+p.scale*y
	for i, item := range items {
		if positioned, ok := item.(fragment.OutOfFlow); ok {
			positioned.X, positioned.Y = x+p.scale*positioned.X, y+p.scale*positioned.Y
			p.outOfFlow = append(p.outOfFlow, positioned)
		} else if p.scale == 1 {
			p.page.Items = fragment.AppendResolved(p.page.Items, items[i:i+1], x, y, p.formatLabel)
		} else {
			for _, resolved := range fragment.AppendResolved(nil, items[i:i+1], 0, 0, p.formatLabel) {
				p.page.Items = append(p.page.Items, scaleItem(resolved, p.scale).Translate(x, y))
			}
		}
	}
}

// scaleItem scales item by factor about the origin.
func scaleItem(item frame.Item, factor float64) frame.Item {
	matrix := frame.Scale(factor, factor)
	switch item := item.(type) {
	case frame.Text:
		item.X, item.Y, item.Size = factor*item.X, factor*item.Y, factor*item.Size
		item.WordSpacing, item.LetterSpacing = factor*item.WordSpacing, factor*item.LetterSpacing
		return item
	case frame.Image:
		item.Box = matrix.Bounds(item.Box)
		return item
	case frame.Link:
		item.Box = matrix.Bounds(item.Box)
		return item
	case frame.Field:
		item.Box, item.Size = matrix.Bounds(item.Box), factor*item.Size
		return item
	case frame.Group:
		item.Transform = item.Transform.Then(matrix)
		return item
	}
	return frame.Group{Transform: matrix}.Wrap([]frame.Item{item})[0]
}

// paintOutOfFlow paints the positioned items in the order of their z-index, and returns any diagnostics.
func (p *pagePainter) paintOutOfFlow() (diagnostics diag.List) {
	if len(p.outOfFlow) == 0 {
		return nil
	}
	diagnostics = p.stackMarginNotes()
	slices.SortStableFunc(p.outOfFlow, func(a, b fragment.OutOfFlow) int { return a.ZIndex - b.ZIndex })
	for _, item := range p.outOfFlow {
		origin := p.origin
		switch item.Origin {
		case fragment.Paper:
			origin = frame.Point{X: p.template.Paper.X, Y: p.template.Paper.Y}
		case fragment.OuterMargin:
			area := p.template.ComputeNoteArea()
			if origin.X = area.X; p.template.Style.Kind.Left {
				origin.X += area.Width - item.Width
			}
		}
		if item.UsesStaticX {
			origin.X = item.X
		}
		if item.UsesStaticY {
			origin.Y = item.Y
		}
		items := fragment.AppendResolved(nil, item.Items, 0, 0, p.formatLabel)
		for i := range items {
			if item.Origin == fragment.ContentArea && p.scale != 1 {
				items[i] = scaleItem(items[i], p.scale)
			}
			items[i] = items[i].Translate(origin.X, origin.Y)
		}
		if item.ZIndex < 0 {
			p.page.Items, p.backgroundCount = slices.Insert(p.page.Items, p.backgroundCount, items...),
				p.backgroundCount+len(items)
		} else {
			p.page.Items = append(p.page.Items, items...)
		}
	}
	return diagnostics
}

// stackMarginNotes moves the margin notes down until none overlap, and then up until all end within the content area.
func (p *pagePainter) stackMarginNotes() (diagnostics diag.List) {
	var notes []*fragment.OutOfFlow
	for i := range p.outOfFlow {
		if p.outOfFlow[i].Origin == fragment.OuterMargin {
			notes = append(notes, &p.outOfFlow[i])
		}
	}
	slices.SortStableFunc(notes, func(a, b *fragment.OutOfFlow) int { return cmp.Compare(a.Y, b.Y) })
	area, gap := p.template.Content, p.template.Article.LineHeight()/2
	for i := 1; i < len(notes); i++ {
		notes[i].Y = max(notes[i].Y, notes[i-1].Y+notes[i-1].Height+gap)
	}
	bottom := area.Y + area.Height
	for _, note := range slices.Backward(notes) {
		note.Y = min(note.Y, bottom-note.Height)
		bottom = note.Y - gap
	}
	if len(notes) > 0 && notes[0].Y < area.Y-fragment.Epsilon {
		diagnostics.Errorf(notes[len(notes)-1].Pos,
			"the margin notes on this page are %.0f mm taller than the margin; "+
				"shorten one, or move it to a later paragraph", math.Ceil((area.Y-notes[0].Y)/design.Millimeter))
	}
	return diagnostics
}

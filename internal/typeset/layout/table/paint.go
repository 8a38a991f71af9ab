package table

import (
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// decorate paints the background and borders of a row or section with the style s behind fragments. hasTop and
// hasBottom say whether they include its first and its last fragment.
func (g *grid) decorate(fragments []*fragment.Fragment, s *style.Style, hasTop, hasBottom bool) {
	if !s.HasDecoration() {
		return
	}
	for i, f := range fragments {
		paint(f, s, frame.Box{X: g.x, Width: g.width, Height: f.Height}, hasTop && i == 0, hasBottom &&
			i == len(fragments)-1)
	}
}

// paint adds the decoration of s over bounds to f, with the background below what f already has. Borders take no space,
// and those of adjacent cells coincide.
func paint(f *fragment.Fragment, s *style.Style, bounds frame.Box, hasTop, hasBottom bool) {
	// The fragments of one row overlap slightly, or viewers would show seams between them.
	const overlap = 0.3
	if fill := s.Background.Color; fill.A > 0 {
		rect := frame.Rect{Box: bounds, Style: style.NewFill(fill)}
		if !hasTop && fill.A == 0xff {
			rect.Y, rect.Height = rect.Y-overlap, rect.Height+overlap
		}
		f.Background = slices.Insert(f.Background, 0, rect)
	}
	borders := s.Border
	for side := range borders {
		if borders[side].Width == 0 {
			borders[side] = s.Outline
		}
	}
	top := borders[style.Top]
	if hasTop && hasBottom && top.Kind != "double" && borders == [4]style.Line{top, top, top, top} {
		for _, item := range top.DrawSide(bounds, style.Top) {
			f.Background = append(f.Background, frame.Rect{Box: bounds, Style: item.(frame.Polyline).Style})
		}
		return
	}
	for side, border := range borders {
		edge := bounds
		switch {
		case side == style.Top && !hasTop, side == style.Bottom && !hasBottom:
			continue
		case side == style.Top:
			edge.Y -= border.Width
		case side != style.Bottom:
			edge.X, edge.Width = bounds.X-border.Width/2, bounds.Width+border.Width
		}
		for _, item := range border.DrawSide(edge, side) {
			if line := item.(frame.Polyline); line.Style.Dash == nil {
				f.Background = append(f.Background, convertToRect(line))
			} else {
				f.Items = append(f.Items, line)
			}
		}
	}
}

// convertToRect converts a straight line to a filled rectangle, which can stretch with its row.
func convertToRect(line frame.Polyline) frame.Rect {
	from, to, width := line.Points[0], line.Points[1], line.Style.StrokeWidth
	bounds := frame.Box{X: from.X, Y: from.Y - width/2, Width: to.X - from.X, Height: width}
	if from.X == to.X {
		bounds = frame.Box{X: from.X - width/2, Y: from.Y, Width: width, Height: to.Y - from.Y}
	}
	fill := frame.ShapeStyle{Filled: true, Fill: line.Style.Stroke, Transparency: line.Style.Transparency}
	return frame.Rect{Box: bounds, Style: fill}
}

package replaced

import (
	"image/color"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/chart"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// The widths of a plot, in ems.
const minPlotWidth, maxPlotWidth = 12, 42

// Plot is the formatting context of a chart. The box's Element has the role Figure.
type Plot struct {
	Layouter *inline.Layouter
	Node     *doc.Plot
	// LabelStyle is that of the axis labels and the legend.
	LabelStyle style.TextStyle
	Accent     design.Color
	Grayscale  bool
	// Fallback is the plot's table, which replaces a chart whose legend alone exceeds a page.
	Fallback *box.Box
}

// Measure implements box.FormattingContext.
func (p *Plot) Measure(b *box.Box, _ box.Constraints) box.IntrinsicWidths {
	return box.IntrinsicWidths{Min: minPlotWidth * b.Style.Size, Max: maxPlotWidth * b.Style.Size}
}

// Layout implements box.FormattingContext.
func (p *Plot) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	const aspectRatio = 0.66
	x, available := b.ResolveWidth(c)
	font, size, width := p.Layouter.GetFont(p.LabelStyle), p.LabelStyle.Size, min(available, maxPlotWidth*b.Style.Size)
	drawing := chart.New(p.Node, chart.Options{
		Width: width, Height: min(aspectRatio*width, c.Page.Height/2), FontSize: size, Accent: p.Accent,
		Measure: func(label string) float64 { return font.Width(label, size) },
	})
	if drawing.Height > c.MaxHeight {
		return p.Fallback.Layout(c)
	}
	if b.Element != nil {
		b.Element.Alt = drawing.Alt
	}
	var content fragment.Content
	for _, path := range drawing.Paths {
		line := convertPath(path, b.Element)
		if p.Grayscale {
			line.Style = convertToGray(line.Style)
		}
		content.Items = append(content.Items, line)
	}
	for _, label := range drawing.Labels {
		text := p.Layouter.NewParagraph([]doc.Inline{&doc.Text{Value: label.Text, Pos: p.Node.Table.Pos}}, p.LabelStyle)
		for _, line := range text.LayoutLines(label.X, label.Width+1, b.Element) {
			content.Add(line.Content, 0, label.Y-line.Baseline)
		}
	}
	f := &fragment.Fragment{Height: drawing.Height}
	f.Add(content, x+(available-width)/2, 0)
	return []*fragment.Fragment{f}
}

func convertPath(path chart.Path, element *frame.Element) frame.Polyline {
	line := frame.Polyline{Closed: path.Filled, Style: frame.NewFill(path.Color.Light), Element: element}
	if !path.Filled {
		line.Style = frame.ShapeStyle{
			Stroke: path.Color.Light, StrokeWidth: path.Width, Dash: path.Dash, RoundCaps: true,
		}
	}
	for _, point := range path.Points {
		line.Points = append(line.Points, frame.Point(point))
	}
	return line
}

// convertToGray turns a filled area into a light gray one with an outline, and a line into a gray one. The series
// differ in lightness as well as in hue, so they remain distinct.
func convertToGray(s frame.ShapeStyle) frame.ShapeStyle {
	const fillIntensity, outlineWidth = 0.45, 0.4
	toGray := func(c design.Color, intensity float64) design.Color {
		level := color.GrayModel.Convert(color.RGBA{R: c.R, G: c.G, B: c.B, A: 0xff}).(color.Gray).Y
		level = 0xff - uint8(float64(0xff-level)*intensity)
		return design.Color{R: level, G: level, B: level}
	}
	if s.Filled {
		return frame.ShapeStyle{Filled: true, Fill: toGray(s.Fill, fillIntensity), StrokeWidth: outlineWidth}
	}
	s.Stroke = toGray(s.Stroke, 1)
	return s
}

package svgpage

import (
	"cmp"
	"fmt"
	"strings"

	"rulebook/internal/typeset/frame"
)

func (p *painter) paintShape(s frame.Shape) {
	attributes := formatPathData(s.Outline) + p.formatPaint("fill", s.Fill) + formatFillRule("fill-rule", s.EvenOdd)
	if s.Stroke != nil {
		const defaultMiterLimit = 10
		attributes += p.formatPaint("stroke", s.Stroke) + fmt.Sprintf(
			` stroke-width="%s" stroke-linecap="%s" stroke-linejoin="%s" stroke-miterlimit="%s"`,
			formatNumber(s.StrokeStyle.Width), []string{"butt", "round", "square"}[s.StrokeStyle.Cap],
			[]string{"miter", "round", "bevel"}[s.StrokeStyle.Join],
			formatNumber(cmp.Or(s.StrokeStyle.MiterLimit, defaultMiterLimit)))
		if len(s.StrokeStyle.Dash) > 0 {
			attributes += fmt.Sprintf(
				` stroke-dasharray="%s" stroke-dashoffset="%s"`,
				formatNumbers(s.StrokeStyle.Dash...),
				formatNumber(s.StrokeStyle.DashOffset),
			)
		}
	}
	p.write("<path%s/>", attributes)
}

// formatPaint returns the attributes that set property, which is "fill" or "stroke", to source.
func (p *painter) formatPaint(property string, source frame.Paint) string {
	value := "none"
	switch source := source.(type) {
	case frame.Solid:
		return fmt.Sprintf(
			` %s="%s"%s`,
			property,
			source.Color.Hex(),
			formatOpacity(property+"-opacity", source.Transparency),
		)
	case frame.Gradient:
		value = "url(#" + p.defineGradient(source) + ")"
	case frame.Pattern:
		tile := ` patternUnits="userSpaceOnUse"` +
			formatBox(frame.Box{Width: source.Tile.Width, Height: source.Tile.Height})
		value = "url(#" + p.addDefinition("pattern", tile+formatTransform("patternTransform", source.Transform),
			p.renderItems(source.Tile.Items)) + ")"
	}
	return fmt.Sprintf(` %s="%s"`, property, value)
}

func (p *painter) defineGradient(g frame.Gradient) string {
	var stops strings.Builder
	for _, stop := range g.Stops {
		fmt.Fprintf(
			&stops,
			`<stop offset="%s" stop-color="%s"%s/>`,
			formatNumber(stop.Offset),
			stop.Color.Hex(),
			formatOpacity("stop-opacity", stop.Transparency),
		)
	}
	tag, coordinates := "linearGradient", ` x1="%s" y1="%s" x2="%s" y2="%s"`
	if g.Radial {
		tag, coordinates = "radialGradient", ` fx="%s" fy="%s" cx="%s" cy="%s"`
		coordinates += fmt.Sprintf(` fr="%s" r="%s"`, formatNumber(g.FromRadius), formatNumber(g.ToRadius))
	}
	coordinates = fmt.Sprintf(coordinates, formatNumber(g.From.X), formatNumber(g.From.Y), formatNumber(g.To.X),
		formatNumber(g.To.Y))
	return p.addDefinition(
		tag,
		` gradientUnits="userSpaceOnUse"`+coordinates+formatTransform("gradientTransform", g.Transform),
		stops.String(),
	)
}

func formatNumbers(values ...float64) string {
	texts := make([]string, len(values))
	for i, x := range values {
		texts[i] = formatNumber(x)
	}
	return strings.Join(texts, " ")
}

func formatPathData(outline frame.Outline) string {
	var d strings.Builder
	for _, s := range outline {
		switch s.Verb {
		case frame.Move:
			d.WriteString("M" + formatNumbers(s.To.X, s.To.Y))
		case frame.Line:
			d.WriteString("L" + formatNumbers(s.To.X, s.To.Y))
		case frame.Curve:
			d.WriteString("C" + formatNumbers(s.C1.X, s.C1.Y, s.C2.X, s.C2.Y, s.To.X, s.To.Y))
		case frame.Close:
			d.WriteString("Z")
		}
	}
	return ` d="` + d.String() + `"`
}

func formatTransform(attribute string, m frame.Matrix) string {
	if m == (frame.Matrix{}) {
		return ""
	}
	return fmt.Sprintf(` %s="matrix(%g %g %g %g %g %g)"`, attribute, m.A, m.B, m.C, m.D, m.E, m.F)
}

func formatOpacity(attribute string, transparency float64) string {
	if transparency == 0 {
		return ""
	}
	return fmt.Sprintf(` %s="%s"`, attribute, formatNumber(1-transparency))
}

func formatFillRule(attribute string, evenOdd bool) string {
	if !evenOdd {
		return ""
	}
	return " " + attribute + `="evenodd"`
}

package svgrender

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

// renderText keeps text with a solid fill as searchable text, and converts any other text to outlines.
func (r *renderer) renderText(n *svg.Node, s *style) (out graphic) {
	const ascent, lineHeight = 0.9 * shapingSize, 1.12 * shapingSize
	runs := r.layoutText(r.appendCharacters(nil, n, character{style: s}))
	outlines := make([]frame.Outline, len(runs))
	for i, run := range runs {
		if run.textPath != nil {
			outlines[i] = r.placeOnPath(run)
			out.bounds = out.bounds.Union(outlines[i].Bounds())
		} else {
			outlines[i] = run.getTextAtOrigin().Outline().Transform(run.getMatrix())
			cell := frame.Box{Y: -ascent, Width: run.Width(), Height: lineHeight}
			out.bounds = out.bounds.Union(run.getMatrix().Bounds(cell))
		}
		r.stepCount += len(outlines[i])
	}
	for i, run := range runs {
		glyphs := r.paintOutline(outlines[i], out.bounds, run.style, nil).items
		for k, item := range glyphs {
			shape := item.(frame.Shape)
			solid, isSolid := shape.Fill.(frame.Solid)
			if isSolid && solid.Transparency == 0 && shape.Stroke == nil && run.textPath == nil && !s.isClipPath {
				text := run.getTextAtOrigin()
				text.Color = solid.Color
				glyphs[k] = frame.Group{Transform: run.getMatrix(), Items: []frame.Item{text}}
			}
		}
		painted := graphic{items: slices.Concat(
			r.paintDecoration(run, "underline", out.bounds), r.paintDecoration(run, "overline", out.bounds),
			glyphs, r.paintDecoration(run, "line-through", out.bounds))}
		for span := run.style; span != s && !s.isClipPath; span = span.parent {
			if opacity := parseFraction(span.declared["opacity"], 1); opacity < 1 {
				painted = painted.wrap(frame.Group{Transparency: 1 - opacity})
			}
		}
		out.items = append(out.items, painted.items...)
	}
	return out
}

func (t textRun) getTextAtOrigin() frame.Text {
	t.X, t.Y = 0, 0
	return t.Text
}

// paintDecoration paints a line of text-decoration, in the style of the nearest element that declares it.
func (r *renderer) paintDecoration(run textRun, line string, bounds frame.Box) []frame.Item {
	s := run.style
	for s != nil && !slices.Contains(strings.Fields(s.declared["text-decoration"]), line) {
		s = s.parent
	}
	if s == nil {
		return nil
	}
	if run.textPath != nil {
		r.Unsupported.Addf("the text-decoration of its text on a path")
		return nil
	}
	const thickness = shapingSize / 14.0
	ascent := shapingSize * float64(run.Face.Metrics().Ascent) / run.Face.Em()
	y := map[string]float64{"underline": thickness, "overline": -ascent, "line-through": -3 * ascent / 8}[line]
	outline := frame.Box{Y: y, Width: run.Width(), Height: thickness}.Outline().Transform(run.getMatrix())
	return r.paintOutline(outline, bounds, s, nil).items
}

// placeOnPath returns the outlines of the glyphs of run along its textPath.
func (r *renderer) placeOnPath(run textRun) (out frame.Outline) {
	n := r.Resolve(run.textPath.Get("href"), "path")
	if n == nil {
		r.Unsupported.Addf("its <textPath> whose href names no <path>")
		return nil
	}
	pathStyle := computeDefinitionStyle(n, run.style)
	m, _ := parseTransform(pathStyle.declared["transform"])
	m = pathStyle.applyTransformOrigin(m, frame.Box{})
	chords, length := measureOutline(buildOutline(n, pathStyle).Transform(m))
	r.stepCount += len(chords)
	start := run.style.parseLength(run.textPath.Get("startOffset"), length)
	toPathSpace := frame.Translate(start, 0)
	text := run.getTextAtOrigin()
	for id, origin := range text.Glyphs() {
		toRun := frame.Translate(origin.X, origin.Y).Then(run.getMatrix()).Then(toPathSpace)
		advance := float64(text.Face.Advance(id))*text.Face.Unit(text.Size) + text.LetterSpacing
		middle := toRun.Apply(frame.Point{X: advance / 2}).X
		i, _ := slices.BinarySearchFunc(chords, middle, func(c chord, distance float64) int {
			return cmp.Compare(c.endDistance, distance)
		})
		if middle >= 0 && i < len(chords) {
			c := chords[i]
			rotation := frame.Rotate(math.Atan2(c.to.Y-c.from.Y, c.to.X-c.from.X) * 180 / math.Pi)
			toChord := frame.Translate(-c.endDistance, 0).Then(rotation).Then(frame.Translate(c.to.X, c.to.Y))
			out = append(out, text.GlyphOutline(id).Transform(toRun.Then(toChord))...)
		}
	}
	return out
}

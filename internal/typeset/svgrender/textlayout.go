package svgrender

import (
	"cmp"
	"strings"
	"unicode"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// character is a character of a text element, with its positioning attributes.
type character struct {
	r     rune
	style *style
	// textPath is the enclosing textPath element, or nil.
	textPath *svg.Node
	// position holds the unparsed value of each of positionAttributes, or "".
	position [5]string
	// stretch is the nearest enclosing element's textLength, or nil.
	stretch *textLength
}

// textLength is the advance to which an element's characters are adjusted.
type textLength struct {
	target float64
	// scalesGlyphs is set for lengthAdjust="spacingAndGlyphs".
	scalesGlyphs bool
	// spacing and scale are the adjustment of each character.
	spacing, scale float64
}

// The indexes of character.position.
const positionX, positionY, positionDX, positionDY, positionRotate = 0, 1, 2, 3, 4

var positionAttributes = [5]string{"x", "y", "dx", "dy", "rotate"}

// appendCharacters appends the characters of n, collapsing white space as a browser does.
func (r *renderer) appendCharacters(characters []character, n *svg.Node, template character) []character {
	s, start := template.style, len(characters)
	if target := s.parseX(n.Get("textLength")); target > 0 {
		template.stretch = &textLength{target, n.Get("lengthAdjust") == "spacingAndGlyphs", 0, 1}
	}
	preservesSpace := s.getInherited("space") == "preserve" || strings.HasPrefix(s.getInherited("white-space"), "pre")
	for _, child := range n.Children {
		for _, template.r = range child.Text {
			if template.r == '\n' || template.r == '\t' {
				template.r = ' '
			}
			isWordStart := len(characters) == 0 || characters[len(characters)-1].r == ' '
			if template.r != ' ' || preservesSpace || !isWordStart {
				template.r = transformCase(template.r, s.getInherited("text-transform"), isWordStart)
				characters = append(characters, template)
			}
		}
		if child.Name != "tspan" && (child.Name != "textPath" || n.Name != "text") || !r.matchesLanguage(child) {
			continue
		}
		inner := template
		if inner.style = computeStyle(child, s); child.Name == "textPath" {
			inner.textPath = child
		}
		if inner.style.declared["display"] != "none" {
			characters = r.appendCharacters(characters, child, inner)
		}
	}
	if last := len(characters) - 1; n.Name == "text" && !preservesSpace && last >= 0 && characters[last].r == ' ' {
		characters = characters[:last]
	}
	if n.Name != "textPath" {
		assignPositions(characters[start:], n)
	}
	r.reportTextFeatures(s)
	return characters
}

func transformCase(r rune, transform string, isWordStart bool) rune {
	switch {
	case transform == "uppercase", transform == "capitalize" && isWordStart:
		return unicode.ToUpper(r)
	case transform == "lowercase":
		return unicode.ToLower(r)
	}
	return r
}

// assignPositions distributes the positioning attributes of n over its characters. Those of descendants take priority.
func assignPositions(characters []character, n *svg.Node) {
	for kind, name := range positionAttributes {
		values := splitList(n.Get(name))
		for i := range characters {
			if len(values) > 0 && (i < len(values) || kind == positionRotate) {
				characters[i].position[kind] = cmp.Or(characters[i].position[kind], values[min(i, len(values)-1)])
			}
		}
	}
}

func (r *renderer) reportTextFeatures(s *style) {
	for _, name := range []string{"text-shadow", "font-size-adjust", "font-variation-settings"} {
		if value := cmp.Or(s.getInherited(name), "none"); value != "none" && value != "normal" {
			r.Unsupported.Addf("the %s of its text", name)
		}
	}
	if s.declared["unicode-bidi"] == "bidi-override" {
		r.Unsupported.Addf("the unicode-bidi of its text")
	}
	if mode := s.getInherited("writing-mode"); strings.HasPrefix(mode, "tb") || strings.HasPrefix(mode, "vertical") {
		r.Unsupported.Addf("the writing-mode of its text")
	}
	if s.name != "text" && cmp.Or(s.declared["clip-path"], s.declared["mask"], s.declared["filter"], "none") != "none" {
		r.Unsupported.Addf("the clip-path, mask or filter of a <%s>", s.name)
	}
}

// textRun is a sequence of glyphs that share a style and a transform.
type textRun struct {
	frame.Text
	character
}

// shapingSize is the font size at which text is shaped before it is scaled, as user units can have any magnitude.
const shapingSize = 100

// getScale returns the horizontal and vertical factors from shapingSize to user units.
func (t textRun) getScale() (x, y float64) {
	y = t.style.fontSize / shapingSize
	if t.stretch != nil {
		return y * t.stretch.scale, y
	}
	return y, y
}

func (t textRun) getAdvance() float64 {
	scale, _ := t.getScale()
	return t.Width() * scale
}

// getMatrix maps the run's glyphs, drawn at the origin, to user space.
func (t textRun) getMatrix() frame.Matrix {
	rotation := frame.Rotate(t.style.parseLength(t.position[positionRotate], 0))
	return frame.Scale(t.getScale()).Then(rotation).Then(frame.Translate(t.X, t.Y))
}

// layoutText positions characters, and adjusts each element that has a textLength.
func (r *renderer) layoutText(characters []character) []textRun {
	runs := r.layoutRuns(characters)
	advances, counts := map[*textLength]float64{}, map[*textLength]int{}
	for _, run := range runs {
		if run.stretch != nil {
			advances[run.stretch] += run.getAdvance()
			counts[run.stretch] += len([]rune(run.Text.Text))
		}
	}
	for stretch, advance := range advances {
		if stretch.scalesGlyphs && advance > 0 {
			stretch.scale = stretch.target / advance
		} else if counts[stretch] > 1 {
			stretch.spacing = (stretch.target - advance) / float64(counts[stretch]-1)
		}
	}
	if len(advances) == 0 {
		return runs
	}
	return r.layoutRuns(characters)
}

// layoutRuns shapes characters. An absolute x or y starts a chunk, which text-anchor moves as a unit.
func (r *renderer) layoutRuns(characters []character) (runs []textRun) {
	var pen frame.Point
	chunkStart, chunkX := 0, 0.0
	endChunk := func() {
		if chunkStart < len(runs) {
			anchorChunk(runs[chunkStart:], chunkX, pen.X)
		}
		chunkStart = len(runs)
	}
	for textPath := (*svg.Node)(nil); len(characters) > 0; {
		c, s := characters[0], characters[0].style
		length := 1
		for length < len(characters) && c.sharesRunWith(characters[length]) {
			length++
		}
		if length < len(characters) && unicode.Is(unicode.Arabic, c.r) &&
			unicode.Is(unicode.Arabic, characters[length].r) {
			r.Unsupported.Addf("the joining of Arabic letters that are positioned or styled separately")
		}
		var text strings.Builder
		for _, c := range characters[:length] {
			text.WriteRune(c.r)
		}
		if characters = characters[length:]; c.textPath != textPath {
			if endChunk(); c.textPath == nil && c.position[positionX] == "" && strings.TrimSpace(text.String()) != "" {
				r.Unsupported.Addf("the position of its text after a <textPath>")
			}
			pen, textPath = frame.Point{}, c.textPath
		}
		if c.position[positionX] != "" {
			endChunk()
			pen.X = s.parseX(c.position[positionX])
		}
		if c.position[positionY] != "" && textPath == nil {
			endChunk()
			pen.Y = s.parseY(c.position[positionY])
		}
		pen.X, pen.Y = pen.X+s.parseX(c.position[positionDX]), pen.Y+s.parseY(c.position[positionDY])
		if chunkStart == len(runs) {
			chunkX = pen.X
		}
		for _, shaped := range r.shapeText(text.String(), c) {
			shaped.X, shaped.Y = pen.X, pen.Y+computeBaselineShift(s, shaped.Face)
			runs = append(runs, textRun{shaped, c})
			pen.X += runs[len(runs)-1].getAdvance()
		}
	}
	endChunk()
	return runs
}

// sharesRunWith reports whether next can be shaped together with c.
func (c character) sharesRunWith(next character) bool {
	isPositioned := next.position != [5]string{} || c.position[positionRotate] != ""
	return next.style == c.style && (!isPositioned || unicode.IsMark(next.r))
}

// anchorChunk applies direction and text-anchor to runs, which extend from startX to endX.
func anchorChunk(runs []textRun, startX, endX float64) {
	s := runs[0].style
	fraction := map[string]float64{"middle": 0.5, "end": 1}[s.getInherited("text-anchor")]
	if last := runs[len(runs)-1]; last.stretch != nil {
		endX -= last.stretch.spacing
	}
	if s.getInherited("direction") == "rtl" {
		fraction = 1 - fraction
	}
	for i := range runs {
		runs[i].X -= (endX - startX) * fraction
	}
}

// shapeText shapes text in the style of c, from left to right.
func (r *renderer) shapeText(text string, c character) []frame.Text {
	s := c.style
	if s.fontSize <= 0 {
		return nil
	}
	letterSpacing := s.parseLength(s.getInherited("letter-spacing"), s.fontSize)
	if c.stretch != nil {
		letterSpacing += c.stretch.spacing
	}
	template := frame.Text{
		Size: shapingSize, RightToLeft: s.getInherited("direction") == "rtl",
		LetterSpacing: letterSpacing * shapingSize / s.fontSize,
		WordSpacing:   s.parseLength(s.getInherited("word-spacing"), s.fontSize) * shapingSize / s.fontSize,
	}
	f := r.selectFont(s, letterSpacing != 0)
	for run := range f.Runs(text) {
		if run.Missing {
			r.Unsupported.Addf("%q, which no font has", run.Source)
		} else if path := run.Face.SystemPath(); path != "" {
			r.Unsupported.Addf("a font of the book for some of its text, which uses the system font %s", path)
		}
	}
	return template.ShapeLine(f, text)
}

// computeBaselineShift returns how far below its y coordinate text in s and face is drawn.
func computeBaselineShift(s *style, face *font.Face) float64 {
	metrics := face.Metrics()
	ascent, descent := float64(metrics.Ascent)/face.Em(), -float64(metrics.Descent)/face.Em()
	baseline := s.declared["alignment-baseline"]
	if baseline == "" || baseline == "auto" || baseline == "baseline" {
		baseline = s.getInherited("dominant-baseline")
	}
	shift := 0.0
	switch baseline {
	case "middle":
		shift = 0.25 // half of a typical x-height
	case "central":
		shift = (ascent - descent) / 2
	case "mathematical":
		shift = ascent / 2
	case "hanging":
		shift = 0.8 * ascent
	case "text-before-edge", "before-edge", "text-top":
		shift = ascent
	case "text-after-edge", "after-edge", "text-bottom", "ideographic":
		shift = -descent
	}
	for shift *= s.fontSize; s.name == "tspan" || s.name == "textPath" || s.name == "text"; s = s.parent {
		value := s.declared["baseline-shift"]
		shift -= s.parseLength(value, s.fontSize)
		shift -= map[string]float64{"super": 1, "sub": -1}[value] * s.fontSize * (ascent + descent) / 2
	}
	return shift
}

// metricCompatibleFamilies maps the prefix of a common font's name to the built-in family with the same advances.
var metricCompatibleFamilies = [][2]string{
	{"arial", "sans"}, {"helvetica", "sans"}, {"liberation sans", "sans"}, {"system-ui", "sans"}, {"times", "serif"},
	{"liberation serif", "serif"}, {"courier", "mono"}, {"liberation mono", "mono"},
}

func (r *renderer) selectFont(s *style, hasLetterSpacing bool) *font.Font {
	slant := s.getInherited("font-style")
	spec := font.Spec{
		Family: "serif", Weight: s.getFontWeight(),
		Italic:    strings.Contains(slant, "italic") || strings.Contains(slant, "oblique"),
		SmallCaps: strings.Contains(s.getInherited("font-variant")+s.getInherited("font-variant-caps"), "small-caps"),
	}
	if hasLetterSpacing {
		spec.Features = "-liga "
	}
	if s.getInherited("font-kerning") == "none" {
		spec.Features += "-kern"
	}
	for i, name := range strings.Split(cmp.Or(s.getInherited("font-family"), "serif"), ",") {
		name = strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '"' || r == '\'' })
		for _, pair := range metricCompatibleFamilies {
			if strings.HasPrefix(strings.ToLower(name), pair[0]) && !r.fonts.Has(name) {
				name = pair[1]
			}
		}
		if r.fonts.Has(name) {
			spec.Family = name
			break
		}
		if i == 0 {
			r.Unsupported.Addf("the font %s, which the book does not have; convert its text to paths", name)
		}
	}
	return r.fonts.Font(spec)
}

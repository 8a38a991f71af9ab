package pdf

import (
	"fmt"
	"strings"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// flipY converts between frame coordinates, where y grows downward, and PDF coordinates. Inside a group or a form
// XObject it is the canvas's only conversion.
var flipY = frame.Scale(1, -1)

// getUserMatrix maps frame coordinates to the current user space.
func (c *canvas) getUserMatrix() frame.Matrix {
	return flipY.Then(frame.Translate(c.placement.left, c.placement.top))
}

// getStreamMatrix maps frame coordinates to the initial space of the content stream, in which patterns are defined.
func (c *canvas) getStreamMatrix() frame.Matrix { return c.getUserMatrix().Then(c.matrix) }

func (c *canvas) drawGroup(g frame.Group) {
	if _, ok := g.Transform.Inverse(); !ok || len(g.Items) == 0 || g.Transparency >= 1 {
		return
	}
	c.endText()
	isTagged := c.tagged && g.PreservesStructure
	if isTagged {
		c.endMarkedContent()
	} else {
		c.beginMarkedContent(g.Element)
	}
	m := flipY.Then(g.Transform).Then(c.getUserMatrix())
	inner := canvas{
		resources: c.resources,
		matrix:    m.Then(c.matrix),
		maxScale:  c.maxScale,
		fill:      c.fill,
		text:      c.text,
	}
	inner.sheetContent, inner.tagged = c.sheetContent, isTagged
	inner.index, inner.form, inner.markCount = c.index, c.form, c.markCount
	if inner.content.write("q "); m != (frame.Matrix{}).OrIdentity() {
		inner.content.writeMatrix(m).write("cm ")
	}
	if len(g.Clip) > 0 {
		inner.writePath(g.Clip)
		inner.content.write(map[bool]string{false: "W n ", true: "W* n "}[g.EvenOdd])
	}
	if g.Transparency > 0 || g.Mask != nil || g.BlendMode != "" {
		inner.drawTransparencyGroup(g)
	} else {
		inner.drawItems(g.Items)
	}
	inner.content.write("Q\n")
	c.sheetContent, c.index, c.markCount = inner.sheetContent, inner.index, inner.markCount
}

// drawTransparencyGroup composites the items of g, and paints the result with its opacity, blend mode and mask.
func (c *canvas) drawTransparencyGroup(g frame.Group) {
	bounds := frame.ComputeBounds(g.Items)
	layer := func(items []frame.Item, group string) string {
		form := c.buildStream(items, bounds, float64(c.computePrecision())/100)
		form.entries.write("/Subtype/Form/Group<</S/Transparency/I true" + group + ">>")
		return c.useResource("XObject", form)
	}
	var state buffer
	state.write("/ca ").writeFloat(1 - g.Transparency).write("/CA ").writeFloat(1 - g.Transparency)
	if g.BlendMode != "" {
		state.write("/BM/")
		for word := range strings.FieldsFuncSeq(g.BlendMode, func(r rune) bool { return r < 'a' || r > 'z' }) {
			state.write(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	if g.Mask != nil {
		kind := map[bool]string{false: "Luminosity", true: "Alpha"}[g.Mask.Alpha]
		state.write("/SMask<</S/" + kind + "/G " + formatPlaceholder(layer(g.Mask.Items, "/CS/DeviceRGB")) + ">>")
	}
	c.setGraphicsState(state)
	if c.tagged {
		c.drawTaggedLayer(g.Items, bounds)
	} else {
		c.content.write(layer(g.Items, "")).write("Do ")
	}
}

// drawTaggedLayer draws items as a transparency group whose content is in the structure tree.
func (c *canvas) drawTaggedLayer(items []frame.Item, bounds frame.Box) {
	index, name := len(c.forms), fmt.Sprintf("T%d_%d", c.index.page, len(c.forms))
	inner := canvas{
		sheetContent: c.sheetContent,
		resources:    c.resources,
		maxScale:     float64(c.computePrecision()) / 100,
		tagged:       true,
		index:        c.index,
		form:         int32(index + 1),
	}
	inner.content, inner.forms = nil, append(inner.forms, taggedForm{name: name})
	form := inner.drawStream(items, bounds)
	form.entries.write("/Subtype/Form/Group<</S/Transparency/I true>>")
	inner.forms[index].object, inner.content = form, *c.content.write("/" + name + " Do ")
	c.sheetContent, c.index = inner.sheetContent, inner.index
}

// buildStream draws items in a separate content stream, for a form XObject or a pattern. maxScale is the maximum size
// of one of its units on a page, in points.
func (c *canvas) buildStream(items []frame.Item, bounds frame.Box, maxScale float64) object {
	inner := canvas{resources: c.resources, maxScale: maxScale}
	o := inner.drawStream(items, bounds)
	c.usedResources = append(c.usedResources, inner.usedResources...)
	return o
}

// drawStream draws items on an empty canvas, and returns its content as a stream with the bounding box bounds.
func (c *canvas) drawStream(items []frame.Item, bounds frame.Box) object {
	c.resources.colors.writeColor(&c.content, design.Color{}, fillOperators) // A form inherits its caller's state.
	c.content.write("0 Tc\n")
	c.drawItems(items)
	o := object{stream: c.content, deflate: true}
	o.entries.write("/Resources ").writeRef(c.resources.object).
		write("/BBox[").writeExact(bounds.X, -bounds.Y-bounds.Height, bounds.X+bounds.Width, -bounds.Y).write("]")
	return o
}

// estimateMaxScale returns the scale at which vectorImage would be 1000 points wide or tall.
func estimateMaxScale(vectorImage *frame.VectorImage) float64 {
	const maxSize = 1000 // points
	return maxSize / max(vectorImage.Width, vectorImage.Height)
}

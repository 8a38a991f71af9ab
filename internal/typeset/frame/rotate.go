package frame

// RotateToSize returns p, or a copy that is turned counterclockwise if p has the given size with its sides exchanged.
// It fits a landscape page into a portrait book for printing.
func (p *Page) RotateToSize(width, height float64) *Page {
	if p.Width == width || p.Width != height || p.Height != width {
		return p
	}
	group := Group{Transform: Matrix{B: -1, C: 1, F: height}}
	return &Page{Width: width, Height: height, Label: p.Label, Items: group.Wrap(p.Items)}
}

// WithUniformPages returns a copy of d in which the pages that are turned against the majority are rotated to its size.
func (d *Document) WithUniformPages() *Document {
	counts, size := map[Point]int{}, Point{}
	for _, page := range d.Pages {
		own := Point{page.Width, page.Height}
		if counts[own]++; counts[own] > counts[size] {
			size = own
		}
	}
	uniform := *d
	uniform.Pages = make([]*Page, len(d.Pages))
	for i, page := range d.Pages {
		uniform.Pages[i] = page.RotateToSize(size.X, size.Y)
	}
	return &uniform
}

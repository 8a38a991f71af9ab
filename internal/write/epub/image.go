package epub

import (
	"strconv"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/typeset/chart"
	"rulebook/internal/write/fragment"
)

// addImage adds original to the manifest unless it is already there, and returns its path.
func (p *publication) addImage(original *doc.Asset) string {
	const maxWidth = 1600 // In pixels, the width of the highest-resolution e-readers.
	if path, ok := p.imagePaths[original.Path]; ok {
		return path
	}
	variants, err := asset.DeriveCopies(original, []int{maxWidth}, false)
	if err != nil {
		p.diagnostics.Add(diag.From(p.document.Pos, err))
		variants = []asset.Copy{{Path: original.Path}}
	}
	file := manifestItem{path: variants[0].Path, mediaType: variants[0].MediaType, data: variants[0].Data}
	p.items, p.imagePaths[original.Path] = append(p.items, file), file.path
	return file.path
}

// writePlot adds the chart as an SVG file, which more reading systems support than inline SVG.
func (p *publication) writePlot(w *fragment.Writer, plot *doc.Plot) {
	p.plotCount++
	plotChart, path := chart.NewForScreen(plot, p.book.Look.Accent), "plots/"+strconv.Itoa(p.plotCount)+".svg"
	p.items = append(p.items, manifestItem{path: path, mediaType: "image/svg+xml", data: plotChart.SVGFile()})
	w.WriteRaw(`<img class="chart"`, fragment.FormatAttr("src", "../"+path), fragment.FormatAttr("alt", plotChart.Alt),
		" />\n")
}

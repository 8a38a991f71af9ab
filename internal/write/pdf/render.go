package pdf

import (
	"cmp"
	"io"
	"slices"
	"sync"

	"rulebook/internal/parallel"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// renderer writes one file.
type renderer struct {
	imposition
	document         *frame.Document
	options          Options
	tagged, fillable bool
	form             *form
	resources        *resources
	sheetContents    []sheetContent
	file             file
	// These object numbers are referenced before their objects are written.
	pageTree, structureRoot int
	// pageNumbers holds the object number of each sheet, and firstAnnotation that of its first annotation.
	pageNumbers, firstAnnotation []int
}

func newRenderer(w io.Writer, d *frame.Document, options Options) *renderer {
	r := &renderer{
		document:   d,
		tagged:     options.Tagged,
		options:    options,
		fillable:   options.Fillable,
		resources:  collectResources(d),
		imposition: imposeSingly(d, options.OmitsInsideBleed),
	}
	if options.Booklet {
		r.document = d.WithUniformPages()
		r.imposition = imposeBooklet(r.document)
	}
	r.resources.colors = colorModel{
		isGray: options.Color == design.Gray, isForPress: options.IsForPress && options.Color != design.RGB,
	}
	if options.Color == design.CMYK {
		r.resources.colors.separation, r.resources.colors.exactInks = options.OutputIntent, options.ExactInks
	}
	r.file.output = newOutput(w, map[bool]string{false: "1.7", true: "1.3"}[options.IsPDFX])
	r.reserveImageNumbers()
	r.pageTree, r.resources.object = r.file.reserveNumber(), r.file.reserveNumber()
	for range r.sheets {
		r.pageNumbers = append(r.pageNumbers, r.file.reserveNumber())
	}
	return r
}

func (r *renderer) render() error {
	var (
		fonts             []embeddedFont
		fontErr, imageErr error
	)
	// Only one goroutine at a time may add objects, so that object numbers are deterministic. Fonts are subsetted while
	// the structure tree is written, which uses only one core.
	parallel.Do(
		func() { imageErr = r.writeImages() },
		func() {
			r.drawSheets()
			r.addAnnotations()
			parallel.Do(r.addStructure, func() { fonts, fontErr = r.embedFonts() })
		},
	)
	if err := cmp.Or(fontErr, imageErr); err != nil {
		return err
	}
	r.addFonts(fonts)
	r.addImages()
	r.addResources()
	r.addPages()
	return r.file.finish(r.addCatalog(), r.addInfo(), !r.options.IsPDFX)
}

// canvasPool reuses the canvases' buffers.
var canvasPool = sync.Pool{New: func() any { return new(canvas) }}

// drawSheets draws and compresses the content stream of each sheet.
func (r *renderer) drawSheets() {
	r.sheetContents = make([]sheetContent, len(r.sheets))
	parallel.For(len(r.sheets), func(i int) {
		c := canvasPool.Get().(*canvas)
		defer canvasPool.Put(c)
		*c = canvas{
			resources:    r.resources,
			tagged:       r.tagged,
			fillable:     r.fillable,
			sheetContent: sheetContent{content: c.content[:0], marks: c.marks[:0]},
		}
		for _, page := range r.sheets[i].pages {
			c.drawPage(page, r.document.Pages[page], r.placements[page])
		}
		r.sheetContents[i] = sheetContent{
			content:       deflate(c.content),
			marks:         slices.Clone(c.marks),
			annotations:   c.annotations,
			forms:         c.forms,
			usedResources: c.usedResources,
		}
	})
}

func (r *renderer) addPages() {
	tree := object{entries: buffer("/Type/Pages/Kids[")}
	for i, number := range r.pageNumbers {
		tree.entries.writeRef(number)
		r.file.putObject(number, r.buildPage(i))
	}
	tree.entries.write("]/Count ").writeInt(len(r.pageNumbers))
	r.file.putObject(r.pageTree, tree)
}

func (r *renderer) buildPage(i int) object {
	sheet, bleed := r.sheets[i], r.document.Bleed
	mediaBox := []float64{0, 0, sheet.bleedLeft + sheet.width + sheet.bleedRight, 2*bleed + sheet.height}
	content := r.file.addObject(object{entries: buffer(flateFilter), stream: r.sheetContents[i].content})
	var page buffer
	page.write("/Type/Page/Parent ").writeRef(r.pageTree).write("/Resources ").writeRef(r.resources.object).
		write("/Contents ").writeRef(content).write("/MediaBox[").writeLengths(mediaBox...).write("]")
	if bleed > 0 || r.options.IsPDFX {
		page.write("/TrimBox[").writeLengths(sheet.bleedLeft, bleed, sheet.bleedLeft+sheet.width, bleed+sheet.height).
			write("]/BleedBox[").writeLengths(mediaBox...).write("]")
	}
	if r.tagged {
		page.write("/Tabs/S/StructParents ").writeInt(i)
	}
	if links := len(r.sheetContents[i].annotations); links > 0 {
		page.write("/Annots[")
		for n := range links {
			page.writeRef(r.firstAnnotation[i] + n)
		}
		page.write("]")
	}
	return object{entries: page}
}

package build

import (
	"context"
	"io"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/prepress"
	"rulebook/internal/write"
	"rulebook/internal/write/pdf"
)

// A pdfVariant is one PDF file of a document, such as its booklet.
type pdfVariant struct {
	label, suffix        string
	isBooklet, isImposed bool
}

// A pdfJob is one layout of a document, and the variants written from it.
type pdfJob struct {
	document *doc.Document
	savesInk bool
	// isForPrinter selects the printer's interior and cover instead of variants.
	isForPrinter bool
	variants     []pdfVariant
}

func listPDFJobs(book *design.Book) (jobs []pdfJob) {
	for _, document := range book.Documents {
		standard := pdfJob{document: document, variants: []pdfVariant{{label: "PDF", suffix: ".pdf"}}}
		if book.GetPrint(document).Booklet {
			standard.variants = append(standard.variants,
				pdfVariant{label: book.Locale().Translate("booklet"), suffix: "-booklet.pdf", isBooklet: true})
		}
		inkSaver := pdfJob{
			document: document, savesInk: true,
			variants: []pdfVariant{{label: book.Locale().Translate("ink_saver"), suffix: "-ink-saver.pdf"}},
		}
		if document.Layout == doc.LayoutCards {
			standard.variants = append(standard.variants,
				pdfVariant{label: book.Locale().Translate("card_sheets"), suffix: "-sheets.pdf", isImposed: true})
			inkSaver.variants[0].isImposed = true
		}
		jobs = append(jobs, standard)
		if book.GetPrint(document).InkSaver {
			jobs = append(jobs, inkSaver)
		}
	}
	return jobs
}

// listPrinterJobs returns a job for each document that names a printer.
func listPrinterJobs(book *design.Book) (jobs []pdfJob) {
	for _, document := range book.Documents {
		if book.GetPrint(document).Printer != nil {
			jobs = append(jobs, pdfJob{document: document, isForPrinter: true})
		}
	}
	return jobs
}

// listPDFDownloads lists the files that writePDFs makes.
func listPDFDownloads(book *design.Book) (downloads []write.Download) {
	for _, job := range listPDFJobs(book) {
		for _, variant := range job.variants {
			downloads = append(downloads,
				write.Download{Label: variant.label, Path: job.document.Name + variant.suffix, Document: job.document})
		}
	}
	return downloads
}

// writePDFs writes <doc>.pdf and the configured variants of each document.
func writePDFs(book *design.Book, options write.Options) ([]write.File, diag.List) {
	return runPDFJobs(options.Context, book, listPDFJobs(book))
}

// writePrinterFiles makes the interior and the cover of each document that names a printer.
func writePrinterFiles(book *design.Book, options write.Options) ([]write.File, diag.List) {
	return runPDFJobs(options.Context, book, listPrinterJobs(book))
}

func runPDFJobs(ctx context.Context, book *design.Book, jobs []pdfJob) ([]write.File, diag.List) {
	typesetter, diagnostics := typeset.New(book)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	files, jobDiagnostics := make([][]write.File, len(jobs)), make([]diag.List, len(jobs))
	parallel.For(len(jobs), func(i int) { files[i], jobDiagnostics[i] = jobs[i].write(ctx, book, typesetter) })
	return slices.Concat(files...), append(diagnostics, slices.Concat(jobDiagnostics...)...).Sorted()
}

func (job pdfJob) write(
	ctx context.Context, book *design.Book, typesetter *typeset.Typesetter,
) (files []write.File, diagnostics diag.List) {
	if cancellation := checkCanceled(ctx); cancellation != nil {
		return nil, cancellation
	}
	if job.isForPrinter {
		return job.writeForPrinter(book, typesetter)
	}
	pages, diagnostics := typesetter.LayoutPages(job.document, job.savesInk)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	for _, variant := range job.variants {
		if cancellation := checkCanceled(ctx); cancellation != nil {
			return nil, cancellation
		}
		painted := pages
		if variant.isImposed {
			painted = typesetter.ImposeCards(job.document, pages)
		}
		settings := book.GetPrint(job.document)
		file, err := newPDFFile(job.document.Name+variant.suffix, painted, pdf.Options{
			Tagged: settings.Tagged, Booklet: variant.isBooklet, Fillable: !variant.isBooklet && !variant.isImposed,
			Color: map[bool]design.ColorMode{true: design.Gray}[job.savesInk], Resolution: settings.PixelsPerInch(),
		})
		if err != nil {
			return nil, append(diagnostics, diag.From(job.document.Pos, err))
		}
		files = append(files, file)
	}
	return files, diagnostics
}

// newPDFFile returns the PDF of pages. One with many pixels is not held in memory, but generated while it is saved.
func newPDFFile(path string, pages *frame.Document, options pdf.Options) (write.File, error) {
	const maxBufferedPixels = 30_000_000
	pixelCount := 0.0
	for _, page := range pages.Pages {
		for placed := range pages.PlacedImages(page) {
			if !placed.Asset.IsSVG() {
				pixelsPerPoint := options.Resolution / 72
				atLimit := placed.PrintedWidth * placed.PrintedHeight * pixelsPerPoint * pixelsPerPoint
				pixelCount += min(atLimit, float64(placed.Asset.Width*placed.Asset.Height))
			}
		}
	}
	if pixelCount > maxBufferedPixels {
		return write.File{Path: path, Stream: func(w io.Writer) error { return pdf.Write(w, pages, options) }}, nil
	}
	data, err := pdf.Paint(pages, options)
	return write.File{Path: path, Data: data}, err
}

// writeForPrinter returns the interior, the cover and the preflight report. The name of a file that the printer would
// reject says so.
func (job pdfJob) writeForPrinter(book *design.Book, typesetter *typeset.Typesetter) ([]write.File, diag.List) {
	output, diagnostics := typesetter.LayoutForPrinter(job.document)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	name, printer := job.document.Name, book.GetPrint(job.document).Printer
	files := []write.File{{Path: name + "-preflight.txt", Data: []byte(output.Report)}}
	for i, part := range [2]prepress.File{output.Interior, output.Cover} {
		path, isInterior := name+[2]string{"-interior", "-cover"}[i], i == 0
		if part.IsRejected {
			path += "-rejected"
		}
		file, err := newPDFFile(path+".pdf", part.Document, pdf.Options{
			IsForPress: true, IsPDFX: printer.IsPDFX, OmitsInsideBleed: isInterior && !printer.HasInsideBleed,
			Color: part.Color, OutputIntent: printer.ColorProfile, ExactInks: book.Look.ExactInks,
			Resolution: design.PrintResolution,
		})
		if err != nil {
			return nil, append(diagnostics, diag.From(job.document.Pos, err))
		}
		files = append(files, file)
	}
	return files, diagnostics
}

package build

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
	"rulebook/internal/write"
)

// writePNGs renders each page or card face of each document to <doc>-png/.
func writePNGs(book *design.Book, options write.Options) (files []write.File, _ diag.List) {
	typesetter, diagnostics := typeset.New(book)
	for _, document := range book.Documents {
		if diagnostics.HasErrors() {
			return nil, diagnostics
		}
		pages, layoutDiagnostics := typesetter.LayoutPages(document, false)
		if diagnostics.Add(layoutDiagnostics...); !diagnostics.HasErrors() {
			images, err := renderPNGs(options.Context, document, book.GetPrint(document), pages)
			if files = append(files, images...); err != nil {
				diagnostics.Add(diag.From(document.Pos, err))
			}
		}
	}
	return files, diagnostics
}

// renderPNGs renders pages at their trimmed size, or cards with their bleed, which card printers require.
func renderPNGs(
	ctx context.Context, document *doc.Document, settings *design.Print, pages *frame.Document,
) ([]write.File, error) {
	// The images that are rendered concurrently take at most about 4 × maxPixels bytes.
	const defaultDPI, maxPixels = 300, 200_000_000
	dpi, bleed := cmp.Or(settings.Resolution, defaultDPI), 0.0
	if document.Layout == doc.LayoutCards {
		bleed = pages.Bleed
	}
	pixelCount := (settings.Width + 2*bleed) * (settings.Height + 2*bleed) * dpi * dpi / (72 * 72)
	if pixelCount > maxPixels {
		return nil,
			fmt.Errorf("at %g DPI a page has %.0f million pixels, over the limit of %d million; lower pixels_per_inch",
				dpi, pixelCount/1e6, maxPixels/1_000_000)
	}
	renderer := raster.NewRenderer(pages)
	files, errs := make([]write.File, len(pages.Pages)), make([]error, len(pages.Pages))
	parallel.ForWithLimit(min(runtime.GOMAXPROCS(0), int(maxPixels/pixelCount)), len(files), func(i int) {
		if checkCanceled(ctx) != nil { // Render reports it.
			return
		}
		name, page := fmt.Sprintf("%03d", i+1), pages.Pages[i]
		if document.Layout == doc.LayoutCards && settings.Backs {
			name = fmt.Sprintf("%03d-%s", i/2+1, [2]string{"front", "back"}[i%2])
		}
		area := frame.Box{X: -bleed, Y: -bleed, Width: page.Width + 2*bleed, Height: page.Height + 2*bleed}
		pixels, err := renderer.Render(page.Items, area, dpi/72)
		files[i], errs[i] = write.File{
			Path: document.Name + "-png/" + name + ".png", Data: asset.EncodeOpaquePNG(pixels, dpi),
		}, err
	})
	return files, cmp.Or(errs...)
}

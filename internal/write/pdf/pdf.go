// Package pdf paints frames as a PDF file. It computes no positions.
package pdf

import (
	"bytes"
	"io"

	"rulebook/internal/project/colorspace"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// Options configures Write.
type Options struct {
	// Tagged adds the structure tree that screen readers use.
	Tagged bool
	// Fillable makes each frame.Field an interactive form field.
	Fillable bool
	// Booklet puts two pages on each sheet, in the order for folding.
	Booklet bool
	// Color is the color space. The default is design.RGB. design.CMYK requires OutputIntent.
	Color design.ColorMode
	// Resolution is the DPI to which images of a higher resolution are scaled down. 0 disables scaling.
	Resolution float64

	// IsForPress is set for a document from package prepress, which has no transparency.
	IsForPress bool
	// IsPDFX writes PDF/X-1a:2001. It requires IsForPress, and a Color other than design.RGB.
	IsPDFX bool
	// OmitsInsideBleed leaves out the bleed at the binding of each page.
	OmitsInsideBleed bool
	OutputIntent     *colorspace.Separation
	// ExactInks overrides OutputIntent for the colors of device-cmyk().
	ExactInks map[design.Color]design.ExactInks
}

// Write writes the PDF file for d to w. It holds only a few images in memory at a time. The output is deterministic.
func Write(w io.Writer, d *frame.Document, options Options) error {
	return newRenderer(w, d, options).render()
}

// Paint returns the file that Write writes.
func Paint(d *frame.Document, options Options) ([]byte, error) {
	var file bytes.Buffer
	if err := Write(&file, d, options); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}

package doc

// Asset is an image or handout file of the project.
type Asset struct {
	// Name is the file's path as it appears in diagnostics.
	Name string
	// Path is the file's path under the book's output directory, such as "images/map-1a2b3c4d.png". It needs no
	// escaping in a URL.
	Path string
	// MediaType comes from the content, not from the file's name.
	MediaType string
	// Read returns the file to publish, which is Bytes long. An image has no private metadata, and lacks its
	// UnsupportedFeatures. Digest is a SHA-256 of the content from which it was derived.
	Read                func() ([]byte, error)
	Bytes               int
	Digest              [32]byte
	UnsupportedFeatures []string
	// Width and Height are in pixels, after Orientation is applied.
	Width, Height int
	// PrintWidth and PrintHeight are in points, or 0 if the file does not say.
	PrintWidth, PrintHeight float64
	// Orientation is the EXIF orientation, 1 to 8, or 0.
	Orientation int
	// ColorChannels is 1 for gray, 3 for RGB and 4 for CMYK. It is 0 for an SVG.
	ColorChannels int
	// NeedsColorConversion is set if the pixels are not in sRGB.
	NeedsColorConversion bool
	// ReadCMYK is set for a CMYK image. It returns the file with its own inks, which is Bytes long; Read converts that
	// to
	// sRGB, since browsers show uncalibrated CMYK wrongly.
	ReadCMYK func() ([]byte, error)
	// WithSecrets, if not nil, is the same SVG with the elements that only the GM may see.
	WithSecrets *Asset
}

// IsSVG reports whether the image is an SVG.
func (a *Asset) IsSVG() bool { return a.MediaType == "image/svg+xml" }

// Size returns the width and height, in points, that the image file specifies.
func (a *Asset) Size() (width, height float64) {
	if a.PrintWidth > 0 {
		return a.PrintWidth, a.PrintHeight
	}
	const pointsPerPixel = 0.75
	return float64(max(a.Width, 1)) * pointsPerPixel, float64(max(a.Height, 1)) * pointsPerPixel
}

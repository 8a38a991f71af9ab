package pdf

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// imageResource is an image that the pages use, with its XObject.
type imageResource struct {
	asset *doc.Asset
	pos   diag.Pos
	// vectorImage is nil unless asset is an SVG.
	vectorImage *frame.VectorImage
	// maxWidth and maxHeight are the largest printed size on any page, in points.
	maxWidth, maxHeight float64

	// number and maskNumber are object numbers. maskNumber is 0 if the image cannot have a soft mask.
	number, maskNumber int
	// object is the form XObject of vectorImage.
	object object
	// usedResources lists the resources that vectorImage refers to.
	usedResources []resource
}

func (r *resources) addImage(placed frame.PlacedImage, vectorImage *frame.VectorImage) {
	number, ok := r.imageIndexes[placed.Asset.Path]
	if !ok {
		number = len(r.images)
		r.imageIndexes[placed.Asset.Path] = number
		r.images = append(r.images, &imageResource{asset: placed.Asset, pos: placed.Pos, vectorImage: vectorImage})
		if vectorImage != nil {
			r.addTexts(vectorImage.Items)
		}
	}
	p := r.images[number]
	p.maxWidth, p.maxHeight = max(p.maxWidth, placed.PrintedWidth), max(p.maxHeight, placed.PrintedHeight)
}

// orientationMatrices transforms the unit square for each EXIF orientation.
var orientationMatrices = map[int]string{
	2: "-1 0 0 1 1 0 cm ",
	3: "-1 0 0 -1 1 1 cm ",
	4: "1 0 0 -1 0 1 cm ",
	5: "0 -1 -1 0 1 1 cm ",
	6: "0 -1 1 0 0 1 cm ",
	7: "0 1 1 0 0 0 cm ",
	8: "0 1 -1 0 1 0 cm ",
}

// drawImage maps the image's XObject, which covers the unit square, to image.Box.
func (c *canvas) drawImage(image frame.Image) {
	if image.Width <= 0 || image.Height <= 0 {
		return
	}
	c.endText()
	c.beginMarkedContent(image.Element)
	c.content.write("q ")
	x, y := c.placement.convertX(image.X), c.placement.convertY(image.Y+image.Height)
	for _, v := range [...]float64{image.Width, 0, 0, image.Height, x, y} {
		c.content.writeRounded(v, c.computePrecision())
	}
	c.content.write("cm ").write(orientationMatrices[image.Asset.Orientation]).
		write("/I").writeInt(c.resources.imageIndexes[image.Asset.Path]).write("Do Q\n")
}

// reserveImageNumbers numbers the raster images, which are written before any other object.
func (r *renderer) reserveImageNumbers() {
	for _, p := range r.resources.images {
		if p.number = r.file.reserveNumber(); !p.asset.IsSVG() && !r.options.IsForPress {
			p.maskNumber = r.file.reserveNumber()
		}
	}
}

// writeImages encodes the images concurrently, and writes each raster image as soon as those before it are written.
func (r *renderer) writeImages() error {
	images, limit := r.resources.images, runtime.GOMAXPROCS(0)
	if r.options.IsForPress {
		limit = min(limit, 3) // Each takes tens of megabytes.
	}
	// isWritten[i] is closed once the first i images are written.
	isWritten := make([]chan struct{}, len(images)+1)
	for i := range isWritten {
		isWritten[i] = make(chan struct{})
	}
	close(isWritten[0])
	var firstErr error
	var hasFailed atomic.Bool
	// Decoded images are garbage as soon as they are written. The collector would let the heap grow to several times
	// their size first, and running it costs far less than decoding collectionInterval pixels.
	const collectionInterval = 8_000_000
	pixelCount := 0
	parallel.ForWithLimit(limit, len(images), func(i int) {
		defer close(isWritten[i+1])
		p := images[i]
		var colors, alpha *asset.Layer
		var err error
		if p.asset.IsSVG() {
			p.drawVectorImage(canvas{resources: r.resources})
		} else if !hasFailed.Load() {
			colors, alpha, err = p.deriveLayers(r.options)
		}
		<-isWritten[i]
		if err != nil && p.pos.File != "" {
			err = diag.Errorf(p.pos, "%v", err)
		}
		if firstErr = cmp.Or(firstErr, err, r.file.output.err); firstErr != nil {
			hasFailed.Store(true)
		} else if colors != nil {
			p.write(r.file.output, colors, alpha)
			if pixelCount += p.asset.Width * p.asset.Height; pixelCount >= collectionInterval {
				pixelCount = 0
				runtime.GC()
			}
		}
	})
	return firstErr
}

func (p *imageResource) write(out *output, colors, alpha *asset.Layer) {
	o := newImageObject(colors)
	if alpha != nil && p.maskNumber != 0 {
		o.entries.write("/SMask ").writeRef(p.maskNumber)
		out.writeObject(p.maskNumber, new(newImageObject(alpha)))
	}
	out.writeObject(p.number, &o)
}

func (p *imageResource) drawVectorImage(c canvas) {
	vectorImage := cmp.Or(p.vectorImage, &frame.VectorImage{Width: 1, Height: 1})
	p.object = c.buildStream(vectorImage.Items, frame.Box{Width: vectorImage.Width, Height: vectorImage.Height},
		estimateMaxScale(vectorImage))
	p.object.entries.write("/Subtype/Form/Matrix[").writeExact(1/vectorImage.Width, 0, 0, 1/vectorImage.Height, 0, 1).
		write("]")
	p.usedResources = c.usedResources
}

func (p *imageResource) deriveLayers(options Options) (colors, alpha *asset.Layer, err error) {
	width, height := p.computePixelSize(options.Resolution)
	if options.Color == design.CMYK && p.asset.ColorChannels != 1 {
		colors, err = asset.DeriveCMYKLayer(p.asset, width, height, options.OutputIntent)
		return colors, nil, err
	}
	// A press prints a gray image with black ink only.
	return asset.DeriveLayers(p.asset, width, height, options.Color == design.Gray || options.Color == design.CMYK)
}

// computePixelSize returns the size to embed. Below print resolution, an image is not scaled if that would save little,
// and a small image keeps minSize pixels so that it stays sharp when zoomed.
func (p *imageResource) computePixelSize(resolution float64) (width, height int) {
	const minReduction, minSize, bytesPerPixel, maxOversampling = 4.0 / 3, 256, 0.5, 4
	a := p.asset
	targetWidth, targetHeight := p.maxWidth/72*resolution, p.maxHeight/72*resolution
	scale := max(targetWidth/float64(a.Width), targetHeight/float64(a.Height))
	if resolution < design.PrintResolution {
		scale = max(scale, minSize/float64(max(a.Width, a.Height)))
		targetWidth, targetHeight = scale*float64(a.Width), scale*float64(a.Height)
		if scale*minReduction >= 1 ||
			scale*maxOversampling >= 1 && float64(a.Bytes) < bytesPerPixel*targetWidth*targetHeight {
			return a.Width, a.Height
		}
	}
	if resolution == 0 {
		return a.Width, a.Height
	}
	const epsilon = 1e-6
	return int(math.Floor(targetWidth + epsilon)), int(math.Floor(targetHeight + epsilon))
}

func newImageObject(l *asset.Layer) object {
	space := [...]string{1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK"}[l.Channels]
	if l.JPEG && l.Channels == 4 {
		space += "/Decode[1 0 1 0 1 0 1 0]" // JPEG stores CMYK inverted.
	}
	if l.Palette != nil {
		space = fmt.Sprintf("[/Indexed/DeviceRGB %d<%x>]", len(l.Palette)/3-1, l.Palette)
	}
	filter := "/Filter/DCTDecode"
	if !l.JPEG {
		filter = fmt.Sprintf(flateFilter+"/DecodeParms<</Predictor 15/Colors %d/BitsPerComponent %d/Columns %d>>",
			l.Channels, l.Depth, l.Width)
	}
	return object{
		stream: l.Data,
		entries: fmt.Appendf(nil, "/Type/XObject/Subtype/Image/Width %d/Height %d/BitsPerComponent %d/ColorSpace%s%s",
			l.Width, l.Height, l.Depth, space, filter),
	}
}

func (r *renderer) addImages() {
	for i, p := range r.resources.images {
		if p.asset.IsSVG() {
			r.file.putObject(p.number, p.object)
		}
		r.resources.register("XObject", fmt.Sprint("I", i), p.number)
	}
}

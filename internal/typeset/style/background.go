package style

import (
	"image/color"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// Background is a Color under layers of Images, of which the first is on top.
type Background struct {
	Color  color.NRGBA
	Images []Image
	// These lists are repeated if they are shorter than Images.
	sizes     []imageSize
	positions [][2]Length
	repeats   [][2]bool
}

// Image is a File, a gradient or "none".
type Image struct {
	File     *doc.Asset
	Pos      diag.Pos
	gradient *gradient
}

func (i Image) isDefined() bool { return i.File != nil || i.gradient != nil }

// An imageSize is a value of background-size: the keyword "cover" or "contain", or else a size.
type imageSize struct {
	keyword string
	size    [2]Length
}

var (
	// repeatKeywords maps each keyword to whether the image repeats in each axis.
	repeatKeywords = map[string][2]bool{
		"repeat": {true, true}, "no-repeat": {}, "repeat-x": {true, false}, "repeat-y": {false, true},
	}
	centerPosition = [2]Length{{Fraction: 0.5}, {Fraction: 0.5}}
)

func parseImageFile(_ builder, values css.Values) (Image, bool) {
	ok := len(values) == 1 && (values[0].File != nil || values.Keyword() == "none")
	return Image{File: values[0].File, Pos: values[0].Pos}, ok
}

func parseImage(b builder, values css.Values) (Image, bool) {
	if len(values) == 1 && values[0].Kind == css.Function {
		gradient, ok := parseGradient(b, values[0])
		return Image{gradient: gradient}, ok
	}
	return parseImageFile(b, values)
}

func parseImageSize(b builder, values css.Values) (result imageSize, ok bool) {
	if keyword := values.Keyword(); keyword == "cover" || keyword == "contain" {
		return imageSize{keyword: keyword}, true
	}
	result.size[Vertical] = auto
	if result.size[Horizontal], ok = parseSizeOrAuto(b, values[:1]); ok && len(values) > 1 {
		result.size[Vertical], ok = parseSizeOrAuto(b, values[1:])
	}
	return result, ok
}

var positionKeywords = map[string]struct {
	axis     int
	fraction float64
}{"left": {Horizontal, 0}, "right": {Horizontal, 1}, "top": {Vertical, 0}, "bottom": {Vertical, 1}}

// parsePosition parses "center", "10% 20%", "right 1em top 0" and the like. A Fraction refers to the free space.
func parsePosition(b builder, values css.Values) ([2]Length, bool) {
	position := centerPosition
	var isSet [2]bool
	for i := 0; i < len(values); i++ {
		axis := i
		length, isLength := parseLength(b, values[i:i+1])
		if edge, ok := positionKeywords[values[i].Keyword()]; ok {
			axis, length = edge.axis, Length{Fraction: edge.fraction}
			if offset, ok := parseLength(b, values[i+1:min(i+2, len(values))]); ok && len(values) > 2 {
				direction := 1 - 2*edge.fraction
				length = Length{Points: direction * offset.Points, Fraction: edge.fraction + direction*offset.Fraction}
				i++
			}
		} else if values[i].Keyword() == "center" {
			continue
		} else if !isLength || len(values) > 2 {
			return position, false
		}
		if isSet[axis] {
			return position, false
		}
		position[axis], isSet[axis] = length, true
	}
	return position, len(values) > 0
}

// positionWithin moves box to position within area.
func positionWithin(box, area frame.Box, position [2]Length) frame.Box {
	box.X = area.X + position[Horizontal].Resolve(area.Width-box.Width)
	box.Y = area.Y + position[Vertical].Resolve(area.Height-box.Height)
	return box
}

// getCyclic returns the element at index of list repeated indefinitely, or defaultValue if list is empty.
func getCyclic[T any](list []T, index int, defaultValue T) T {
	if len(list) == 0 {
		return defaultValue
	}
	return list[index%len(list)]
}

// isIcon reports whether the image of layer is not repeated and does not cover its box.
func (b Background) isIcon(layer int) bool {
	size := getCyclic(b.sizes, layer, imageSize{})
	isRepeated := getCyclic(b.repeats, layer, repeatKeywords["repeat"]) != [2]bool{}
	return !isRepeated && size.keyword != "cover" && size.size[Horizontal].Fraction < 1
}

// draw returns the image layers, sized and positioned in area and repeated over clip. They may extend outside clip.
func (b Background) draw(area, clip frame.Box) (items []frame.Item) {
	const minTileSize = 0.01
	for layer, image := range slices.Backward(b.Images) {
		if !image.isDefined() {
			continue
		}
		tile := image.computeSize(getCyclic(b.sizes, layer, imageSize{size: [2]Length{auto, auto}}), area)
		if isVisible := tile.Width >= minTileSize && tile.Height >= minTileSize; !isVisible { // A size may be NaN.
			continue
		}
		tile = positionWithin(tile, area, getCyclic(b.positions, layer, [2]Length{}))
		covered, repeat := tile, getCyclic(b.repeats, layer, repeatKeywords["repeat"])
		if repeat[Horizontal] {
			covered.X, covered.Width = clip.X, clip.Width
		}
		if repeat[Vertical] {
			covered.Y, covered.Height = clip.Y, clip.Height
		}
		items = append(items, image.drawTiles(tile, covered))
	}
	return items
}

// computeSize returns the size of one tile of the image, for the positioning area.
func (i Image) computeSize(value imageSize, area frame.Box) frame.Box {
	width, height := area.Width, area.Height
	if i.File != nil {
		width, height = i.File.Size()
	}
	scaleX, scaleY := area.Width/width, area.Height/height
	switch value.keyword {
	case "cover":
		scaleX = max(scaleX, scaleY)
		scaleY = scaleX
	case "contain":
		scaleX = min(scaleX, scaleY)
		scaleY = scaleX
	default:
		sizeX, sizeY := value.size[Horizontal], value.size[Vertical]
		scaleX, scaleY = sizeX.Resolve(area.Width)/width, sizeY.Resolve(area.Height)/height
		switch hasAspectRatio := i.File != nil; {
		case sizeX.Auto && sizeY.Auto:
			scaleX, scaleY = 1, 1
		case sizeX.Auto && hasAspectRatio:
			scaleX = scaleY
		case sizeY.Auto && hasAspectRatio:
			scaleY = scaleX
		case sizeX.Auto:
			scaleX = 1
		case sizeY.Auto:
			scaleY = 1
		}
	}
	return frame.Box{Width: width * scaleX, Height: height * scaleY}
}

// draw stretches the image over box.
func (i Image) draw(box frame.Box) frame.Item {
	if i.File != nil {
		return frame.Image{Box: box, Asset: i.File, Pos: i.Pos}
	}
	return frame.Shape{Outline: box.Outline(), Fill: i.gradient.resolve(box)}
}

// drawTiles repeats the image, starting from the box tile, until it fills covered.
func (i Image) drawTiles(tile, covered frame.Box) frame.Item {
	const epsilon = 1e-6
	if union := tile.Union(covered); union.Width < tile.Width+epsilon && union.Height < tile.Height+epsilon {
		return i.draw(tile)
	}
	cell := &frame.VectorImage{Width: tile.Width, Height: tile.Height}
	cell.Items = []frame.Item{i.draw(frame.Box{Width: tile.Width, Height: tile.Height})}
	// In an axis without repetition the period is doubled. Otherwise viewers show a hairline of the next tile.
	if covered.Width == tile.Width && covered.X == tile.X {
		cell.Width *= 2
	}
	if covered.Height == tile.Height && covered.Y == tile.Y {
		cell.Height *= 2
	}
	pattern := frame.Pattern{Tile: cell, Transform: frame.Translate(tile.X, tile.Y)}
	return frame.Shape{Outline: covered.Outline(), Fill: pattern}
}

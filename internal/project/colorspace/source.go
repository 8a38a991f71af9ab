package colorspace

import (
	"bytes"
	"fmt"
	"math"
	"sync"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// Source describes the color space of an image's pixels. With only Channels set, it is sRGB or uncalibrated CMYK.
type Source struct {
	// Channels is 1 for gray, 3 for RGB and 4 for CMYK.
	Channels int
	// Profile is the content of an ICC file. It takes precedence over Gamma and Chromaticities.
	Profile string
	// Gamma is the exponent that converts a sample to linear light, or 0.
	Gamma float64
	// Chromaticities holds x and y of the white point, red, green and blue, or zeros.
	Chromaticities [4][2]float64
}

// conversions memoizes ToSRGB, as the images of a book usually share a profile.
var conversions sync.Map

// ToSRGB returns the conversion to sRGB, or nil if the pixels need none. Gray stays gray. The error describes an
// unusable Profile; the table is then that of an untagged image.
func (s Source) ToSRGB() (*Table, error) {
	build, _ := conversions.LoadOrStore(s, sync.OnceValues(s.buildTable))
	return build.(func() (*Table, error))()
}

func (s Source) buildTable() (table *Table, err error) {
	var toLinear transformFunc
	if s.Profile != "" {
		toLinear, err = s.parseProfile()
	} else if s.Gamma > 0 {
		toLinear = s.buildGammaTransform()
	}
	if toLinear == nil && s.Channels == 4 {
		toLinear = convertUncalibratedCMYK
	}
	if toLinear == nil || isSRGB(toLinear, s.Channels) {
		return nil, err
	}
	return sampleTransform(s.Channels, min(s.Channels, 3), srgbEncoding(), toLinear), err
}

// parseProfile returns the transform from the profile's device space to linear sRGB.
func (s Source) parseProfile() (transformFunc, error) {
	profile, err := icc.DecodeProfile(bytes.NewReader([]byte(s.Profile)))
	if err != nil {
		return nil, err
	}
	if count := len(profile.Header.DataColorSpace.BlackPoint()); count != s.Channels {
		return nil, fmt.Errorf("the profile has %d channels and the image has %d", count, s.Channels)
	}
	const compensateBlackPoint, clamp, mapGamut, optimize = true, false, false, true
	pipeline, err := profile.CreateTransformerToSRGB(
		icc.PerceptualRenderingIntent, compensateBlackPoint, s.Channels, clamp, mapGamut, optimize)
	if err != nil {
		return nil, err
	}
	return func(output, input []float64) {
		pipeline.TransformGeneral(output, input)
		for i, value := range output[:3] {
			output[i] = linearize(value)
		}
	}, nil
}

// isSRGB reports whether toLinear changes no tested color by more than two 8-bit levels.
func isSRGB(toLinear transformFunc, channels int) bool {
	const tolerance = 2.0 / 255
	levels := [...]float64{0.04, 0.2, 0.5, 0.95}
	for point := range 64 {
		input := []float64{levels[point%4], levels[point/4%4], levels[point/16], 0}
		expected, output := [3]float64(input), make([]float64, maxChannels)
		toLinear(output, input)
		for i, level := range expected[:min(channels, 3)] {
			if !(output[i] >= linearize(level-tolerance) && output[i] <= linearize(level+tolerance)) {
				return false
			}
		}
	}
	return true
}

var srgbChromaticities = [4][2]float64{{0.3127, 0.3290}, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}

// buildGammaTransform returns the transform to linear sRGB that a PNG's gAMA and cHRM chunks describe.
func (s Source) buildGammaTransform() transformFunc {
	decode := func(value float64) float64 { return math.Pow(value, s.Gamma) }
	if math.Abs(s.Gamma-2.2) < 0.1 && (s.Chromaticities[2][1] == 0 || math.Abs(s.Chromaticities[2][1]-0.6) < 0.005) {
		decode = linearize // With the primaries of sRGB, encoders write 2.2 to mean sRGB.
	}
	toSRGB := diagonalMatrix([3]float64{1, 1, 1})
	if s.Channels == 3 && min(s.Chromaticities[0][1], s.Chromaticities[1][1], s.Chromaticities[2][1]) > 0 {
		toSRGB = computeConeMatrix(srgbChromaticities).invert().multiply(computeConeMatrix(s.Chromaticities))
	}
	return func(output, input []float64) {
		linear := toSRGB.apply([3]float64{decode(input[0]), decode(input[1]), decode(input[2])})
		copy(output, linear[:])
	}
}

// computeConeMatrix maps linear RGB to Bradford cone responses, normalized so that white is (1, 1, 1).
func computeConeMatrix(chromaticities [4][2]float64) matrix {
	bradford := matrix{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}
	var primaries matrix
	for i, xy := range chromaticities[1:] {
		primaries[0][i], primaries[1][i], primaries[2][i] = xy[0], xy[1], 1-xy[0]-xy[1]
	}
	x, y := chromaticities[0][0], chromaticities[0][1]
	white := [3]float64{x / y, 1, (1 - x - y) / y}
	toXYZ := primaries.multiply(diagonalMatrix(primaries.invert().apply(white)))
	return diagonalMatrix(bradford.apply(white)).invert().multiply(bradford).multiply(toXYZ)
}

// overprints holds the sRGB color of each combination of solid inks on coated paper. The bits of the index are,
// from the lowest, cyan, magenta, yellow and black.
var overprints = [16][3]float64{
	{255, 255, 255}, {0, 174, 239}, {236, 0, 140}, {46, 49, 146},
	{255, 242, 0}, {0, 166, 81}, {237, 28, 36}, {54, 54, 57},
	{35, 31, 32}, {0, 20, 30}, {35, 0, 3}, {0, 0, 1},
	{28, 25, 0}, {0, 17, 0}, {34, 0, 0}, {0, 0, 0},
}

// convertUncalibratedCMYK converts inks to linear sRGB with a Neugebauer model of an offset press.
func convertUncalibratedCMYK(output, input []float64) {
	var mixture [3]float64
	for combination, color := range overprints {
		area := 1.0
		for ink, coverage := range input[:4] {
			if combination>>ink&1 == 0 {
				coverage = 1 - coverage
			}
			area *= coverage
		}
		for i, level := range color {
			mixture[i] += area * level / 255
		}
	}
	for i, level := range mixture {
		output[i] = linearize(level)
	}
}

// Package colorspace converts pixels between sRGB and the color spaces that ICC profiles describe.
package colorspace

import (
	"math"
	"sync"
)

// Table is a color transform sampled on a regular grid. Interpolating in it is many times faster than evaluating
// an ICC pipeline for each pixel. It is safe for concurrent use.
type Table struct {
	// InputChannels and OutputChannels are 1 for gray, 3 for RGB and 4 for CMYK.
	InputChannels, OutputChannels int

	gridSize int
	// samples holds OutputChannels values for each grid point, scaled by maxSample.
	samples []int32
	// encoding maps an interpolated sample to an output byte.
	encoding *[maxSample + 1]byte
}

const (
	maxSample   = 1<<16 - 1
	maxChannels = 4
)

// A transformFunc writes the conversion of input to output. Both have components from 0 to 1.
type transformFunc func(output, input []float64)

// sampleTransform evaluates transform at every grid point.
func sampleTransform(inputChannels, outputChannels int, encoding *[maxSample + 1]byte, transform transformFunc) *Table {
	t := &Table{InputChannels: inputChannels, OutputChannels: outputChannels, encoding: encoding}
	t.gridSize = [...]int{1: 256, 3: 35, 4: 18}[inputChannels]
	pointCount := int(math.Pow(float64(t.gridSize), float64(inputChannels)))
	t.samples = make([]int32, 0, pointCount*outputChannels)
	var input, output [maxChannels]float64
	for point := range pointCount {
		for channel := range inputChannels {
			input[channel] = float64(point%t.gridSize) / float64(t.gridSize-1)
			point /= t.gridSize
		}
		transform(output[:], input[:])
		for _, value := range output[:outputChannels] {
			// Out-of-gamut values are clipped after interpolation, which keeps the gamut boundary accurate.
			t.samples = append(t.samples, int32(math.Round(min(max(value, -8), 8)*maxSample)))
		}
	}
	return t
}

// Convert writes the conversion of one pixel, src, to dst, using simplex interpolation.
func (t *Table) Convert(dst, src []byte) {
	type axis struct{ fraction, stride int }
	var axes [maxChannels]axis // in order of decreasing fraction
	offset, stride := 0, t.OutputChannels
	for channel, level := range src[:t.InputChannels] {
		position := int(level) * (t.gridSize - 1)
		index := min(position/255, t.gridSize-2)
		current := axis{position - 255*index, stride}
		for ; channel > 0 && axes[channel-1].fraction < current.fraction; channel-- {
			axes[channel] = axes[channel-1]
		}
		axes[channel] = current
		offset, stride = offset+index*stride, stride*t.gridSize
	}
	for channel := range t.OutputChannels {
		vertex := offset + channel
		sum := 255 * int(t.samples[vertex])
		for _, a := range axes[:t.InputChannels] {
			sum += a.fraction * int(t.samples[vertex+a.stride]-t.samples[vertex])
			vertex += a.stride
		}
		dst[channel] = t.encoding[min(max(sum/255, 0), maxSample)]
	}
}

// srgbEncoding applies the sRGB transfer function to a linear-light sample.
var srgbEncoding = sync.OnceValue(func() *[maxSample + 1]byte {
	var encoding [maxSample + 1]byte
	sample := 0
	for level := range 256 {
		for limit := linearize((float64(level)+0.5)/255) * maxSample; sample <= min(int(limit), maxSample); sample++ {
			encoding[sample] = byte(level)
		}
	}
	return &encoding
})

// linearize inverts the sRGB transfer function.
func linearize(value float64) float64 {
	if value <= 0.04045 {
		return value / 12.92
	}
	return math.Pow((value+0.055)/1.055, 2.4)
}

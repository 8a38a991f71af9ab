package colorspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// Inks holds the coverage of cyan, magenta, yellow and black, each from 0 to 1.
type Inks [4]float64

// Total returns the total coverage in percent.
func (inks Inks) Total() float64 { return 100 * (inks[0] + inks[1] + inks[2] + inks[3]) }

// Limit reduces cyan, magenta and yellow proportionally, so that the total is at most limit percent.
func (inks Inks) Limit(limit float64) Inks {
	if excess := (inks.Total() - limit) / 100; excess > 0 {
		scale := 1 - excess/(inks[0]+inks[1]+inks[2])
		inks[0], inks[1], inks[2] = inks[0]*scale, inks[1]*scale, inks[2]*scale
	}
	return inks
}

// ToSRGB approximates inks on coated paper.
func (inks Inks) ToSRGB() (rgb [3]uint8) {
	var linear [3]float64
	convertUncalibratedCMYK(linear[:], inks[:])
	for i, value := range linear {
		rgb[i] = srgbEncoding()[int(math.Round(min(value, 1)*maxSample))]
	}
	return rgb
}

// Separation converts sRGB to the inks of a press. It is safe for concurrent use.
type Separation struct {
	// Profile is the content of the ICC file, and Description its name.
	Profile     []byte
	Description string
	// InkLimit is the maximum total coverage, in percent.
	InkLimit float64
	// Key identifies the conversion, for caches.
	Key string
	// GetTable returns the conversion from 8-bit sRGB to 8-bit inks.
	GetTable func() *Table
}

// NewSeparation returns an error if profile is not a CMYK output profile.
func NewSeparation(profile []byte, inkLimit float64) (*Separation, error) {
	parsed, err := icc.DecodeProfile(bytes.NewReader(profile))
	switch {
	case err != nil:
		return nil, fmt.Errorf("this file is not a valid ICC profile (%w)", err)
	case parsed.Header.DataColorSpace != icc.ColorSpaceCMYK:
		return nil,
			fmt.Errorf("this profile's color space is %s", strings.TrimSpace(parsed.Header.DataColorSpace.String()))
	case parsed.Header.DeviceClass != icc.DeviceClassOutput:
		return nil, errors.New("this profile does not describe a printer")
	}
	const compensateBlackPoint, optimize = false, true
	toInks, err := parsed.CreateTransformerToDevice(icc.PerceptualRenderingIntent, compensateBlackPoint, optimize)
	if err != nil {
		return nil, fmt.Errorf("this profile has no table for converting to CMYK (%w)", err)
	}
	s := &Separation{Profile: profile, InkLimit: inkLimit, Key: fmt.Sprintf("%x %g", sha256.Sum256(profile), inkLimit)}
	s.Description, _ = parsed.Description() // It is optional.
	toLab := icc.NewXYZtoLAB(parsed.PCSIlluminant)
	s.GetTable = sync.OnceValue(func() *Table {
		return sampleTransform(3, 4, linearEncoding(), func(output, input []float64) {
			isWhite := min(input[0], input[1], input[2]) == 1
			xyz := srgbToXYZ.apply([3]float64{linearize(input[0]), linearize(input[1]), linearize(input[2])})
			if copy(input, xyz[:]); parsed.Header.ProfileConnectionSpace == icc.ColorSpaceLab {
				input[0], input[1], input[2] = toLab.Transform(xyz[0], xyz[1], xyz[2])
			}
			toInks.TransformGeneral(output, input)
			var inks Inks
			for i := 0; i < len(inks) && !isWhite; i++ {
				inks[i] = min(max(output[i], 0), 1)
			}
			inks = inks.Limit(inkLimit - roundingMargin)
			copy(output, inks[:])
		})
	})
	return s, nil
}

// roundingMargin is the percentage by which rounding four inks to 8 bits can raise their total.
const roundingMargin = 4 * 0.5 * 100 / 255.0

// srgbToXYZ maps linear sRGB to the D50 profile connection space.
var srgbToXYZ = matrix{{0.436066, 0.385147, 0.143066}, {0.222488, 0.716873, 0.060608}, {0.013916, 0.097076, 0.714096}}

var linearEncoding = sync.OnceValue(func() *[maxSample + 1]byte {
	var encoding [maxSample + 1]byte
	for sample := range encoding {
		encoding[sample] = byte((sample*255 + maxSample/2) / maxSample)
	}
	return &encoding
})

// Convert returns the inks for an sRGB color.
func (s *Separation) Convert(red, green, blue uint8) (inks Inks) {
	var levels [4]byte
	s.GetTable().Convert(levels[:], []byte{red, green, blue})
	for i, level := range levels {
		inks[i] = float64(level) / 255
	}
	return inks
}

// LimitPixel applies the ink limit to a pixel of 8-bit inks, and reports whether that changed it.
func (s *Separation) LimitPixel(pixel []byte) (isChanged bool) {
	colored, budget := int(pixel[0])+int(pixel[1])+int(pixel[2]), int(s.InkLimit*255/100)-int(pixel[3])
	if colored <= budget {
		return false
	}
	for i, level := range pixel[:3] {
		pixel[i] = byte(int(level) * budget / colored)
	}
	return true
}

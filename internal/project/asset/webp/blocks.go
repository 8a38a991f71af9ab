package webp

import (
	"image"
	"math"
)

// The fixed quantizer index, and the DC and AC step sizes that it selects.
const quality, dcStep, acStep = 20, 21, 24

// block holds 4 × 4 samples or transform coefficients.
type block [16]int32

// A macroblock is sixteen by sixteen pixels.
type macroblock struct {
	lumaMode, chromaMode predictionMode
	// coefficients has 16 luma blocks, 4 blocks of each chroma plane, and the block of luma DC coefficients.
	coefficients [25][16]int16
}

// predictionMode predicts a macroblock from the pixels above it and to its left.
type predictionMode uint8

const (
	predictDC predictionMode = iota
	predictVertical
	predictHorizontal
	predictTrueMotion
)

// plane is one channel. decoded is the decoder's reconstruction, with a border of one row and one column.
type plane struct {
	source, decoded []byte
	width, side     int
}

func newPlane(columns, rows, side int) *plane {
	p := &plane{width: columns * side, side: side}
	p.source, p.decoded = make([]byte, p.width*rows*side), make([]byte, (p.width+1)*(rows*side+1))
	for i := range p.width + 1 {
		p.decoded[i] = 127
	}
	for i := p.width + 1; i < len(p.decoded); i += p.width + 1 {
		p.decoded[i] = 129
	}
	return p
}

// sampleMacroblock converts one macroblock of m to planes. A transparent pixel takes the mean color of the visible
// ones, so that no invisible edge is encoded.
func sampleMacroblock(m *image.NRGBA, planes [3]*plane, mx, my int, mean *[3]int) {
	pixel := func(x, y int) []byte {
		return m.Pix[min(16*my+y, m.Rect.Dy()-1)*m.Stride+4*min(16*mx+x, m.Rect.Dx()-1):][:4]
	}
	var sum [4]int
	for i := range 256 {
		if p := pixel(i%16, i/16); p[3] > 0 {
			sum = [4]int{sum[0] + int(p[0]), sum[1] + int(p[1]), sum[2] + int(p[2]), sum[3] + 1}
		}
	}
	if sum[3] > 0 {
		*mean = [3]int{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]}
	}
	for i := range 64 {
		var r, g, b int
		for k := range 4 {
			x, y, c := i%8*2+k%2, i/8*2+k/2, *mean
			if p := pixel(x, y); p[3] > 0 {
				c = [3]int{int(p[0]), int(p[1]), int(p[2])}
			}
			planes[0].source[(16*my+y)*planes[0].width+16*mx+x] = byte((16839*c[0] + 33059*c[1] + 6420*c[2] +
				33<<15) >> 16)
			r, g, b = r+c[0], g+c[1], b+c[2]
		}
		offset := (8*my+i/8)*planes[1].width + 8*mx + i%8
		planes[1].source[offset] = byte((28800*b - 9719*r - 19081*g + 257<<17) >> 18)
		planes[2].source[offset] = byte((28800*r - 24116*g - 4684*b + 257<<17) >> 18)
	}
}

func quantize(m *image.NRGBA) []macroblock {
	columns, rows := (m.Rect.Dx()+15)/16, (m.Rect.Dy()+15)/16
	planes := [3]*plane{newPlane(columns, rows, 16), newPlane(columns, rows, 8), newPlane(columns, rows, 8)}
	macroblocks := make([]macroblock, columns*rows)
	var mean [3]int
	for i := range macroblocks {
		mb, mx, my := &macroblocks[i], i%columns, i/columns
		sampleMacroblock(m, planes, mx, my, &mean)
		mb.lumaMode, mb.chromaMode = chooseMode(planes[:1], mx, my), chooseMode(planes[1:], mx, my)
		planes[0].encodeResiduals(mb.lumaMode, mx, my, mb.coefficients[:16], &mb.coefficients[24])
		planes[1].encodeResiduals(mb.chromaMode, mx, my, mb.coefficients[16:20], nil)
		planes[2].encodeResiduals(mb.chromaMode, mx, my, mb.coefficients[20:24], nil)
	}
	return macroblocks
}

func chooseMode(planes []*plane, mx, my int) (best predictionMode) {
	minimum := math.MaxInt
	for m := predictDC; m <= predictTrueMotion; m++ {
		squaredError := 0
		for _, p := range planes {
			squaredError += p.predict(m, mx, my)
		}
		if squaredError < minimum {
			best, minimum = m, squaredError
		}
	}
	return best
}

// predict writes the prediction of mode m to p.decoded, and returns its squared error.
func (p *plane) predict(m predictionMode, mx, my int) (squaredError int) {
	stride := p.width + 1
	corner := my*p.side*stride + mx*p.side
	above, sum, count := p.decoded[corner+1:][:p.side], 0, 0
	for i := range p.side {
		if my > 0 {
			sum, count = sum+int(above[i]), count+1
		}
		if mx > 0 {
			sum, count = sum+int(p.decoded[corner+(i+1)*stride]), count+1
		}
	}
	mean := 128
	if count > 0 {
		mean = (sum + count/2) / count
	}
	for y := range p.side {
		row, source := p.decoded[corner+(y+1)*stride:][:p.side+1], p.source[(my*p.side+y)*p.width+mx*p.side:][:p.side]
		// Every mode is a constant for the row, plus optionally the pixel above.
		level, upward := [...]int{mean, 0, int(row[0]), int(row[0]) - int(p.decoded[corner])}[m], int(m%2)
		for x, actual := range source {
			predicted := min(max(level+upward*int(above[x]), 0), 255)
			row[x+1], squaredError = byte(predicted), squaredError+(predicted-int(actual))*(predicted-int(actual))
		}
	}
	return squaredError
}

// encodeResiduals transforms and quantizes the prediction residuals, and reconstructs the pixels as a decoder does.
func (p *plane) encodeResiduals(m predictionMode, mx, my int, out [][16]int16, outDC *[16]int16) {
	p.predict(m, mx, my)
	var (
		blocks  [16]block
		dcBlock block
	)
	corner := func(n int) (x, y int) { return mx*p.side + n*4%p.side, my*p.side + n*4/p.side*4 }
	for n := range out {
		x, y := corner(n)
		b := &blocks[n]
		for i := range b {
			b[i] = int32(p.source[(y+i/4)*p.width+x+i%4]) - int32(p.decoded[(y+i/4+1)*(p.width+1)+x+i%4+1])
			b[i] <<= 3 // so that the transform keeps its fractions
		}
		b.transform(forwardDCT)
		dcBlock[n] = b[0] >> 1
		b.quantize(&out[n], 16, dcStep, acStep)
	}
	if outDC != nil {
		dcBlock.transform(applyWalshHadamard)
		dcBlock.quantize(outDC, 16, 2*dcStep, acStep*155/100)
		dcBlock.transform(applyWalshHadamard)
	}
	for n := range out {
		x, y := corner(n)
		b := &blocks[n]
		if outDC != nil {
			b[0], out[n][0] = (dcBlock[n]+3)>>3, 0
		}
		b.transform(inverseDCT)
		for i, change := range b {
			level := &p.decoded[(y+i/4+1)*(p.width+1)+x+i%4+1]
			*level = byte(min(max(int32(*level)+(change+4)>>3, 0), 255))
		}
	}
}

// quantize writes the quantized coefficients of b, which are multiplied by scale, to out, and dequantizes b in place.
// Rounding is biased toward zero, to save bits.
func (b *block) quantize(out *[16]int16, scale, first, acStepSize int32) {
	for i, step := 0, first; i < len(b); i, step = i+1, acStepSize {
		count := (max(b[i], -b[i]) + scale*step*2/5) / (scale * step)
		if b[i] < 0 {
			count = -count
		}
		out[i], b[i] = int16(count), count*step
	}
}

// transform applies a function to each column, and then to each row.
func (b *block) transform(f func(a, b, c, d int32) (int32, int32, int32, int32)) {
	for i := range 4 {
		b[i], b[4+i], b[8+i], b[12+i] = f(b[i], b[4+i], b[8+i], b[12+i])
	}
	for i := 0; i < 16; i += 4 {
		b[i], b[i+1], b[i+2], b[i+3] = f(b[i], b[i+1], b[i+2], b[i+3])
	}
}

func forwardDCT(a, b, c, d int32) (int32, int32, int32, int32) {
	return a + b + c + d, ((a-d)*5352 + (b-c)*2217) >> 12, a - b - c + d, ((a-d)*2217 - (b-c)*5352) >> 12
}

// inverseDCT must round exactly as a decoder does.
func inverseDCT(a, b, c, d int32) (int32, int32, int32, int32) {
	outer, inner := b+b*20091>>16+d*35468>>16, b*35468>>16-d-d*20091>>16
	return a + c + outer, a - c + inner, a - c - inner, a + c - outer
}

func applyWalshHadamard(a, b, c, d int32) (int32, int32, int32, int32) {
	return a + b + c + d, a + b - c - d, a - b - c + d, a - b + c - d
}

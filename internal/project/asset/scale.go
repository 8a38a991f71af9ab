package asset

// rowReader streams an image from top to bottom, so that it is never in memory at full size.
type rowReader struct {
	pixelLayout
	readRow func() ([]byte, error)
}

func newMemoryReader(data []byte, stride int, layout pixelLayout) rowReader {
	offset := -stride
	return rowReader{layout, func() ([]byte, error) {
		offset += stride
		return data[offset:][:layout.width*layout.channels], nil
	}}
}

func (b bitmap) scale(width, height int) bitmap {
	rows := newMemoryReader(b.data, b.width*b.channels, b.pixelLayout)
	scaled, _ := rows.scale(width, height) // Reading memory cannot fail.
	return scaled
}

// totalWeight is the sum of a kernel's weights. Multiplied by a level and an alpha, it fits in 32 bits.
const totalWeight = 1 << 16

// kernel holds the weights of the source pixels that one output pixel covers along one axis, starting at index first.
type kernel struct {
	first   int
	weights []uint32
}

func computeKernels(sourceSize, outputSize int) []kernel {
	kernels := make([]kernel, outputSize)
	// In these units a source pixel is sourceLength long, and an output pixel outputLength.
	sourceLength, outputLength := int64(outputSize), int64(sourceSize)
	for i := range kernels {
		k, start := &kernels[i], int64(i)*outputLength
		k.first = int(start / sourceLength)
		for index, assigned := int64(k.first), int64(0); assigned < totalWeight; index++ {
			covered := min((index+1)*sourceLength-start, outputLength) * totalWeight / outputLength
			k.weights, assigned = append(k.weights, uint32(covered-assigned)), covered
		}
	}
	return kernels
}

// scale resamples the image with a box filter. Color is weighted by alpha, so the color of transparent pixels does not
// bleed into edges. x/image/draw cannot stream: in BenchmarkAgainstLibraries it takes over twice the time and 19 times
// the memory.
func (r rowReader) scale(width, height int) (bitmap, error) {
	out := newBitmap(pixelLayout{width, height, r.channels, r.hasAlpha})
	horizontal, sums := computeKernels(r.width, width), make([]uint32, r.width*r.channels)
	var row []byte
	rowCount, stride := 0, width*r.channels
	for y, vertical := range computeKernels(r.height, height) {
		clear(sums)
		for i, weight := range vertical.weights {
			for ; rowCount <= vertical.first+i; rowCount++ {
				var err error
				if row, err = r.readRow(); err != nil {
					return bitmap{}, err
				}
			}
			r.accumulateRow(sums, row, weight)
		}
		r.resampleRow(out.data[y*stride:][:stride], sums, horizontal)
	}
	return out, nil
}

// accumulateRow adds row, multiplied by weight and premultiplied by its alpha, to sums.
func (l pixelLayout) accumulateRow(sums []uint32, row []byte, weight uint32) {
	sums = sums[:len(row)]
	switch {
	case !l.hasAlpha:
		for i, level := range row {
			sums[i] += weight * uint32(level)
		}
	case l.channels == 2:
		for i := 0; i+1 < len(row); i += 2 {
			alpha := weight * uint32(row[i+1])
			sums[i] += alpha * uint32(row[i])
			sums[i+1] += alpha
		}
	default:
		for i := 0; i+4 <= len(row); i += 4 {
			pixel, sum := row[i:i+4:i+4], sums[i:i+4:i+4]
			alpha := weight * uint32(pixel[3])
			sum[0] += alpha * uint32(pixel[0])
			sum[1] += alpha * uint32(pixel[1])
			sum[2] += alpha * uint32(pixel[2])
			sum[3] += alpha
		}
	}
}

// resampleRow applies kernels to sums, and writes the non-premultiplied result to out.
func (l pixelLayout) resampleRow(out []byte, sums []uint32, kernels []kernel) {
	const divisor = totalWeight * totalWeight
	normalize := func(total uint64) byte { return byte((total + divisor/2) / divisor) }
	channels := l.channels
	for x, k := range kernels {
		var totals [4]uint64
		source := sums[k.first*channels:]
		for c := range channels {
			var sum uint64
			for i, weight := range k.weights {
				sum += uint64(weight) * uint64(source[i*channels+c])
			}
			totals[c&3] = sum
		}
		pixel := out[x*channels:][:channels]
		if !l.hasAlpha {
			for c := range pixel {
				pixel[c] = normalize(totals[c&3])
			}
		} else if alpha := totals[channels-1]; alpha > 0 {
			reciprocal := 1 / float64(int64(alpha))
			for c := range channels - 1 {
				pixel[c] = byte(float64(float64(int64(totals[c&3]))*reciprocal) + 0.5)
			}
			pixel[channels-1] = normalize(alpha)
		}
	}
}

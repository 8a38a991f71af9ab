package main

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
)

// getImageName returns the path of image n. Even ones are JPEG, and odd ones PNG with alpha.
func getImageName(n int) string { return fmt.Sprintf("art/%d.%s", n, [2]string{"jpg", "png"}[n%2]) }

// generateImage returns image n, with a 3:2 aspect ratio: several octaves of value noise and a little grain, which
// compress as a painting does. A PNG has a soft, irregular edge.
func generateImage(n, width int) ([]byte, error) {
	const side, octaves = 256, 5
	random := rand.New(rand.NewPCG(uint64(n), 17))
	var lattice [side][side][3]float32
	for i := range side * side * 3 {
		lattice[i/3/side][i/3%side][i%3] = random.Float32() - 0.5
	}
	m := image.NewNRGBA(image.Rect(0, 0, width, width*2/3))
	sums := make([][3]float32, width)
	for y := range m.Rect.Dy() {
		clear(sums)
		for octave, cell, amplitude := 0, 400, float32(150); octave < octaves; octave, cell, amplitude = octave+1,
			cell/3, amplitude*0.55 {
			above, below, fraction := &lattice[(y/cell+40*octave)%side], &lattice[(y/cell+40*octave+1)%side],
				float32(y%cell)/float32(cell)
			for x := 0; x < width; x += cell {
				for c := range 3 {
					at := func(i int) float32 {
						return amplitude * (above[i%side][c]*(1-fraction) + below[i%side][c]*fraction)
					}
					level, step := at(x/cell), (at(x/cell+1)-at(x/cell))/float32(cell)
					for i := x; i < min(x+cell, width); i, level = i+1, level+step {
						sums[i][c] += level
					}
				}
			}
		}
		for x, sum := range sums {
			luminance, alpha := 128+sum[0]+float32(random.Uint32()%5), float32(255)
			if n%2 == 1 {
				radius := math.Hypot(2*float64(x)/float64(width)-1, 2*float64(y)/float64(m.Rect.Dy())-1)
				alpha = (1-float32(radius))*4000 + 5*sum[1]
			}
			for c, level := range [4]float32{luminance + sum[1]/2, luminance, luminance + sum[2]/2, alpha} {
				if alpha >= 1 {
					m.Pix[y*m.Stride+4*x+c] = byte(min(max(level, 0), 255))
				}
			}
		}
	}
	var out bytes.Buffer
	if n%2 == 0 {
		err := jpeg.Encode(&out, &image.RGBA{Pix: m.Pix, Stride: m.Stride, Rect: m.Rect}, &jpeg.Options{Quality: 92})
		return out.Bytes(), err
	}
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, m)
	return out.Bytes(), err
}

//go:build !unix

package main

import (
	"math"
	"os"
)

// getPeakMemory returns NaN, since this system does not record it.
func getPeakMemory(*os.ProcessState) float64 { return math.NaN() }

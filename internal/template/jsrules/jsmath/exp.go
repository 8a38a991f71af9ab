package jsmath

import "math"

// computeExpSeries returns c such that eˣ is 1 + x + xc/(2−c), for a small x.
func computeExpSeries(x float64) float64 {
	return x - multiplyUnfused(x*x, evaluatePolynomial(x*x, 1.66666666666666019037e-01, -2.77777777770155933842e-03,
		6.61375632143793436117e-05, -1.65339022054652515390e-06, 4.13813679705723846039e-08))
}

func exp(x float64) float64 {
	switch magnitude := math.Abs(x); {
	case x == 1:
		return math.E
	case magnitude < 0x1p-28:
		return 1 + x
	case magnitude > 750 || math.IsNaN(x):
		return math.Exp(x)
	}
	k := math.Round(x * math.Log2E)
	hi, lo := x-multiplyUnfused(k, ln2Hi), multiplyUnfused(k, ln2Lo)
	c := computeExpSeries(hi - lo)
	return math.Ldexp(1-(lo-(hi-lo)*c/(2-c)-hi), int(k))
}

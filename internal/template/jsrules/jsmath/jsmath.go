// Package jsmath implements Math's functions with the same last bit as Node 26.
// JavaScript leaves that bit to the engine, yet it decides whether 9 ** 1.5 rounds up to 27 or 28. Except for powers,
// Node uses the methods and coefficients of Sun's fdlibm, and so does this package. The order of each sum matters.
package jsmath

import "math"

// Unary holds the functions of one argument, under their names in Math.
var Unary = map[string]func(float64) float64{
	"cbrt": cbrt, "exp": exp, "log": log, "log10": log10, "log2": log2,
	"sin": sin, "cos": cos, "tan": tan, "asin": asin, "acos": acos, "atan": atan,
	"sinh": sinh, "cosh": cosh, "tanh": tanh, "asinh": asinh, "acosh": acosh,
}

// multiplyUnfused rounds a product, which Go may otherwise fuse with the next sum.
func multiplyUnfused(a, b float64) float64 { return float64(a * b) }

// evaluatePolynomial takes the constant term first.
func evaluatePolynomial(x float64, coefficients ...float64) (sum float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + multiplyUnfused(x, sum)
	}
	return sum
}

// keepHighBits truncates x to 21 significant bits, so that the product of two such values is exact.
func keepHighBits(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

// splitFloat returns x as m × 2ⁿ with m from 1 to 2, and the first 20 bits of m's fraction.
func splitFloat(x float64) (m float64, n int, fraction uint64) {
	m, n = math.Frexp(x)
	return 2 * m, n - 1, math.Float64bits(m) >> 32 & 0xfffff
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func cbrt(x float64) float64 {
	if x < 0 {
		return -cbrt(-x)
	}
	if !isPositiveFinite(x) || x < 0x1p-1022 {
		return math.Cbrt(x)
	}
	// Dividing the bit pattern by 3 gives an estimate. A polynomial refines it to 23 bits, and one Newton step to 53.
	root := math.Float64frombits((math.Float64bits(x)>>32/3 + 715094163) << 32)
	r := root * root * (root / x)
	root *= evaluatePolynomial(r, 1.87595182427177009643, -1.88497979543377169875, 1.621429720105354466140) +
		multiplyUnfused(r*r*r, evaluatePolynomial(r, -0.758397934778766047437, 0.145996192886612446982))
	root = math.Float64frombits((math.Float64bits(root) + 1<<31) >> 30 << 30)
	r = x / (root * root)
	return root + multiplyUnfused(root, (r-root)/(root+root+r))
}

package jsmath

import "math"

// The natural logarithm of 2, split into high and low parts.
const ln2Hi, ln2Lo = 6.93147180369123816490e-01, 1.90821492927058770002e-10

// reduceLogArgument returns x as (1+f) × 2ᵏ, with 1+f between √½ and √2.
func reduceLogArgument(x float64) (f, k float64, fraction uint64) {
	m, n, fraction := splitFloat(x)
	if fraction >= 0x6a09c {
		m, n = m/2, n+1
	}
	return m - 1, float64(n), fraction
}

// computeLogSeries returns s and r such that log(1+f) is 2s + sr.
func computeLogSeries(f float64) (s, r float64) {
	s = f / (2 + f)
	z := s * s
	w := z * z
	return s, multiplyUnfused(z, evaluatePolynomial(w, 6.666666666666735130e-01, 2.857142874366239149e-01,
		1.818357216161805012e-01, 1.479819860511658591e-01)) +
		multiplyUnfused(w, evaluatePolynomial(w, 3.999999999940941908e-01, 2.222219843214978396e-01,
			1.531383769920937332e-01))
}

func log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	f, k, fraction := reduceLogArgument(x)
	s, r := computeLogSeries(f)
	var deficit float64 // The logarithm is k × ln2Hi + f − deficit.
	switch halfSquare := multiplyUnfused(f/2, f); {
	case fraction == 0 || fraction >= 0xffffe:
		deficit = multiplyUnfused(f*f, evaluatePolynomial(f, 0.5, -1.0/3)) - multiplyUnfused(k, ln2Lo)
	case fraction >= 0x6147a && fraction <= 0x6b851:
		deficit = halfSquare - (multiplyUnfused(s, halfSquare+r) + multiplyUnfused(k, ln2Lo))
	default:
		deficit = multiplyUnfused(s, f-r) - multiplyUnfused(k, ln2Lo)
	}
	return multiplyUnfused(k, ln2Hi) - (deficit - f)
}

func log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const log2eHi, log2eLo = 1.44269504072144627571e+00, 1.67517131648865118353e-10
	f, k, _ := reduceLogArgument(x)
	s, r := computeLogSeries(f)
	halfSquare := multiplyUnfused(f/2, f)
	hi := keepHighBits(f - halfSquare)
	lo := f - hi - halfSquare + multiplyUnfused(s, halfSquare+r)
	hi, lo = multiplyUnfused(hi, log2eHi), multiplyUnfused(lo+hi, log2eLo)+multiplyUnfused(lo, log2eHi)
	sum := k + hi
	return lo + (k - sum + hi) + sum
}

func log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const log2Hi, log2Lo = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	m, n, _ := splitFloat(x)
	if n < 0 {
		m, n = m/2, n+1
	}
	return multiplyUnfused(float64(n), log2Lo) + multiplyUnfused(math.Log10E, log(m)) +
		multiplyUnfused(float64(n), log2Hi)
}

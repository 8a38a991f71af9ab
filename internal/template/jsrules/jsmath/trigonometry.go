package jsmath

import "math"

// piOver2Low is π/2 less its nearest float64.
const piOver2Low = 6.12323399573676603587e-17

// maxReducedAngle is the largest angle that reduceAngle handles. Beyond it, Go's functions are used.
const maxReducedAngle = 0x1p19 * math.Pi

// reduceAngle returns x as high + low + quadrant × π/2, with high between −π/4 and π/4.
func reduceAngle(x float64) (high, low float64, quadrant int) {
	if math.Abs(x) <= math.Pi/4 {
		return x, 0, 0
	}
	n := math.Round(x * (2 / math.Pi))
	// Each part of π/2 has 33 bits, so its product with n is exact. More parts are used if cancellation needs them.
	remainder, correction := x-multiplyUnfused(n, 1.57079632673412561417e+00),
		multiplyUnfused(n, 6.07710050650619224932e-11)
	for i, part := range [][2]float64{
		{6.07710050630396597660e-11, 2.02226624879595063154e-21},
		{2.02226624871116645580e-21, 8.47842766036889956997e-32},
	} {
		if math.Ilogb(x)-math.Ilogb(remainder-correction) <= 16+33*i {
			break
		}
		previous, step := remainder, multiplyUnfused(n, part[0])
		remainder -= step
		correction = multiplyUnfused(n, part[1]) - (previous - remainder - step)
	}
	high = remainder - correction
	return high, remainder - high - correction, int(n) & 3
}

func sin(x float64) float64 { return computeShiftedSine(x, 0, math.Sin) }

func cos(x float64) float64 { return computeShiftedSine(x, 1, math.Cos) }

// computeShiftedSine returns sin(x + shift × π/2), or fallback(x) if x is tiny, huge or not finite.
func computeShiftedSine(x float64, shift int, fallback func(float64) float64) float64 {
	if magnitude := math.Abs(x); magnitude < 0x1p-27 || !(magnitude <= maxReducedAngle) {
		return fallback(x)
	}
	high, low, quadrant := reduceAngle(x)
	square, sign := multiplyUnfused(high, high), float64(1-(quadrant+shift)&2)
	if (quadrant+shift)&1 == 0 {
		const cubic = -1.66666666666666324348e-01
		cube := multiplyUnfused(square, high)
		series := evaluatePolynomial(square, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
			2.75573137070700676789e-06,
			-2.50507602534068634195e-08, 1.58969099521155010221e-10)
		if high == x {
			return high + multiplyUnfused(cube, cubic+multiplyUnfused(square, series))
		}
		return sign * (high - (multiplyUnfused(square,
			low/2-multiplyUnfused(cube, series)) - low - multiplyUnfused(cube, cubic)))
	}
	series := multiplyUnfused(square,
		evaluatePolynomial(square, 4.16666666666666019037e-02, -1.38888888888741095749e-03,
			2.48015872894767294178e-05, -2.75573143513906633035e-07, 2.08757232129817482790e-09,
			-1.13596475577881948265e-11))
	var offset float64 // Subtracting it from both terms keeps their difference exact.
	if magnitude := keepHighBits(math.Abs(high)); magnitude > 0.78125 {
		offset = 0.28125
	} else if magnitude >= keepHighBits(0.3) {
		offset = magnitude / 4
	}
	return sign * (1 - offset - (square/2 - offset - (multiplyUnfused(square, series) - multiplyUnfused(high, low))))
}

func tan(x float64) float64 {
	if magnitude := math.Abs(x); magnitude < 0x1p-28 || !(magnitude <= maxReducedAngle) {
		return math.Tan(x)
	}
	high, low, quadrant := reduceAngle(x)
	sign, isNearDiagonal := math.Copysign(1, high), math.Abs(high) >= keepHighBits(0.6744)
	if isNearDiagonal {
		high, low = math.Pi/4-multiplyUnfused(sign, high)+(piOver2Low/2-multiplyUnfused(sign, low)), 0
	}
	square := multiplyUnfused(high, high)
	cube, fourth := multiplyUnfused(square, high), multiplyUnfused(square, square)
	series := evaluatePolynomial(fourth, 1.33333333333201242699e-01, 2.18694882948595424599e-02,
		3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05) +
		multiplyUnfused(square, evaluatePolynomial(fourth, 5.39682539762260521377e-02, 8.86323982359930005737e-03,
			1.45620945432529025516e-03,
			2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05))
	rest := low + multiplyUnfused(square, multiplyUnfused(cube, series)+low) +
		multiplyUnfused(3.33333333333334091986e-01, cube)
	tangent := high + rest
	switch unit := float64(1 - 2*(quadrant&1)); {
	case isNearDiagonal:
		return sign * (unit - 2*(high-(tangent*tangent/(tangent+unit)-rest)))
	case unit > 0:
		return tangent
	}
	inverse := -1 / tangent
	residual := 1 + multiplyUnfused(keepHighBits(inverse), keepHighBits(tangent)) +
		multiplyUnfused(keepHighBits(inverse), rest-(keepHighBits(tangent)-high))
	return keepHighBits(inverse) + multiplyUnfused(inverse, residual)
}

func atan(x float64) float64 {
	if x < 0 {
		return -atan(-x)
	}
	// The result is the arctangent of a nearby point, high + low, plus a series.
	var high, low float64
	switch {
	case x < 0x1p-27 || !(x < 0x1p66):
		return math.Atan(x)
	case x < 0.4375:
	case x < 0.6875:
		x, high, low = (2*x-1)/(2+x), 4.63647609000806093515e-01, 2.26987774529616870924e-17
	case x < 1.1875:
		x, high, low = (x-1)/(x+1), math.Pi/4, piOver2Low/2
	case x < 2.4375:
		x, high, low = (x-1.5)/(1+multiplyUnfused(1.5, x)), 9.82793723247329054082e-01, 1.39033110312309984516e-17
	default:
		x, high, low = -1/x, math.Pi/2, piOver2Low
	}
	square := multiplyUnfused(x, x)
	fourth := multiplyUnfused(square, square)
	series := multiplyUnfused(square, evaluatePolynomial(fourth, 3.33333333333329318027e-01, 1.42857142725034663711e-01,
		9.09088713343650656196e-02, 6.66107313738753120669e-02, 4.97687799461593236017e-02,
		1.62858201153657823623e-02)) +
		multiplyUnfused(fourth, evaluatePolynomial(fourth, -1.99999999998764832476e-01, -1.11111104054623557880e-01,
			-7.69187620504482999495e-02, -5.83357013379057348645e-02, -3.65315727442169155270e-02))
	return high - (multiplyUnfused(x, series) - low - x)
}

// Atan2 is Math.atan2.
func Atan2(y, x float64) float64 {
	ratio := math.Abs(y / x)
	switch {
	case !(ratio > 0x1p-60 && ratio < 0x1p60):
		return math.Atan2(y, x)
	case x > 0:
		return math.Copysign(atan(ratio), y)
	}
	return math.Copysign(math.Pi-(atan(ratio)-2*piOver2Low), y)
}

// computeArcsineRatio returns r such that asin x is x + xr, given x².
func computeArcsineRatio(square float64) float64 {
	return multiplyUnfused(square, evaluatePolynomial(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01,
		2.01212532134862925881e-01, -4.00555345006794114027e-02, 7.91534994289814532176e-04,
		3.47933107596021167570e-05)) /
		evaluatePolynomial(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
			-6.88283971605453293030e-01,
			7.70381505559019352791e-02)
}

func asin(x float64) float64 {
	magnitude := math.Abs(x)
	if magnitude < 0.5 {
		return x + multiplyUnfused(x, computeArcsineRatio(x*x))
	}
	square := (1 - magnitude) / 2
	root, ratio := math.Sqrt(square), computeArcsineRatio(square)
	if magnitude >= keepHighBits(0.975) {
		return math.Copysign(math.Pi/2-(2*(root+multiplyUnfused(root, ratio))-piOver2Low), x)
	}
	rootLow := (square - multiplyUnfused(keepHighBits(root), keepHighBits(root))) / (root + keepHighBits(root))
	return math.Copysign(math.Pi/4-(multiplyUnfused(2*root,
		ratio)-(piOver2Low-2*rootLow)-(math.Pi/4-2*keepHighBits(root))), x)
}

func acos(x float64) float64 {
	square := (1 - math.Abs(x)) / 2
	root, ratio := math.Sqrt(square), computeArcsineRatio(square)
	switch {
	case x == 1:
		return 0
	case math.Abs(x) < 0.5:
		return math.Pi/2 - (x - (piOver2Low - multiplyUnfused(x, computeArcsineRatio(x*x))))
	case x < 0:
		return math.Pi - 2*(root+(multiplyUnfused(ratio, root)-piOver2Low))
	}
	rootLow := (square - multiplyUnfused(keepHighBits(root), keepHighBits(root))) / (root + keepHighBits(root))
	return 2 * (keepHighBits(root) + (multiplyUnfused(ratio, root) + rootLow))
}

package jsmath

import "math"

func sinh(x float64) float64 {
	magnitude, half := math.Abs(x), math.Copysign(0.5, x)
	switch t := math.Expm1(magnitude); {
	case magnitude < 0x1p-28:
		return x
	case magnitude < 1:
		return half * (2*t - t*t/(t+1))
	case magnitude < 22:
		return half * (t + t/(t+1))
	}
	return half * exp(magnitude)
}

func cosh(x float64) float64 {
	magnitude := math.Abs(x)
	if t := math.Expm1(magnitude); magnitude < keepHighBits(math.Ln2/2) {
		return 1 + t*t/(2*(1+t))
	}
	return exp(magnitude)/2 + 0.5/exp(magnitude)
}

func tanh(x float64) float64 {
	if magnitude := math.Abs(x); magnitude >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*magnitude)+2), x)
	} else if t := math.Expm1(-2 * magnitude); magnitude >= 0x1p-28 {
		return math.Copysign(-t/(t+2), x)
	}
	return x
}

func asinh(x float64) float64 {
	if magnitude := math.Abs(x); magnitude > 0x1p28 {
		return math.Copysign(log(magnitude)+math.Ln2, x)
	} else if magnitude > 2 {
		return math.Copysign(log(2*magnitude+1/(math.Sqrt(multiplyUnfused(x, x)+1)+magnitude)), x)
	}
	return math.Asinh(x)
}

func acosh(x float64) float64 {
	if x >= 0x1p28 {
		return log(x) + math.Ln2
	} else if x > 2 {
		return log(2*x - 1/(x+math.Sqrt(multiplyUnfused(x, x)-1)))
	}
	return math.Acosh(x)
}

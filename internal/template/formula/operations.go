package formula

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
)

// A function is a named operation with the number of arguments that it accepts.
type function struct {
	minArguments, maxArguments int
	apply                      operation
}

var functions = map[string]function{
	"abs":   {1, 1, wrapUnary(func(x *big.Rat) *big.Rat { return new(big.Rat).Abs(x) })},
	"ceil":  {1, 1, wrapUnary(roundUp)},
	"floor": {1, 1, wrapUnary(roundDown)},
	"round": {1, 1, wrapUnary(roundToNearest)},
	"trunc": {1, 1, wrapUnary(truncate)},
	"min":   {2, maxLength, func(x []*big.Rat) (*big.Rat, error) { return slices.MinFunc(x, (*big.Rat).Cmp), nil }},
	"max":   {2, maxLength, func(x []*big.Rat) (*big.Rat, error) { return slices.MaxFunc(x, (*big.Rat).Cmp), nil }},
	"clamp": {3, 3, clamp},
}

// An operator is a binary operator.
type operator struct {
	// spellings are what an author may type. The first is printed.
	spellings []string
	apply     operation
}

// The operators of each precedence level. An operator precedes any other whose spelling is a prefix of its own.
var (
	orOperators = []operator{{[]string{"or", "||"}, functions["max"].apply}}

	andOperators = []operator{{[]string{"and", "&&"}, functions["min"].apply}}

	comparisonOperators = []operator{
		{[]string{"≤", "<="}, wrapComparison(-1, 0)},
		{[]string{"≥", ">="}, wrapComparison(0, +1)},
		{[]string{"≠", "!==", "!="}, wrapComparison(-1, +1)},
		{[]string{"<"}, wrapComparison(-1)},
		{[]string{">"}, wrapComparison(+1)},
		{[]string{"=", "===", "=="}, wrapComparison(0)},
	}

	sumOperators = []operator{
		{[]string{"+"}, wrapBinary((*big.Rat).Add)},
		{minusSpellings, wrapBinary((*big.Rat).Sub)},
	}

	productOperators = []operator{
		{[]string{"×", "*", "·", "x"}, wrapBinary((*big.Rat).Mul)},
		{[]string{"÷", "/"}, divide},
		{[]string{"mod", "%"}, computeModulo},
	}

	minusSpellings = []string{"−", "-", "–"}
)

func wrapUnary(apply func(*big.Rat) *big.Rat) operation {
	return func(x []*big.Rat) (*big.Rat, error) { return apply(x[0]), nil }
}

func wrapBinary(apply func(result, left, right *big.Rat) *big.Rat) operation {
	return func(x []*big.Rat) (*big.Rat, error) { return apply(new(big.Rat), x[0], x[1]), nil }
}

// wrapComparison returns an operation that is true when Cmp gives one of orders.
func wrapComparison(orders ...int) operation {
	return func(x []*big.Rat) (*big.Rat, error) {
		return NewBoolean(slices.Contains(orders, x[0].Cmp(x[1]))).Number, nil
	}
}

func negate(x *big.Rat) *big.Rat { return new(big.Rat).Neg(x) }

func invertBoolean(x *big.Rat) *big.Rat { return NewBoolean(x.Sign() == 0).Number }

func roundDown(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func roundUp(x *big.Rat) *big.Rat { return negate(roundDown(negate(x))) }

func truncate(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom())) }

// roundToNearest rounds halves away from zero.
func roundToNearest(x *big.Rat) *big.Rat {
	return truncate(new(big.Rat).Add(x, big.NewRat(int64(x.Sign()), 2)))
}

func clamp(x []*big.Rat) (*big.Rat, error) {
	atLeastLow := slices.MaxFunc(x[:2], (*big.Rat).Cmp)
	return slices.MinFunc([]*big.Rat{atLeastLow, x[2]}, (*big.Rat).Cmp), nil
}

func divide(x []*big.Rat) (*big.Rat, error) {
	if x[1].Sign() == 0 {
		return nil, errDivisionByZero
	}
	return new(big.Rat).Quo(x[0], x[1]), nil
}

// computeModulo returns a remainder with the sign of the divisor.
func computeModulo(x []*big.Rat) (*big.Rat, error) {
	quotient, err := divide(x)
	if err != nil {
		return nil, err
	}
	return quotient.Sub(x[0], quotient.Mul(roundDown(quotient), x[1])), nil
}

func computePower(x []*big.Rat) (*big.Rat, error) {
	base, exponent := x[0], new(big.Int).Abs(x[1].Num())
	if !x[1].IsInt() {
		return nil, errors.New("an exponent is not an integer")
	}
	if exponent.Cmp(big.NewInt(int64(maxBits/(base.Num().BitLen()+base.Denom().BitLen())))) > 0 {
		return nil, fmt.Errorf("a power exceeds the limit of %d bits", maxBits)
	}
	numerator, denominator := new(big.Int).Exp(base.Num(), exponent, nil), new(big.Int).Exp(base.Denom(), exponent, nil)
	power := new(big.Rat).SetFrac(numerator, denominator)
	if x[1].Sign() < 0 {
		return divide([]*big.Rat{big.NewRat(1, 1), power})
	}
	return power, nil
}

package funcs

import (
	"errors"
	"math"
	"math/big"
	"reflect"

	"rulebook/dice"
	"rulebook/internal/template/value"
)

type operation func(z, x, y *big.Rat) *big.Rat

// arithmeticSteps is the cost of each operand. Rational arithmetic is slower than other steps.
const arithmeticSteps = 3

func listArithmeticFuncs() []Func {
	funcs := []Func{
		{
			Usage: "add A B...",
			Doc: "The sum. Arithmetic is exact, and if any operand is typed, so is the result: a rule plus a " +
				"typed 5 is typed.",
			Example: `{{ add 1 2 0.1 }}`, Output: "3.1", apply: wrapOperator(newFold((*big.Rat).Add, false)),
		},
		{Usage: "sub A B", Doc: "A minus B.", Example: `{{ sub 2 5 }}`, Output: "−3", apply: wrapOperator(subtract)},
		{
			Usage: "mul A B...", Doc: "The product.", Example: `{{ mul 3 4 }}`, Output: "12",
			apply: wrapOperator(newFold((*big.Rat).Mul, false)),
		},
		{
			Usage: "div A B", Doc: "A divided by B, unrounded.",
			Example: `{{ div 7 2 }}`, Output: "3.5", apply: wrapOperator(newFold((*big.Rat).Quo, true)),
		},
		{
			Usage: "mod A B", Doc: "The remainder of A divided by B, with the sign of B.",
			Example: `{{ mod 7 3 }}`, Output: "1", apply: wrapOperator(newFold(computeModulo, true)),
		},
		{
			Usage: "min A B...", Doc: "The minimum.", Example: `{{ min 4 2 9 }}`, Output: "2",
			apply: wrapOperator(newFold(newExtremum(-1), false)),
		},
		{
			Usage: "max A B...", Doc: "The maximum.", Example: `{{ max 4 2 9 }}`, Output: "9",
			apply: wrapOperator(newFold(newExtremum(+1), false)),
		},
		{Usage: "neg A", Doc: "A negated.", Example: `{{ neg 30 }}`, Output: "−30", apply: wrapUnary((*big.Rat).Neg)},
		{
			Usage: "abs A", Doc: "The absolute value of A.", Example: `{{ abs -30 }}`, Output: "30",
			apply: wrapUnary((*big.Rat).Abs),
		},
		{
			Usage: "floor A", Doc: "A rounded down.", Example: `{{ floor (div 7 2) }}`, Output: "3",
			apply: wrapUnary(roundDown),
		},
		{
			Usage: "ceil A", Doc: "A rounded up.", Example: `{{ ceil (div 7 2) }}`, Output: "4",
			apply: wrapUnary(func(z, x *big.Rat) *big.Rat { return z.Neg(roundDown(z, z.Neg(x))) }),
		},
		{
			Usage: "inc A", Doc: "The number after A, with A's origin.", Example: `{{ inc 12 }}`, Output: "13",
			apply: newIncrement(+1),
		},
		{
			Usage: "dec A", Doc: "The number before A, with A's origin.", Example: `{{ dec 12 }}`, Output: "11",
			apply: newIncrement(-1),
		},
	}
	for i := range funcs {
		funcs[i].estimateSteps = func(args []value.Value) int { return arithmeticSteps * len(args) }
	}
	return funcs
}

func calculate(op operation, rejectsZero bool, first any, rest ...any) (*big.Rat, error) {
	result, err := ToRational(first)
	if err != nil {
		return nil, err
	}
	for _, v := range rest {
		operand, err := ToRational(v)
		if err != nil {
			return nil, err
		}
		if rejectsZero && operand.Sign() == 0 {
			return nil, errors.New("it cannot divide by zero")
		}
		if op(result, result, operand); result.Num().BitLen()+result.Denom().BitLen() > 4096 {
			return nil, errTooLarge
		}
	}
	return result, nil
}

var errTooLarge = errors.New("the result is too large; the limits are 63 bits for its integer part and 4096 for a " +
	"fraction")

func newFold(op operation, rejectsZero bool) func(first any, rest ...any) (any, error) {
	return func(first any, rest ...any) (any, error) {
		result, err := calculate(op, rejectsZero, first, rest...)
		if err != nil {
			return nil, err
		}
		return convertToNative(result)
	}
}

// subtract returns a − b. If a is 1 and b is a dice.Probability, so is the result.
func subtract(a, b any) (any, error) {
	if probability, ok := b.(dice.Probability); ok {
		if n, err := ToRational(a); err == nil && n.Cmp(big.NewRat(1, 1)) == 0 {
			return probability.Not(), nil
		}
	}
	return newFold((*big.Rat).Sub, false)(a, b)
}

func wrapUnary(op func(z, x *big.Rat) *big.Rat) applyFunc {
	return wrapOperator(func(v any) (any, error) {
		n, err := ToRational(v)
		if err != nil {
			return nil, err
		}
		return convertToNative(op(n, n))
	})
}

// newIncrement returns a function that adds step to its argument, and preserves a named integer type.
func newIncrement(step int) applyFunc {
	return wrapOperator(func(v any) (any, error) {
		if r := reflect.ValueOf(v); r.CanInt() && math.Abs(float64(r.Int())) < 1<<62 &&
			!r.OverflowInt(r.Int()+int64(step)) {
			return reflect.ValueOf(r.Int() + int64(step)).Convert(r.Type()).Interface(), nil
		}
		return newFold((*big.Rat).Add, false)(v, step)
	})
}

// convertToNative returns an int where it can, else a float.
func convertToNative(n *big.Rat) (any, error) {
	f, _ := n.Float64()
	switch {
	case math.Abs(f) >= math.MaxInt:
		return nil, errTooLarge
	case n.IsInt():
		return int(n.Num().Int64()), nil
	}
	return f, nil
}

func roundDown(z, x *big.Rat) *big.Rat { return z.SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func computeModulo(z, x, y *big.Rat) *big.Rat {
	multiple := new(big.Rat).Quo(x, y)
	return z.Sub(x, multiple.Mul(roundDown(multiple, multiple), y))
}

func newExtremum(sign int) operation {
	return func(z, x, y *big.Rat) *big.Rat {
		if y.Cmp(x) == sign {
			return z.Set(y)
		}
		return z.Set(x)
	}
}

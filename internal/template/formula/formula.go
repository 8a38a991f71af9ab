// Package formula parses a printed formula such as "ceil((CON + SIZ) / 2)", and evaluates it in rational arithmetic.
package formula

import (
	"errors"
	"fmt"
	"math/big"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
)

const (
	// maxLength is the maximum length of a formula, in bytes. It also bounds the parser's recursion.
	maxLength = 1000
	// maxBits is the maximum size of a power's numerator and denominator together.
	maxBits = 4096
)

var errDivisionByZero = errors.New("division by zero")

// Value is a rational number or a boolean.
type Value struct {
	// Number is 1 for true and 0 for false. It is never modified.
	Number    *big.Rat
	IsBoolean bool
}

// NewBoolean returns condition as a Value.
func NewBoolean(condition bool) Value {
	if condition {
		return Value{big.NewRat(1, 1), true}
	}
	return Value{new(big.Rat), true}
}

// String returns a boolean, a terminating decimal, or else a fraction such as "7/3".
func (v Value) String() string {
	if v.IsBoolean {
		return fmt.Sprint(v.Number.Sign() != 0)
	}
	if digitCount, terminates := v.Number.FloatPrec(); terminates {
		return numeral.ToTrueMinus(v.Number.FloatString(digitCount))
	}
	return numeral.ToTrueMinus(v.Number.String())
}

// Input declares a variable of a formula.
type Input struct {
	Name      string
	IsBoolean bool
}

// Scope holds the names that a formula may use.
type Scope struct {
	Inputs []Input
	// ResolveConstant returns the value and the printed text of a name that is not an input.
	ResolveConstant func(name string) (number *big.Rat, text string, err error)
	// Locale selects the decimal separator that is printed.
	Locale locale.Locale
}

// Formula is a parsed formula.
type Formula struct {
	// Expression is the source with typographic operators, and with each constant replaced by its value.
	Expression doc.Expression
	// UsedInputs has an entry for each of the Scope's Inputs.
	UsedInputs []bool
	root       node
}

// Evaluate computes the formula. inputs has an entry for each of the Scope's Inputs, which may be nil if it is unused.
func (f *Formula) Evaluate(inputs []*big.Rat) (Value, error) {
	number, err := f.root.evaluate(inputs)
	return Value{number, f.root.isBoolean}, err
}

// A node is a compiled subexpression.
type node struct {
	evaluate  func(inputs []*big.Rat) (*big.Rat, error)
	isBoolean bool
}

func newConstant(number *big.Rat) node {
	return node{evaluate: func([]*big.Rat) (*big.Rat, error) { return number, nil }}
}

// An operation computes a new number from operands, which it does not modify.
type operation func(operands []*big.Rat) (*big.Rat, error)

func newOperation(apply operation, isBoolean bool, operands ...node) node {
	return node{isBoolean: isBoolean, evaluate: func(inputs []*big.Rat) (_ *big.Rat, err error) {
		values := make([]*big.Rat, len(operands))
		for i, operand := range operands {
			if values[i], err = operand.evaluate(inputs); err != nil {
				return nil, err
			}
		}
		return apply(values)
	}}
}

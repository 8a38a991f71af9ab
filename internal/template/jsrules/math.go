package jsrules

import (
	"math/big"

	"github.com/dop251/goja"

	"rulebook/internal/template/jsrules/jsmath"
)

// installNodeMath replaces the functions of Math whose Go results differ from Node's in the last bit.
func (e *engine) installNodeMath() {
	vm := e.vm
	replace := func(name string, function func(goja.FunctionCall) goja.Value) {
		_ = vm.Get("Math").ToObject(vm).Set(name, function) // Math cannot have been frozen yet.
	}
	for name, function := range jsmath.Unary {
		replace(name, func(call goja.FunctionCall) goja.Value {
			return vm.ToValue(function(call.Argument(0).ToFloat()))
		})
	}
	replace("atan2", func(call goja.FunctionCall) goja.Value {
		return vm.ToValue(jsmath.Atan2(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
	})
	// The bundler writes ** as a call of Math.pow, which must therefore take BigInts.
	replace("pow", func(call goja.FunctionCall) goja.Value {
		x, y := call.Argument(0), call.Argument(1)
		if !goja.IsBigInt(x) || !goja.IsBigInt(y) {
			return vm.ToValue(jsmath.Pow(x.ToFloat(), y.ToFloat()))
		}
		exponent := y.Export().(*big.Int)
		if exponent.Sign() < 0 {
			panic(must(vm.New(vm.Get("RangeError"), vm.ToValue("a BigInt's exponent must not be negative"))))
		}
		return vm.ToValue(new(big.Int).Exp(x.Export().(*big.Int), exponent, nil))
	})
}

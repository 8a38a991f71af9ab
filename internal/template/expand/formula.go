package expand

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/template/formula"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// floatTolerance is the relative rounding error allowed in a rule's result that is a floating-point fraction.
const floatTolerance = 1e-12

// proveFormula returns the printed form of the formula in text, after comparing it with the rule for every
// combination of the inputs. A mismatch is reported as a failed assertion, and the formula is still printed.
func (call *rangeCall) proveFormula(textNode parse.Node, text value.Value) (value.Value, error) {
	source, _ := value.Print(text.V) // The caller has checked that it is a string.
	parsed, err := formula.Parse(source, call.newFormulaScope())
	if err != nil {
		return value.Value{}, call.reportError(textNode, fmt.Errorf("the formula %q is not valid: %w", source, err))
	}
	proof := &formulaComparison{formula: parsed, inputs: call.inputs}
	for i, input := range call.inputs {
		for _, v := range input.Values {
			if _, err := convertToFormulaValue(v); err != nil && parsed.UsedInputs[i] {
				return value.Value{},
					call.reportError(textNode, fmt.Errorf("input %q of the formula: %w", input.Name, err))
			}
		}
	}
	table, err := call.buildRuleTable(func(args []value.Value) (value.Value, error) {
		result, err := call.apply(args)
		proof.compare(args, result, err)
		return result, err
	})
	if err != nil {
		return value.Value{}, call.reportError(call.rule, err)
	}
	if proof.mismatchCount > 0 {
		message := fmt.Sprintf("the formula “%s” does not equal %s: %s (%d of %d results differ)",
			parsed.Expression, table.Rule, proof.counterexample, proof.mismatchCount, len(table.Results))
		if err := call.reportError(textNode, funcs.AssertionError(message)); errors.Is(err, errStop) {
			return value.Value{}, err
		}
	}
	table.Formula = parsed.Expression
	result := value.NewResult(parsed.Expression.String(), doc.Computed, "formula "+call.formatRule(), nil)
	if result.ProvedTable = table; len(call.dependencies.Dependencies) == 0 {
		result.Origin = doc.Typed
	}
	return result.WithDependencies(*call.dependencies, text), nil
}

func (call *rangeCall) newFormulaScope() formula.Scope {
	scope := formula.Scope{Locale: call.lib.Locale}
	var inputNames []string
	for _, input := range call.inputs {
		_, isBoolean := input.Values[0].V.(bool)
		scope.Inputs = append(scope.Inputs, formula.Input{Name: input.Name, IsBoolean: isBoolean})
		inputNames = append(inputNames, input.Name)
	}
	scope.ResolveConstant = func(name string) (*big.Rat, string, error) {
		constant, err := call.resolveConstant(name)
		if err != nil {
			return nil, "", fmt.Errorf("%q is neither an input nor a constant: %w%s", name, err,
				diag.Suggest(name, inputNames))
		}
		number, err := funcs.ToRational(constant.V)
		if err != nil {
			return nil, "", fmt.Errorf("the constant %s: %w", name, err)
		}
		call.usage().recordDependencies(constant)
		text, err := value.Print(funcs.Localize(call.lib.Locale, constant).V)
		return number, text, err
	}
	return scope
}

// resolveConstant evaluates a path such as "divisor", "costs.rope" or "$skill.Base".
func (r *evaluator) resolveConstant(path string) (constant value.Value, err error) {
	names := strings.Split(path, ".")
	if declared := r.findVariable(names[0]); declared != nil {
		constant = declared.value
	} else if class := r.lib.Rules.Statics[names[0]]; len(names) > 1 && hasField(class, names[1]) {
		constant = value.Value{V: class, Call: names[0], Dependencies: names[:1]}
	} else if _, isRule := r.lib.rules[names[0]]; isRule {
		constant, err = r.callRule(parse.NewIdentifier(names[0]), nil)
	} else {
		err = errors.New("no rule or variable has that name")
	}
	for i := 1; i < len(names) && err == nil; i++ {
		constant, err = constant.Field(names[i], nil)
	}
	if missing, isMissing := constant.V.(value.Missing); isMissing {
		err = missing
	}
	return constant, err
}

// A formulaComparison accumulates the comparison of a formula with a rule.
type formulaComparison struct {
	formula       *formula.Formula
	inputs        []tabulate.Input
	mismatchCount int
	// counterexample describes the first mismatch.
	counterexample string
}

// compare records a mismatch unless the formula gives ruleResult for args, or both fail.
func (p *formulaComparison) compare(args []value.Value, ruleResult value.Value, ruleErr error) {
	numbers := make([]*big.Rat, len(args))
	for i, arg := range args {
		if p.formula.UsedInputs[i] {
			converted, _ := convertToFormulaValue(arg) // proveFormula has checked the inputs.
			numbers[i] = converted.Number
		}
	}
	expected, err := p.formula.Evaluate(numbers)
	if err != nil && ruleErr != nil || err == nil && ruleErr == nil && equalsRuleResult(expected, ruleResult) {
		return
	}
	if p.mismatchCount++; p.mismatchCount > 1 {
		return
	}
	formulaOutcome, ruleOutcome := fmt.Sprintf("fails (%v)", err), fmt.Sprintf("fails (%v)", ruleErr)
	if err == nil {
		formulaOutcome = "gives " + expected.String()
	}
	if ruleErr == nil {
		ruleOutcome = "gives " + tabulate.Describe(ruleResult.Unwrap(), nil)
	}
	for i, arg := range args {
		p.counterexample += p.inputs[i].Name + " " + tabulate.Describe(arg.Unwrap(), nil) + ", "
	}
	if len(args) > 0 {
		p.counterexample = "for " + p.counterexample
	}
	p.counterexample += "the formula " + formulaOutcome + " and the rule " + ruleOutcome
}

func convertToFormulaValue(v value.Value) (formula.Value, error) {
	if condition, isBoolean := v.V.(bool); isBoolean {
		return formula.NewBoolean(condition), nil
	}
	number, err := funcs.ToRational(v.V)
	return formula.Value{Number: number}, err
}

func equalsRuleResult(expected formula.Value, ruleResult value.Value) bool {
	actual, err := convertToFormulaValue(ruleResult)
	if err != nil || actual.IsBoolean != expected.IsBoolean {
		return false
	}
	if float, isFloat := ruleResult.V.(float64); isFloat && float != math.Trunc(float) {
		nearest, _ := expected.Number.Float64()
		return math.Abs(nearest-float) <= floatTolerance*math.Abs(float)
	}
	return actual.Number.Cmp(expected.Number) == 0
}

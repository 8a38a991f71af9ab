package preprocess

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/internal/source"
)

// splitOutsideQuotes splits s at each separator that is not in a string literal.
func splitOutsideQuotes(s, separator string) (parts []string) {
	start := 0
	for i := 0; i < len(s); i++ {
		if s[i] == '"' || s[i] == '\'' {
			i += strings.IndexByte(s[i+1:], s[i]) + 1
		} else if i >= start && strings.HasPrefix(s[i:], separator) {
			parts, start = append(parts, s[start:i]), i+len(separator)
		}
	}
	return append(parts, s[start:])
}

// evaluateOperand returns the value of a Liquid literal or variable. ok is false if that is unknown.
func evaluateOperand(operand string, variables map[string]string) (value string, ok bool) {
	operand = strings.TrimSpace(operand)
	if len(operand) > 1 && strings.IndexAny(operand, `"'`) == 0 && strings.HasSuffix(operand, operand[:1]) {
		return operand[1 : len(operand)-1], true
	}
	if _, err := strconv.ParseFloat(operand, 64); err == nil || operand == "true" || operand == "false" {
		return operand, true
	}
	value, ok = variables[operand]
	return value, ok
}

// evaluateLiquid evaluates an operand and its filters. ok is false if one of them is unknown.
func evaluateLiquid(expression string, variables map[string]string) (value string, ok bool) {
	stages := splitOutsideQuotes(expression, "|")
	value, ok = evaluateOperand(stages[0], variables)
	for _, stage := range stages[1:] {
		filter, operand, hasOperand := strings.Cut(stage, ":")
		argument, isKnown := evaluateOperand(operand, variables)
		if !ok || hasOperand && !isKnown || len(value) > source.MaxTextSize {
			return "", false
		}
		value, ok = applyFilter(strings.TrimSpace(filter), value, argument)
	}
	return value, ok
}

func applyFilter(filter, value, argument string) (result string, ok bool) {
	switch filter {
	case "relative_url", "absolute_url", "markdownify":
		return value, true
	case "strip":
		return strings.TrimSpace(value), true
	case "upcase":
		return strings.ToUpper(value), true
	case "downcase":
		return strings.ToLower(value), true
	case "capitalize":
		return source.Capitalize(strings.ToLower(value)), true
	case "size":
		return strconv.Itoa(utf8.RuneCountInString(value)), true
	case "append":
		return value + argument, true
	case "prepend":
		return argument + value, true
	case "default":
		return cmp.Or(value, argument), value != "false"
	}
	// Only integer arithmetic is supported, since Ruby formats other numbers differently from Go.
	left, leftErr := strconv.ParseInt(value, 10, 32)
	right, rightErr := strconv.ParseInt(argument, 10, 32)
	results := map[string]int64{"plus": left + right, "minus": left - right, "times": left * right}
	if right != 0 {
		results["divided_by"] = int64(math.Floor(float64(left) / float64(right)))
		results["modulo"] = left - right*results["divided_by"]
	}
	number, ok := results[filter]
	return strconv.FormatInt(number, 10), ok && leftErr == nil && rightErr == nil
}

// comparisonResults maps each operator to the results of cmp.Compare for which it is true.
var comparisonResults = map[string][]int{"==": {0}, "!=": {-1, 1}, "<=": {-1, 0}, ">=": {0, 1}, "<": {-1}, ">": {1}}

// evaluateCondition evaluates comparisons joined by either "and" or "or". ok is false if an operand is unknown.
func evaluateCondition(condition string, variables map[string]string) (isTrue, ok bool) {
	conjuncts, disjuncts := splitOutsideQuotes(condition, " and "), splitOutsideQuotes(condition, " or ")
	if len(conjuncts) > 1 || len(disjuncts) > 1 {
		isConjunction, terms := len(conjuncts) > 1, conjuncts
		if !isConjunction {
			terms = disjuncts
		}
		for _, term := range terms {
			isTrue, ok = evaluateCondition(term, variables)
			if !ok || isTrue != isConjunction {
				break
			}
		}
		return isTrue, ok && (len(conjuncts) == 1 || len(disjuncts) == 1)
	}
	for _, operator := range []string{"==", "!=", "<=", ">=", "<", ">"} {
		if operands := splitOutsideQuotes(condition, operator); len(operands) == 2 {
			left, isLeftKnown := evaluateOperand(operands[0], variables)
			right, isRightKnown := evaluateOperand(operands[1], variables)
			order := cmp.Compare(left, right)
			leftNumber, leftErr := strconv.ParseFloat(left, 64)
			if rightNumber, rightErr := strconv.ParseFloat(right, 64); leftErr == nil && rightErr == nil {
				order = cmp.Compare(leftNumber, rightNumber)
			}
			return slices.Contains(comparisonResults[operator], order), isLeftKnown && isRightKnown
		}
	}
	value, ok := evaluateOperand(condition, variables)
	return !slices.Contains([]string{"false", "no", "off"}, strings.ToLower(value)), ok
}

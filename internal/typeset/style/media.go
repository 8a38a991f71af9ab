package style

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/project/css"
)

// A queryResult records which values a media condition can have. Both fields are set if the value depends on a
// medium that is not given, and neither if the condition is unsupported. err then says why.
type queryResult struct {
	canBeTrue, canBeFalse bool
	err                   error
}

func newQueryResult(value bool) queryResult { return queryResult{canBeTrue: value, canBeFalse: !value} }

func (r queryResult) not() queryResult { return queryResult{r.canBeFalse, r.canBeTrue, r.err} }

func (r queryResult) and(other queryResult) queryResult {
	return queryResult{r.canBeTrue && other.canBeTrue, r.canBeFalse || other.canBeFalse, cmp.Or(r.err, other.err)}
}

func (r queryResult) or(other queryResult) queryResult { return r.not().and(other.not()).not() }

func newUnsupportedQuery(values css.Values) queryResult {
	return queryResult{err: fmt.Errorf("the PDF does not support %s after @media; if it is for the site, write "+
		"@media screen and %[1]s", values.String())}
}

// matchesMedia reports whether any of a comma-separated list of media queries matches medium. If medium is nil, it
// reports whether one can match some print medium.
func matchesMedia(queries css.Values, medium *Medium) (bool, error) {
	result := newQueryResult(len(queries) == 0)
	if len(queries) > 0 {
		for _, query := range queries.Split(",") {
			result = result.or(evaluateQuery(query, medium))
		}
	}
	return result.canBeTrue, result.err
}

// evaluateQuery evaluates a condition, or "[not | only] type [and condition]".
func evaluateQuery(query css.Values, medium *Medium) queryResult {
	rest, isNegated := query, false
	if len(rest) > 1 && rest[1].Kind == css.Ident && (rest[0].Keyword() == "not" || rest[0].Keyword() == "only") {
		rest, isNegated = rest[1:], rest[0].Keyword() == "not"
	}
	if len(rest) == 0 || rest[0].Kind != css.Ident || rest[0].Keyword() == "not" {
		return evaluateCondition(query, medium)
	}
	result := newQueryResult(rest[0].Keyword() == "print" || rest[0].Keyword() == "all")
	if len(rest) > 1 && result.canBeTrue {
		if rest[1].Keyword() != "and" ||
			slices.ContainsFunc(rest, func(v css.Value) bool { return v.Keyword() == "or" }) {
			return newUnsupportedQuery(query)
		}
		result = evaluateCondition(rest[2:], medium)
	}
	if isNegated {
		return result.not()
	}
	return result
}

// evaluateCondition evaluates "not (a)", "(a) and (b) and …" or "(a) or (b) or …".
func evaluateCondition(values css.Values, medium *Medium) queryResult {
	if len(values) == 2 && values[0].Keyword() == "not" {
		return evaluateOperand(values[1], medium).not()
	}
	if len(values)%2 == 0 {
		return newUnsupportedQuery(values)
	}
	result := evaluateOperand(values[0], medium)
	for i := 1; i < len(values); i += 2 {
		switch operator := values[i].Keyword(); {
		case operator != values[1].Keyword() || operator != "and" && operator != "or":
			return newUnsupportedQuery(values)
		case operator == "and":
			result = result.and(evaluateOperand(values[i+1], medium))
		default:
			result = result.or(evaluateOperand(values[i+1], medium))
		}
	}
	return result
}

// evaluateOperand evaluates a media feature or a condition in parentheses.
func evaluateOperand(operand css.Value, medium *Medium) queryResult {
	args := operand.Args
	if operand.Kind != css.Block || operand.Text != "(" || len(args) == 0 {
		return newUnsupportedQuery(css.Values{operand})
	}
	if args[0].Kind == css.Block || args[0].Keyword() == "not" {
		return evaluateCondition(args, medium)
	}
	if keyword, ok := constantFeatures[args[0].Keyword()]; ok && len(args) == 1 {
		return newQueryResult(keyword != "none" && keyword != "no-preference")
	} else if ok && len(args) == 3 && args[1].IsDelimiter(":") {
		return newQueryResult(args[2].Keyword() == keyword)
	}
	matches, ok := evaluateFeature(args, cmp.Or(medium, &Medium{}))
	switch {
	case !ok:
		return newUnsupportedQuery(css.Values{operand})
	case medium == nil:
		return queryResult{canBeTrue: true, canBeFalse: true}
	}
	return newQueryResult(matches)
}

// constantFeatures maps the media features that are equal for all print media to their values.
var constantFeatures = map[string]string{
	"hover": "none", "any-hover": "none", "pointer": "none", "any-pointer": "none", "forced-colors": "none",
	"prefers-color-scheme": "light", "prefers-contrast": "no-preference", "prefers-reduced-motion": "no-preference",
	"prefers-reduced-transparency": "no-preference",
}

// evaluateFeature evaluates "name", "name: value" or a range such as "10cm < width <= 20cm".
func evaluateFeature(args css.Values, medium *Medium) (matches, ok bool) {
	const bitsPerComponent = 8
	features := map[string]float64{"width": medium.Width, "height": medium.Height, "color": 0, "monochrome": 0}
	if medium.SaveInk {
		features["monochrome"] = bitsPerComponent
	} else {
		features["color"] = bitsPerComponent
	}
	name := args[0].Keyword()
	if len(args) == 1 {
		value, ok := features[name]
		return value != 0, ok
	}
	if len(args) == 3 && args[1].IsDelimiter(":") {
		if keyword := args[2].Keyword(); name == "orientation" {
			return medium.Width > medium.Height == (keyword == "landscape"), keyword == "landscape" ||
				keyword == "portrait"
		}
		// "min-width: 1in" is the range "1in <= width".
		comparison := "= " + name
		if feature, ok := strings.CutPrefix(name, "min-"); ok {
			comparison = "<= " + feature
		} else if feature, ok := strings.CutPrefix(name, "max-"); ok {
			comparison = ">= " + feature
		}
		args = append(css.Values{args[2]}, css.ParseValues(comparison)...)
	}
	return evaluateRange(args, features)
}

// evaluateRange evaluates a chain of comparisons between lengths and the names in features.
func evaluateRange(args css.Values, features map[string]float64) (matches, ok bool) {
	const browserFontSize, tolerance = 12, 1e-6
	lengths := css.LengthContext{
		UnitsPerInch: css.PointsPerInch,
		FontSize:     browserFontSize,
		RootFontSize: browserFontSize,
	}
	matches, operator, previous, featureCount := true, "", 0.0, 0
	for i, arg := range args {
		if arg.Kind == css.Delimiter {
			operator += arg.Text
			continue
		}
		value, isFeature := features[arg.Keyword()]
		if quantity, isLength := lengths.Evaluate(arg); isFeature {
			featureCount++
		} else if value = quantity.Absolute; !isLength || quantity.Fraction != 0 {
			return false, false
		}
		if i > 0 {
			isEqual := max(value-previous, previous-value) < tolerance
			holds, isOperator := map[string]bool{
				"=": isEqual, "<": previous < value && !isEqual, "<=": previous < value || isEqual,
				">": previous > value && !isEqual, ">=": previous > value || isEqual,
			}[operator]
			if matches = matches && holds; !isOperator {
				return false, false
			}
		}
		operator, previous = "", value
	}
	return matches, featureCount == 1 && operator == ""
}

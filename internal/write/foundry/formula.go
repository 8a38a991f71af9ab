package foundry

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/dice"
)

// formatFormula returns e in Foundry's dice notation, or "" if that cannot express it.
func formatFormula(e dice.Expr) string {
	var b strings.Builder
	add := func(sign int, operand string) {
		switch {
		case sign < 0 && b.Len() == 0:
			b.WriteString("0 - ")
		case sign < 0:
			b.WriteString(" - ")
		case b.Len() > 0:
			b.WriteString(" + ")
		}
		b.WriteString(operand)
	}
	for _, t := range e.Terms() {
		operand := formatTerm(t)
		if operand == "" {
			return ""
		}
		if factor := max(t.Factor, -t.Factor); factor > 1 {
			operand += " * " + strconv.Itoa(factor)
		}
		add(t.Factor, operand)
	}
	if n := e.Constant(); n != 0 || b.Len() == 0 {
		add(n, strconv.Itoa(max(n, -n)))
	}
	return b.String()
}

func formatTerm(t dice.Term) string {
	if rolls := t.Rolls(); rolls != nil {
		formulas := make([]string, len(rolls))
		for i, roll := range rolls {
			formulas[i] = formatFormula(roll)
		}
		return formatPool(formulas, 1, t.Lowest)
	}
	faces := t.Faces()
	isPlainSum := t.Compare == "" && t.Reroll == dice.Test{}
	isConsecutive := faces[len(faces)-1]-faces[0] == len(faces)-1 &&
		len(slices.Compact(slices.Clone(faces))) == len(faces)
	switch {
	case t.Fudge && isPlainSum:
		return fmt.Sprintf("%ddf", t.Count) + formatKeepModifier(t.Keep, t.Lowest)
	case t.MinFace != 0 || t.MaxFace != 0:
		return formatConsecutiveDie(t, 0, t.Sides)
	case isConsecutive:
		return formatConsecutiveDie(t, faces[0]-1, len(faces))
	case t.Sides == 66 && len(faces) == 36 && isPlainSum:
		return fmt.Sprintf("(%dd6 * 10 + %[1]dd6)", t.Count)
	case t.Sides == 666 && len(faces) == 216 && isPlainSum:
		return fmt.Sprintf("(%dd6 * 100 + %[1]dd6 * 10 + %[1]dd6)", t.Count)
	case t.Reroll != dice.Test{}:
		return ""
	case t.Compare != "":
		return formatCountingDie(t, faces)
	}
	dieFormulas := slices.Repeat([]string{formatDigitDie(faces)}, t.Count)
	if t.Keep > 0 || dieFormulas[0] == "" {
		return formatPool(dieFormulas, t.Keep, t.Lowest)
	}
	return "(" + strings.Join(dieFormulas, " + ") + ")"
}

// formatConsecutiveDie expresses a die whose faces are the consecutive integers from offset + 1 as a standard die,
// because Foundry cannot count Fudge dice and its modifiers take no negative numbers.
func formatConsecutiveDie(t dice.Term, offset, sides int) string {
	test := func(modifier string, test dice.Test) string {
		if test.Compare == "" {
			return ""
		}
		return modifier + test.Compare + strconv.Itoa(max(test.Target-offset, 0))
	}
	s := fmt.Sprintf("%dd%d", t.Count, sides)
	if t.MinFace != 0 {
		s += "min" + strconv.Itoa(t.MinFace)
	}
	if t.MaxFace != 0 {
		s += "max" + strconv.Itoa(t.MaxFace)
	}
	switch {
	case t.RerollsAll:
		s += test("rr", t.Reroll)
	case t.Explodes && t.Compare != "":
		s += test("x", dice.Test{Compare: "=", Target: sides})
	case t.Explodes:
		s += "x"
	default:
		s += test("r", t.Reroll)
	}
	s += formatKeepModifier(t.Keep, t.Lowest) + test("cs", dice.Test{Compare: t.Compare, Target: t.Target}) +
		test("df", t.Fail)
	if t.Compare != "" {
		return s
	}
	return addOffset(s, offset*cmp.Or(t.Keep, t.Count))
}

// formatCountingDie expresses a success count on a standard die with the same numbers of passing and failing faces.
func formatCountingDie(t dice.Term, faces []int) string {
	count := func(test dice.Test) int {
		return len(faces) - len(slices.DeleteFunc(slices.Clone(faces), test.Matches))
	}
	s := fmt.Sprintf("%dd%dcs>%d", t.Count, len(faces),
		len(faces)-count(dice.Test{Compare: t.Compare, Target: t.Target}))
	if fail := count(t.Fail); fail > 0 {
		s += "df<=" + strconv.Itoa(fail)
	}
	return s
}

// formatDigitDie expresses a die with arbitrary faces, which Foundry lacks. It encodes faces as the digits of one
// integer, and a standard die selects a digit. It returns "" if the integer exceeds 2^53.
func formatDigitDie(faces []int) string {
	const maxSafeInteger = 1 << 53
	base, number := int64(faces[len(faces)-1]-faces[0]+1), int64(0)
	for _, face := range slices.Backward(faces) {
		if number > maxSafeInteger/base-1 {
			return ""
		}
		number = number*base + int64(face-faces[0])
	}
	return addOffset(fmt.Sprintf("(floor(%d / pow(%d, 1d%d - 1)) %% %[2]d)", number, base, len(faces)), faces[0])
}

func addOffset(formula string, offset int) string {
	switch {
	case offset < 0:
		return fmt.Sprintf("(%s - %d)", formula, -offset)
	case offset > 0:
		return fmt.Sprintf("(%s + %d)", formula, offset)
	}
	return formula
}

func formatPool(formulas []string, keep int, lowest bool) string {
	if slices.Contains(formulas, "") {
		return ""
	}
	return "{" + strings.Join(formulas, ", ") + "}" + formatKeepModifier(keep, lowest)
}

func formatKeepModifier(keep int, lowest bool) string {
	switch {
	case keep == 0:
		return ""
	case lowest:
		return "kl" + strconv.Itoa(keep)
	}
	return "kh" + strconv.Itoa(keep)
}

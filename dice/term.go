package dice

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Term is a group of identical dice. To roll it, choose Count of its Faces at random, reroll or explode them, apply
// Keep, sum them or count the successes, and multiply by Factor. A term that has [Term.Rolls] has no dice of its own.
type Term struct {
	Count, Sides int
	// Fudge dice have three Sides, marked −1, 0 and +1.
	Fudge bool
	// Keep is how many dice count: the highest, unless Lowest. 0 keeps them all.
	Keep   int
	Lowest bool
	// Compare is ">=", "<=" or "=" when the term counts the dice that compare
	// so with Target, and "" when it sums them.
	Compare string
	Target  int
	// Factor is negative when the term is subtracted.
	Factor int
	// Fail matches the faces that each cancel one success.
	Fail Test
	// Reroll matches the faces that are rerolled: once or, with RerollsAll, until another face shows.
	Reroll     Test
	RerollsAll bool
	// Explodes adds another die for each that shows its highest face.
	Explodes bool
	// MinFace and MaxFace, unless 0, replace each lower or higher face. [Term.Faces] has them applied.
	MinFace, MaxFace int

	// customFaces is a comma-separated list. It is a string, and alternatives a pointer, so that Term is comparable.
	customFaces  string
	alternatives *[]Expr
}

// Test is a predicate on the faces of a die. The zero Test matches none.
type Test struct {
	// Compare is ">=", "<=" or "=".
	Compare string
	Target  int
}

// Matches reports whether face satisfies t.
func (t Test) Matches(face int) bool {
	return t.Compare != "" && face == t.Target || t.Compare == ">=" && face > t.Target ||
		t.Compare == "<=" && face < t.Target
}

func (t Test) formatNotation() string {
	if t.Compare == "=" && t.Target >= 0 {
		return strconv.Itoa(t.Target)
	}
	return t.Compare + toTrueMinus(strconv.Itoa(t.Target))
}

// Rolls returns the expressions of which t is the maximum, or the minimum if Lowest is set. It is nil for a group of
// dice.
func (t Term) Rolls() []Expr {
	if t.alternatives == nil {
		return nil
	}
	return slices.Clone(*t.alternatives)
}

// Faces lists what one die can show, in rising order. All are equally likely.
func (t Term) Faces() []int {
	if t.customFaces != "" {
		var faces []int
		for text := range strings.SplitSeq(t.customFaces, ",") {
			face, _ := strconv.Atoi(text) // The parser has validated the list.
			faces = append(faces, face)
		}
		return faces
	}
	faces := []int{0}
	for _, p := range t.listPhysicalDice() {
		var extended []int
		for _, face := range faces {
			for i := range p.sides {
				extended = append(extended, face+(p.first+i)*p.placeValue)
			}
		}
		faces = extended
	}
	for i := 0; t.hasFaceLimits() && i < len(faces); i++ {
		faces[i] = min(max(faces[i], t.MinFace), cmp.Or(t.MaxFace, t.Sides))
	}
	return faces
}

// physicalDie is a real die, numbered from first. A d66 has two: tens and units.
type physicalDie struct{ sides, first, placeValue int }

func (t Term) listPhysicalDice() []physicalDie {
	switch {
	case t.Fudge:
		return []physicalDie{{3, -1, 1}}
	case t.customFaces != "":
	case t.Sides == 66:
		return []physicalDie{{6, 1, 10}, {6, 1, 1}}
	case t.Sides == 666:
		return []physicalDie{{6, 1, 100}, {6, 1, 10}, {6, 1, 1}}
	}
	return []physicalDie{{t.Sides, 1, 1}}
}

func (t Term) hasFaceLimits() bool { return t.MinFace != 0 || t.MaxFace != 0 }

func (t Term) countKept() int {
	if t.Keep > 0 {
		return t.Keep
	}
	return t.Count
}

func (t Term) isSuccess(face int) bool { return Test{t.Compare, t.Target}.Matches(face) }

// scoreFace returns what a kept die showing face adds to the total, before Factor.
func (t Term) scoreFace(face int) int {
	switch {
	case t.Compare == "":
		return face
	case t.isSuccess(face):
		return 1
	case t.Fail.Matches(face):
		return -1
	}
	return 0
}

// countSuccessFaces counts the faces that pass a pool's test, and those that fail it.
func (t Term) countSuccessFaces() (pass, fail int) {
	for _, face := range t.Faces() {
		if t.isSuccess(face) {
			pass++
		} else {
			fail++
		}
	}
	return pass, fail
}

// computeBounds gives the lowest and highest results, before Factor.
func (t Term) computeBounds() (low, high int) {
	if t.alternatives != nil {
		lows, highs := make([]int, len(*t.alternatives)), make([]int, len(*t.alternatives))
		for i, roll := range *t.alternatives {
			lows[i], highs[i] = roll.Min(), roll.Max()
		}
		if t.Lowest {
			return slices.Min(lows), slices.Min(highs)
		}
		return slices.Max(lows), slices.Max(highs)
	}
	if !t.isUniform() {
		scores, _ := t.computeFaceWeights()
		last := len(scores) - 1
		if t.Explodes && scores[last] > 0 {
			return slices.Min(scores[:last]) * t.Count, Endless
		} else if t.Explodes {
			scores = scores[:last]
		}
		return slices.Min(scores) * t.countKept(), slices.Max(scores) * t.countKept()
	}
	if t.Compare != "" {
		pass, fail := t.countSuccessFaces()
		return t.Count * (1 - min(fail, 1)), t.Count * min(pass, 1)
	}
	for _, p := range t.listPhysicalDice() {
		low += p.first * p.placeValue
		high += (p.first + p.sides - 1) * p.placeValue
	}
	return low * t.countKept(), high * t.countKept()
}

func (t Term) validate() error {
	switch {
	case t.alternatives != nil:
		return nil // Each roll was checked as it was read.
	case t.Count < 1:
		return errors.New("there must be at least one die")
	case t.Count > maxDice:
		return errTooManyDice
	case t.Sides < 1:
		return errors.New("a die needs at least one side")
	case t.Sides > maxSides:
		return fmt.Errorf("the limit is %d sides to a die", maxSides)
	case t.Keep > 0 && t.Compare != "":
		return errors.New("dice can be kept or counted, but not both")
	case t.Keep > 0 && len(t.listPhysicalDice()) > 1:
		return fmt.Errorf("d%d is read as digits, so it cannot be kept or dropped", t.Sides)
	case t.isUniform():
		return nil
	}
	faces := t.Faces()
	switch {
	case t.hasFaceLimits() && (t.Explodes || t.Reroll != Test{} || t.Fudge || t.customFaces != "" ||
		len(t.listPhysicalDice()) > 1):
		return errors.New("min and max apply only to an ordinary die that is neither rerolled nor exploded")
	case t.MaxFace != 0 && t.MinFace > t.MaxFace:
		return errors.New("min is greater than max")
	case slices.ContainsFunc(faces, func(face int) bool { return t.isSuccess(face) && t.Fail.Matches(face) }):
		return errors.New("a face cannot both pass and fail")
	case t.Reroll != Test{} && !slices.ContainsFunc(faces, t.Reroll.Matches):
		return errors.New("the die has no such face to reroll")
	case t.RerollsAll && len(slices.DeleteFunc(faces, t.Reroll.Matches)) == 0:
		return errors.New("every face would be rerolled forever")
	case !t.Explodes:
	case t.Sides < 2 || t.Fudge || t.customFaces != "" || len(t.listPhysicalDice()) > 1:
		return errors.New("only an ordinary die of two sides or more can explode")
	case t.Keep > 0:
		return errors.New("dice can be kept or explode, but not both; for the best of several, write max(d6!, d6!)")
	case t.Reroll != Test{}:
		return errors.New("dice can be rerolled or explode, but not both")
	case t.Fail.Matches(t.Sides):
		return errors.New("the face that explodes cannot fail")
	}
	return nil
}

// formatNotation leaves out the sign.
func (t Term) formatNotation() string {
	var s string
	if t.alternatives == nil {
		s = t.formatDice()
	} else {
		rolls := make([]string, len(*t.alternatives))
		for i, roll := range *t.alternatives {
			rolls[i] = roll.String()
		}
		if s = "max("; t.Lowest {
			s = "min("
		}
		s += strings.Join(rolls, ", ") + ")"
	}
	if abs(t.Factor) != 1 {
		s += "×" + strconv.Itoa(abs(t.Factor))
	}
	return s
}

func (t Term) formatDice() string {
	s := fmt.Sprintf("%dd%d", t.Count, t.Sides)
	switch {
	case t.Fudge:
		s = fmt.Sprintf("%ddF", t.Count)
	case t.customFaces != "":
		s = fmt.Sprintf("%dd{%s}", t.Count, strings.ReplaceAll(t.customFaces, "-", minus))
	case t.Count == 1 && len(t.listPhysicalDice()) > 1:
		s = s[1:]
	}
	if t.MinFace != 0 {
		s += "min" + strconv.Itoa(t.MinFace)
	}
	if t.MaxFace != 0 {
		s += "max" + strconv.Itoa(t.MaxFace)
	}
	if t.RerollsAll {
		s += "r"
	}
	if t.Reroll != (Test{}) {
		s += "r" + t.Reroll.formatNotation()
	}
	switch {
	case t.Keep > 0 && t.Lowest:
		s += "kl" + strconv.Itoa(t.Keep)
	case t.Keep > 0:
		s += "kh" + strconv.Itoa(t.Keep)
	case t.Compare != "":
		s += t.Compare + toTrueMinus(strconv.Itoa(t.Target))
	}
	if t.Fail != (Test{}) {
		s += "f" + t.Fail.formatNotation()
	}
	if t.Explodes {
		s += "!"
	}
	return s
}

package contractors

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var pipe = NewCheck(12, RestedMotivation)

func ExampleAttempt_Push() {
	strike, _ := NewCheck(12, RestedMotivation).Roll(68)
	remaining, _ := strike.Push()
	fmt.Println(strike.Target(), strike.Result(), strike.Shortfall(), remaining)
	// Output: 62 Failure 6 44
}

func TestTarget(t *testing.T) {
	for _, c := range []struct {
		check    Check
		expected int
	}{
		{pipe, 62},
		{pipe.WithAdvantage(), 82},
		{pipe.WithDisadvantage(), 42},
		{pipe.WithAdvantage().WithDisadvantage(), 62},
		{pipe.WithoutSkill(), 42},
		{pipe.WithoutSkill().WithDisadvantage(), 42},
		{pipe.WithoutSkill().WithAdvantage(), 62},
		{NewCheck(12, 99), 99},
		{NewCheck(12, 80).WithAdvantage(), 99},
		{NewCheck(12, 99).WithDisadvantage(), 79},
	} {
		if actual := c.check.Target(); actual != c.expected {
			t.Errorf("%+v has Target %d, want %d", c.check, actual, c.expected)
		}
	}
}

func TestResultsAndConsequences(t *testing.T) {
	for _, c := range []struct {
		rolled              int
		expected            Result
		proactive, reaction bool
	}{
		{1, CriticalSuccess, false, false},
		{2, Success, false, false},
		{62, Success, false, false},
		{63, Failure, true, false},
		{99, Failure, true, false},
		{100, CriticalFailure, true, true},
	} {
		a := Attempt{pipe, c.rolled}
		if a.Result() != c.expected || a.HasConsequence(false) != c.proactive || a.HasConsequence(true) != c.reaction {
			t.Errorf("%+v: got %s, %v, %v", c, a.Result(), a.HasConsequence(false), a.HasConsequence(true))
		}
	}
	for _, rolled := range []int{0, 101} {
		if _, err := pipe.Roll(rolled); err == nil {
			t.Errorf("rolled %d on a d100", rolled)
		}
	}
}

func TestFailuresThatStand(t *testing.T) {
	for expected, a := range map[string]Attempt{
		"unlearned":        {pipe.WithoutSkill(), 68},
		"Critical Failure": {pipe, 100},
		"11 out of 10":     {NewCheck(12, 10), 33},
		"needs no Push":    {pipe, 62},
	} {
		if remaining, err := a.Push(); err == nil || !strings.Contains(err.Error(), expected) ||
			remaining != a.Motivation {
			t.Errorf("%+v leaves %d, %v; want %s", a, remaining, err, expected)
		}
	}
	if remaining, err := (Attempt{NewCheck(12, 10), 32}).Push(); remaining != 0 || err != nil {
		t.Errorf("spending the last of it leaves %d, %v", remaining, err)
	}
}

func TestChanceIsTheTargetWithinTheCriticals(t *testing.T) {
	for m := range MaxMotivation + 1 {
		for _, c := range []Check{
			NewCheck(12, m), NewCheck(12, m).WithAdvantage(), NewCheck(12, m).WithDisadvantage(),
		} {
			if actual, expected := c.Chance(), max(c.Target(), 1); actual != expected {
				t.Errorf("%+v has chance %d, want %d", c, actual, expected)
			}
			if actual, expected := c.ChanceWithPush(), min(max(c.Target()+int(m), 1), 99); actual != expected {
				t.Errorf("%+v has chance %d with a Push, want %d", c, actual, expected)
			}
		}
	}
}

func TestMotivation(t *testing.T) {
	if low, high := RestedMotivation.Raise(10), RestedMotivation.Raise(60); low != 60 || high != 99 {
		t.Errorf("raised to %d and %d, want 60 and 99", low, high)
	}
	if levels, err := Drain(20); err != nil || !slices.Equal(levels, []Motivation{50, 30, 10, 0}) {
		t.Errorf("drains as %v, %v", levels, err)
	}
	if _, err := Drain(0); err == nil {
		t.Error("a step of 0 never ends")
	}
}

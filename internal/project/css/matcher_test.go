package css

import (
	"errors"
	"fmt"
	"math"
	"testing"
)

func TestSelectors(t *testing.T) {
	t.Parallel()
	children := []Element{
		{Tag: "h2", ID: "top"}, {Tag: "p", Classes: "a b"}, {}, {Tag: "p"},
		Element{Tag: "ul"}.WithAttribute("data-kind", "fire"), {Tag: "p", Classes: "ab"},
	}
	for selector, expected := range map[string]string{
		"p": "135", "P.a.b": "1", "#top": "0", ".box > *": "01345", "body p": "135", "body > p": "", "h2 + p": "1",
		"h2 ~ p": "135", "p + p": "3", "ul ~ *": "5", "h2 + p + p ~ p": "5", ":first-child": "0",
		":nth-child(odd)": "035", ":nth-child(-n + 2)": "01", ":nth-last-child(2)": "4", "p:first-of-type": "1",
		"p:last-of-type": "5", ":only-of-type": "04", "p:not(.a, .ab)": "3", ":is(h2, ul) + p": "15",
		"[data-kind^=fi]": "4", "[data-kind=fire]": "4", "[id]": "0", "ul:lang(en)": "4", "ul:lang(e)": "",
		":root > div > ul": "4", "p:root": "", ":is(h2 + p, ul ~ p)": "15", "p:not(p + p)": "15", ":is(.a, .b)": "1",
	} {
		var matcher Matcher[int]
		if _, err := matcher.Add(ParseValues(selector), 0); err != nil {
			t.Fatalf("%s: %v", selector, err)
		}
		root := matcher.MatchChildren(MatchState{}, []Element{Element{Tag: "body"}.WithAttribute("lang", "en-GB")})[0]
		box := matcher.MatchChildren(root, []Element{{Tag: "div", Classes: "box"}})[0]
		actual := ""
		for i, state := range matcher.MatchChildren(box, children) {
			for range matcher.Rules(state) {
				actual += fmt.Sprint(i)
			}
		}
		if actual != expected {
			t.Errorf("%s matches %q, expected %q", selector, actual, expected)
		}
	}
}

func TestUnsupportedSelectorsAreErrors(t *testing.T) {
	t.Parallel()
	for _, selector := range []string{"p:has(a)", "> p", "p >", "p::before a", "p::before.a", "#1a", ". a", "[a=1]",
		"[]"} {
		if _, err := new(Matcher[int]).Add(ParseValues(selector), 0); err == nil || errors.Is(err, ErrNeverMatches) {
			t.Errorf("%s gives the error %v", selector, err)
		}
	}
	if _, err := new(Matcher[int]).Add(ParseValues("a:hover b"), 0); !errors.Is(err, ErrNeverMatches) {
		t.Errorf("a:hover gives the error %v", err)
	}
}

func TestParseLength(t *testing.T) {
	t.Parallel()
	context := LengthContext{UnitsPerInch: PixelsPerInch, FontSize: 10, RootFontSize: 16, ViewportWidth: 300}
	for text, expected := range map[string]float64{
		"3": 3, " 1.5E1PX ": 15, "72pt": 96, "25.4mm": 96, "2em": 20, "1ex": 5, "1rem": 16, "10vw": 30, "50%": 100,
		"calc(50% - (1em + 2px) * 2)": 76, "clamp(1px, 1in, 2em)": 20,
	} {
		if actual, ok := context.ParseLength(text, 200); !ok || math.Abs(actual-expected) > 1e-9 {
			t.Errorf("%q is %g (valid: %v), expected %g", text, actual, ok, expected)
		}
	}
	for _, text := range []string{"", "auto", "1 px", "1fr", "calc(1px + 1)", "calc(1px / 0)", "1e99", "min(1px, 2)"} {
		if actual, ok := context.ParseLength(text, 200); ok {
			t.Errorf("%q is %g, expected it to be invalid", text, actual)
		}
	}
}

package font

import (
	"strings"
	"testing"

	"rulebook/internal/project/design"
)

func TestWeightsComeFromTheAxis(t *testing.T) {
	path, data := readInstalledFont(t, "source-serif/VAR/SourceSerif4Variable-Roman.ttf")
	file, look := &design.File{Name: path, Data: data}, design.DefaultLook()
	look.Body.Regular, look.Heading.Regular, look.Table.Regular = file, file, file
	look.Heading.Weight, look.Table.Weight = 550, 350
	set, _ := NewSet(look)
	for spec, expected := range map[Spec]string{
		{Family: "body"}: "-400", {Family: "body", Weight: Bold}: "-700", {Family: "body", Weight: 1000}: "-900",
		{Family: "heading", Weight: Bold}: "-550", {Family: "table"}: "-350", {Family: "table", Weight: Bold}: "-650",
	} {
		if face := set.Font(spec).Face(); !strings.HasSuffix(face.Name(), expected) || face.SyntheticStyle().Bold {
			t.Errorf("%+v gives %s, %+v", spec, face.Name(), face.SyntheticStyle())
		}
	}
	if light, bold := set.Body.Font(false, false).Width("mmm", 10),
		set.Body.Font(true, false).Width("mmm", 10); bold <= light {
		t.Errorf("bold is %g wide, and regular %g", bold, light)
	}
}

func TestWeightsAreMatchedAsInCSS(t *testing.T) {
	var f family
	for _, weight := range []int{300, 500, 800} {
		f = append(f, familyMember{minWeight: weight, maxWeight: weight})
	}
	for requested, expected := range map[int]int{100: 300, 390: 300, 400: 500, 500: 500, 510: 800, 900: 800} {
		if actual := f.findNearest(requested, false).minWeight; actual != expected {
			t.Errorf("%d gives %d, expected %d", requested, actual, expected)
		}
	}
}

func TestAFontIsChosenFromACollection(t *testing.T) {
	path, data := readInstalledFont(t, "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
	for member, expected := range map[string]string{
		"": "NotoSansCJKjp-Regular", "noto sans cjk sc": "NotoSansCJKsc-Regular",
		"NotoSansCJKkr-Regular": "NotoSansCJKkr-Regular",
		"Other":                 "has no font of that name; it has Noto Sans CJK JP, Noto Sans CJK KR",
	} {
		look := design.DefaultLook()
		look.Body.Regular = &design.File{Name: path, Member: member, Data: data}
		set, diagnostics := NewSet(look)
		if actual := set.Body.Font(false, false).Face().Name() +
			diagnostics.String(); !strings.Contains(actual, expected) {
			t.Errorf("%q gives %s", member, actual)
		}
	}
}

func TestFamiliesByName(t *testing.T) {
	for families, expected := range map[string]string{
		"serif": "LiberationSerif", "sans": "LiberationSans", "mono": "LiberationMono",
		"condensed":                       "DejaVuSansCondensed",
		`Unknown, "STIX Two Text", serif`: "STIXTwoText-Regular", "latin-modern": "LMRoman10-Regular",
		"Unknown": "LiberationSerif",
	} {
		if actual := newDefaultSet().Font(Spec{Family: families}).Face().Name(); actual != expected {
			t.Errorf("%s gives %s, expected %s", families, actual, expected)
		}
	}
}

func TestSmallCapitalsAreNativeOrSynthetic(t *testing.T) {
	for family, isSynthetic := range map[string]bool{"stix": false, "serif": true} {
		plain, small := newDefaultSet().Font(Spec{Family: family}),
			newDefaultSet().Font(Spec{Family: family, SmallCaps: true})
		face := small.findFace('a')
		if face.SyntheticStyle().SmallCaps != isSynthetic || small.findFace('A').Scale() != 1 ||
			face.getWord("a", false).Glyphs[0].ID == plain.Face().getWord("a", false).Glyphs[0].ID {
			t.Errorf("%s sets its small letters in %s, %+v", family, face.Name(), face.SyntheticStyle())
		}
	}
}

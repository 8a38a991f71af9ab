package font

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
)

func newDefaultSet() *Set {
	set, _ := NewSet(design.DefaultLook())
	return set
}

func TestWidthIsKerned(t *testing.T) {
	face := newDefaultSet().Body.Font(false, false).Face()
	// Liberation Serif has the metrics of Times New Roman.
	for text, expected := range map[string]float64{
		"A": 7.22, "AV": 7.22 + 7.22 - 1.29, "A V": 7.22 - 0.55 + 2.5 - 0.18 + 7.22,
		"A\u00ADV": 7.22 + 7.22 - 1.29, "": 0,
	} {
		if actual := face.Width(text, 10); math.Abs(actual-expected) > 0.02 {
			t.Errorf("%q is %g wide, expected %g", text, actual, expected)
		}
	}
	if actual := face.Measure(face.AppendWords(nil, "H \u200BH", false), 10, 2,
		1); math.Abs(actual-(16.94+2+3)) > 0.02 {
		t.Errorf("spaced, it is %g wide", actual)
	}
}

func TestANoBreakSpaceIsAsWideAsASpace(t *testing.T) {
	look := design.DefaultLook()
	look.Body = design.Family{Builtin: design.LatinModernSans}
	set, _ := NewSet(look)
	face := set.Body.Font(false, false).Face()
	if actual, expected := face.Width("6\u00A0m", 10), face.Width("6 m", 10); math.Abs(actual-expected) > 0.02 {
		t.Errorf("it makes %g, and a space %g", actual, expected)
	}
}

func TestRuns(t *testing.T) {
	body := newDefaultSet().Body.Font(true, false)
	for text, expected := range map[string]string{
		"−1 × → αя\u00AD": "LiberationSerif-Bold:−1 × → αя\u00AD",
		"a⚄⚅\uFE0Fb":      "LiberationSerif-Bold:a|DejaVuSans-Bold:⚄⚅\uFE0F|LiberationSerif-Bold:b",
		"成𠀀a":             "DejaVuSans-Bold:\uFFFD(at 0)|DejaVuSans-Bold:\uFFFD(at 3)|LiberationSerif-Bold:a",
		"aسلام":           "LiberationSerif-Bold:a|DejaVuSans-Bold:سلام",
		"😀":               "DejaVuSans-Bold:😀",
		"a\tb":            "LiberationSerif-Bold:a|LiberationSerif-Bold: |LiberationSerif-Bold:b",
	} {
		var runs []string
		source := ""
		for run := range body.Runs(text) {
			described := run.Face.Name() + ":" + run.Text
			if run.Missing {
				described += fmt.Sprintf("(at %d)", run.Offset)
			}
			runs, source = append(runs, described), source+run.Source
		}
		if actual := strings.Join(runs, "|"); actual != expected || source != text {
			t.Errorf("%q gives %q from %q, expected %q", text, actual, source, expected)
		}
	}
}

func TestMissingStyleUsesTheNearest(t *testing.T) {
	look := design.DefaultLook()
	look.Body = design.Family{
		Regular: &design.File{Name: "r.ttf", Data: liberationmonoregular.TTF},
		Bold:    &design.File{Name: "b.ttf", Data: liberationmonobold.TTF},
	}
	set, diagnostics := NewSet(look)
	var actual []string
	for style := range 4 {
		actual = append(actual, set.Body.Font(style&1 != 0, style&2 != 0).Face().name)
	}
	if expected := []string{"r.ttf", "b.ttf", "r.ttf", "b.ttf"}; len(diagnostics) > 0 ||
		!slices.Equal(actual, expected) {
		t.Errorf("got %v and %v, expected %v", actual, diagnostics, expected)
	}
}

// alterFont returns a font with one of its tables changed in place.
func alterFont(tag string, change func(Table)) []byte {
	data := bytes.Clone(liberationmonoregular.TTF)
	tables, _ := readTables(data, 0)
	change(tables[tag])
	return data
}

func loadAsBody(data []byte) (*Face, diag.List) {
	look := design.DefaultLook()
	look.Body.Regular = &design.File{Name: "my.ttf", Pos: diag.Pos{File: "book.toml", Line: 4, Col: 8}, Data: data}
	set, diagnostics := NewSet(look)
	return set.Body.Font(false, false).Face(), diagnostics
}

func TestUnusableFontsAreRejectedByName(t *testing.T) {
	valid := liberationmonoregular.TTF
	for expected, data := range map[string][]byte{
		"is corrupt (the file is truncated)": valid[:len(valid)/2],
		"is corrupt (a required table":       bytes.Replace(valid, []byte("hmtx"), []byte("hmtX"), 1),
		"is corrupt (the outline":            bytes.Replace(valid, []byte("loca"), []byte("locA"), 1),
		"is corrupt (the file":               []byte("ttcf\x00\x01"),
		"is corrupt (":                       []byte("wOF2"),
		"is not a TrueType":                  nil,
		"has bitmaps":                        bytes.Replace(valid, []byte("glyf"), []byte("CBDT"), 1),
		"has license flags":                  alterFont("OS/2", func(os2 Table) { os2[9] = 2 }),
	} {
		face, diagnostics := loadAsBody(data)
		if !diagnostics.HasErrors() ||
			!strings.HasPrefix(diagnostics.String(), "book.toml:4:8: the font my.ttf "+expected) {
			t.Errorf("got %q, expected %q", diagnostics, expected)
		}
		if !face.Has('a') {
			t.Errorf("no face replaces one that %s", expected)
		}
	}
}

func TestShapingConcurrently(t *testing.T) {
	const text = "AVATAR Ταξίδι Тавро"
	alone, _ := loadAsBody(liberationmonoregular.TTF)
	shared, _ := loadAsBody(liberationmonoregular.TTF)
	expected := alone.Width(text, 10)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if actual := shared.Width(text, 10); actual != expected {
				t.Errorf("got %g, expected %g", actual, expected)
			}
		})
	}
	group.Wait()
}

func (f *Font) getFaceAt(i int) *Face {
	regular, _ := f.faces[i]()
	return regular
}

func TestMissingStylesAreSynthesized(t *testing.T) {
	light, heavy := &design.File{Name: "r.ttf", Data: liberationmonoregular.TTF},
		&design.File{Name: "b.ttf", Data: liberationmonobold.TTF}
	look := design.DefaultLook()
	look.Body.Regular, look.Heading.Regular, look.Table.Regular = light, light, heavy
	look.Code.Regular, look.Code.Bold, look.Fallbacks = light, heavy, []*design.File{light}
	set, _ := NewSet(look)
	for name, test := range map[string]struct {
		face     *Face
		expected SyntheticStyle
	}{
		"regular":        {set.Body.Font(false, false).Face(), SyntheticStyle{}},
		"one file":       {set.Body.Font(true, true).Face(), SyntheticStyle{Bold: true, Italic: true}},
		"a heading":      {set.Heading.Font(true, true).Face(), SyntheticStyle{Italic: true}},
		"a bold file":    {set.Table.Font(true, false).Face(), SyntheticStyle{}},
		"bold, no slant": {set.Code.Font(true, true).Face(), SyntheticStyle{Italic: true}},
		"a fallback":     {set.Code.Font(true, false).getFaceAt(1), SyntheticStyle{Bold: true}},
	} {
		if actual := test.face.SyntheticStyle(); actual != test.expected {
			t.Errorf("%s: got %+v, expected %+v", name, actual, test.expected)
		}
	}
}

package chart

import (
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

var accent = design.DefaultLook().Accent

// newPlot parses text, in which ";" separates rows and "|" cells. The first row is the header.
func newPlot(kind doc.PlotKind, text string) *doc.Plot {
	var rows []*doc.Row
	for y, line := range strings.Split(text, ";") {
		row := &doc.Row{}
		for x, cell := range strings.Split(line, "|") {
			pos := diag.Pos{File: "a.md", Line: int32(y + 1), Col: int32(x + 1)}
			row.Cells = append(row.Cells, &doc.Cell{Column: x, Inlines: []doc.Inline{&doc.Text{Value: cell, Pos: pos}}})
		}
		rows = append(rows, row)
	}
	return &doc.Plot{
		Kind: kind, Table: &doc.Table{Columns: make([]doc.Align, len(rows[0].Cells)), Head: rows[:1], Body: rows[1:]},
	}
}

func TestParseNumber(t *testing.T) {
	for text, expected := range map[string]float64{
		"83%": 83, "−1,200.5": -1200.5, "+10": 10, "12 kg": 12, "<0.1%": 0, ">99.9%": 99.9, "×2": 2,
	} {
		if actual, _, ok := parseNumber(text); !ok || actual != expected {
			t.Errorf("%q reads as %v, %v; expected %v", text, actual, ok, expected)
		}
	}
	for _, text := range []string{"2d6", "1,5", "1–4", "NaN", "1e9", "many"} {
		if actual, _, ok := parseNumber(text); ok {
			t.Errorf("%q reads as %v", text, actual)
		}
	}
}

func TestCheckPointsAtTheCell(t *testing.T) {
	actual := Check(newPlot(doc.PlotStacked, "x|a|b;1|2d6|—;2|3|−4")).String()
	expected := "a.md:2:2: cannot plot \"2d6\", which is not a number\n" +
		"a.md:3:3: cannot stack −4, which is negative; plot lines or bars instead\n"
	if actual != expected {
		t.Errorf("actual\n%swant\n%s", actual, expected)
	}
	for _, text := range []string{"x;1", "x|a", "x" + strings.Repeat("|a", 13) + ";1"} {
		if p := newPlot(doc.PlotBars, text); !Check(p).HasErrors() || NewForScreen(p, accent).Alt == "" {
			t.Errorf("%s passes, or has no description", text)
		}
	}
}

func TestBarsAreToScale(t *testing.T) {
	c := NewForScreen(newPlot(doc.PlotBars, "Total|Chance;2|25%;3|50%;4|−12.5%"), accent)
	var heights []float64
	for _, p := range c.Paths {
		if p.Filled {
			heights = append(heights, p.Points[0].Y-p.Points[2].Y)
		}
	}
	if actual := fmt.Sprintf("%.3f %.3f", heights[1]/heights[0], heights[2]/heights[0]); actual != "2.000 -0.500" {
		t.Errorf("heights are in the ratios %s", actual)
	}
	var texts []string
	for _, l := range c.Labels {
		texts = append(texts, l.Text)
	}
	if actual := strings.Join(texts, " "); actual != "Chance −20% −10% 0% 10% 20% 30% 40% 50% 2 3 4 Total" {
		t.Errorf("labels are %s", actual)
	}
	expected := "Bar chart over Total from 2 to 4. Chance is lowest at 4 (−12.5%) and highest at 3 (50%)."
	if c.Alt != expected {
		t.Errorf("alt is %q", c.Alt)
	}
}

func TestLinesFollowTheAuthorsAxis(t *testing.T) {
	c := NewForScreen(newPlot(doc.PlotLines, "x|y;50|5;40|4;0|0"), accent)
	line := c.Paths[slices.IndexFunc(c.Paths, func(p Path) bool { return len(p.Points) == 3 })].Points
	if fraction := (line[1].X - line[0].X) / (line[2].X - line[0].X); line[0].X > line[2].X ||
		math.Abs(fraction-0.2) > 1e-9 {
		t.Errorf("the line runs through %v", line)
	}
}

func TestColorsDifferInGrayscale(t *testing.T) {
	for _, accent := range []design.Color{accent, {}, newGray(255), {R: 255, G: 220}, {B: 255}} {
		colors := buildPalette(accent, 5, false)
		for i := 1; i < len(colors); i++ {
			if computeLightness(colors[i].Light)-computeLightness(colors[i-1].Light) < 12 ||
				computeLightness(colors[i-1].Dark)-computeLightness(colors[i].Dark) < 8 {
				t.Errorf("accent %v gives %v beside %v", accent, colors[i-1], colors[i])
			}
		}
	}
}

func TestSVGKeepsMarkupAsText(t *testing.T) {
	const name = `<b a="1">&`
	c := NewForScreen(newPlot(doc.PlotLines, "x\x01|"+name+";1|1;2|2"), accent)
	for _, svg := range []string{c.SVG(), string(c.SVGFile())} {
		var parsed struct {
			Alt   string   `xml:"aria-label,attr"`
			Texts []string `xml:"g>text"`
		}
		if err := xml.Unmarshal([]byte(svg), &parsed); err != nil || !slices.Contains(parsed.Texts, name) ||
			!strings.Contains(parsed.Alt, name) {
			t.Errorf("parsed %+v, %v", parsed, err)
		}
	}
}

func generatePlot(random *rand.Rand) *doc.Plot {
	count, size, names := 1+random.IntN(6), math.Pow10(random.IntN(12)-3), random.IntN(2) == 0
	text := "x" + strings.Repeat("|"+strings.Repeat("name ", random.IntN(20)), count)
	for row := range 1 + random.IntN(60) {
		text += fmt.Sprint(";", row*3-20)
		if names {
			text += strings.Repeat("th", 1+random.IntN(9))
		}
		for range count {
			if text += "|"; random.IntN(8) > 0 {
				text += fmt.Sprintf("%.3f", (random.Float64()-0.2)*size)
			}
		}
	}
	return newPlot([]doc.PlotKind{doc.PlotLines, doc.PlotBars, doc.PlotStacked}[random.IntN(3)], text)
}

func TestEverythingIsInsideAndLabelsAreApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		c := New(generatePlot(random), Options{Width: 150 + 400*random.Float64(), FontSize: 8, Accent: accent})
		inside := func(x, y float64) bool { return x >= 0 && x <= c.Width+1e-6 && y >= 0 && y <= c.Height }
		for _, p := range c.Paths {
			if slices.ContainsFunc(p.Points, func(p Point) bool { return !inside(p.X, p.Y) }) {
				t.Fatalf("trial %d: %v is outside", trial, p.Points)
			}
		}
		for i, a := range c.Labels {
			if !inside(a.X, a.Y-0.7*c.FontSize) || !inside(a.X+a.Width, a.Y) {
				t.Fatalf("trial %d: %+v is outside", trial, a)
			}
			for _, b := range c.Labels[:i] {
				if math.Abs(a.Y-b.Y) < 0.9*c.FontSize && a.X < b.X+b.Width && b.X < a.X+a.Width {
					t.Fatalf("trial %d: %+v overlaps %+v", trial, a, b)
				}
			}
		}
	}
}

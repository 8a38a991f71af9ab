package rolltable

import (
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/doc"
)

// parseTable reads rows separated by ";" and cells separated by "|". The first row is the header.
func parseTable(text string) *doc.Table {
	var rows []*doc.Row
	for line := range strings.SplitSeq(text, ";") {
		row := &doc.Row{}
		for x, cell := range strings.Split(line, "|") {
			row.Cells = append(row.Cells, &doc.Cell{
				Column: x, Inlines: []doc.Inline{&doc.Text{Value: strings.TrimSpace(cell)}},
			})
		}
		rows = append(rows, row)
	}
	return &doc.Table{Columns: make([]doc.Align, len(rows[0].Cells)), Head: rows[:1], Body: rows[1:]}
}

func findRolls(blocks ...doc.Block) []Roll { return FindRollable(&doc.Chapter{Blocks: blocks}) }

func formatRanges(ranges []Range) string {
	var parts []string
	for _, r := range ranges {
		parts = append(parts, fmt.Sprintf("%d..%d", r.Low, r.High))
	}
	return strings.NewReplacer(fmt.Sprint(-Unbounded), "", fmt.Sprint(Unbounded), "").Replace(strings.Join(parts, ","))
}

func formatRolls(rolls []Roll) string {
	var parts []string
	for _, roll := range rolls {
		s := roll.Dice.String()
		if roll.Modified {
			s += "+?"
		}
		for _, entry := range roll.Entries {
			s += " " + formatRanges(entry.Ranges) + "="
			for _, result := range entry.Results {
				s += doc.Plain(result.Cell.Inlines)
			}
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, " / ")
}

func TestRecognize(t *testing.T) {
	for text, expected := range map[string]string{
		"d%|R; 01–95|a; 96–00|b":                        "1d100 1..95=a 96..100=b",
		"d100|R; 01–99|a; 00|b":                         "1d100 1..99=a 100..100=b",
		"d100|R; 00–49|a; 50–99|b":                      "1d100−1 0..49=a 50..99=b",
		"d10|R; 0|a; 1-9|b":                             "1d10−1 0..0=a 1..9=b",
		"Roll (1d8)|R; 1, 2|a; 3-8|b; —|c":              "1d8 1..1,2..2=a 3..8=b",
		"d20 + rank|R; 9 or less|a; 10+|b":              "1d20+? ..9=a 10..=b",
		"d7|R; 7–4|a; 3–1|b":                            "1d7 4..7=a 1..3=b",
		"d88|R; 11–48|a; 51–88|b":                       "1d8×10+1d8 11..48=a 51..88=b",
		"d4|R|d4|R; 1|a|3|c; 2|b|4|d":                   "1d4 1..1=a 2..2=b 3..3=c 4..4=d",
		"R|d4|R|d4; a|1|c|3; b|2|d|4":                   "1d4 1..1=a 2..2=b 3..3=c 4..4=d",
		"d2|R|d2|S; 1|a|1|c; 2|b|2|d":                   "1d2 1..1=a 2..2=b / 1d2 1..1=c 2..2=d",
		"At|Melee d6|Far d6|X; a|1–4|1|x; b|5–6|2–6|y":  "1d6 1..4=ax 5..6=by / 1d6 1..1=ax 2..6=by",
		"d6|1–2|3–6; Sky|a|b":                           "1d6 1..2=a 3..6=b",
		"Door (d3)|R; 1|a; 2|b; 3|c; 4|d":               "",
		"d36|R; 11–26|a; 31–36|b":                       "1d3×10+1d6 11..26=a 31..36=b",
		"2d6|R; 11–36|a; 41–66|b":                       "d66 11..36=a 41..66=b",
		"2d10|R; 01–60|a; 61–00|b":                      "1d100 1..60=a 61..100=b",
		"W6|R; 1–2|a; 3–6|b":                            "1d6 1..2=a 3..6=b",
		"2D + DM|R; 6-|a; 7–14|b":                       "2d6+? ..6=a 7..14=b",
		"d6 - Sky|R; 1–2|a; 3–6|b":                      "1d6 1..2=a 3..6=b",
		"d6 - Armour|R; 0-|a; 1–5|b":                    "1d6+? ..0=a 1..5=b",
		"2d6|R; 3-|a; 6-|b; 7–9|c; 10+|d; 12+|e":        "2d6 ..3=a 4..6=b 7..9=c 10..11=d 12..=e",
		"Exploding keg (d6)|R; 1–2|a; 3–6|b":            "1d6 1..2=a 3..6=b",
		"d20|R; 5+|a; 10+|b; 15+|c":                     "",
		"d6!|R; 1–5|a; 7+|b":                            "1d6! 1..5=a 7..=b",
		"d4|R||; 1|a|3|c; 2|b|4|d":                      "1d4 1..1=a 2..2=b 3..3=c 4..4=d",
		"d4|R||; 1–2|a|1|c; 3–4|b|2|d":                  "1d4 1..2=a1c 3..4=b2d",
		"d6|R; 1–3|a; 4/5|b; 6|c; 6, 6|d":               "",
		"Grade|Damage; 1|1d6; 3|2d6":                    "",
		"Level|Sneak (d6); 1|1; 2|1; 3|2; 4|2; 5|3":     "",
		"Level|Hit Dice (d8); 1|1; 2|2; 3|3":            "",
		"Level|HP (d8); 1|1–8; 2|2–16; 3|3–24":          "",
		"Level|d6|d8; 1|6|8; 2|10|13; 3|14|18":          "",
		"d20|Effect; 1|Fumble; 20|Critical":             "",
		"d2|When|R; 1|day|a; 2|day|b; 1|eve|c; 2|eve|d": "",
		"1d6 or 1d8|R; 1–3|a; 4–6|b":                    "",
	} {
		if actual := formatRolls(findRolls(parseTable(text))); actual != expected {
			t.Errorf("%s\n got %s\nwant %s", text, actual, expected)
		}
	}
}

func TestCaptionNamesTheDice(t *testing.T) {
	weather := parseTable("Roll|R; 1–2|a; 3–6|b")
	weather.Caption = []doc.Inline{&doc.Text{Value: "Weather (d6)"}}
	if actual := formatRolls(findRolls(weather)); actual != "1d6 1..2=a 3..6=b" {
		t.Errorf("got %s", actual)
	}
}

func TestDiceAboveTheTable(t *testing.T) {
	for _, c := range [][3]string{
		{"Roll 2d6:", "Roll|R; 2–6|a; 7–12|b", "2d6 2..6=a 7..12=b"},
		{"Roll 2d6:", "Roll|Result; 2–6|2–7; 7–12|8–12", "2d6 2..6=2–7 7..12=8–12"},
		{"Roll 1d6 + 2.", "Roll|R; 3–4|a; 5–8|b", "1d6+2 3..4=a 5..8=b"},
		{"Roll a d6 and add your level.", "d6|R; 1–6|a; 7–9|b", "1d6+? 1..6=a 7..9=b"},
		{"Roll a d6 and add your level.", "Roll|R; 1–6|a; 7+|b", "1d6+? 1..6=a 7..=b"},
		{"Roll 2d6 and keep the highest.", "Roll|R; 1–3|a; 4–6|b", ""},
		{"Roll a d6. Sixes explode.", "Roll|R; 1–5|a; 7+|b", ""},
		{"Roll a d6 and add your level.", "Roll|R; 1–6|a; 7–9|b", "1d6+? 1..6=a 7..9=b"},
		{"Lancez un d6.", "Jet|R; 1–3|a; 4–6|b", "1d6 1..3=a 4..6=b"},
		{"Roll a d8.", "Roll|R; 1–3|a; 4–6|b", ""},
	} {
		leadIn := &doc.Paragraph{Inlines: []doc.Inline{&doc.Text{Value: c[0]}}}
		if actual := formatRolls(findRolls(leadIn, parseTable(c[1]))); actual != c[2] {
			t.Errorf("%s %s\n got %s\nwant %s", c[0], c[1], actual, c[2])
		}
	}
}

func TestAttributeDeclaresTheDice(t *testing.T) {
	for _, c := range [][3]string{
		{"2d6kh1", "Highest d6|R; 1–3|a; 4–6|b", "2d6kh1 1..3=a 4..6=b"},
		{"d6 + level", "Score|R; 1–6|a; 7–9|b", "1d6+? 1..6=a 7..9=b"},
		{"none", "d6|R; 1–3|a; 4–6|b", ""},
	} {
		table := parseTable(c[1])
		table.Settings = []doc.Setting{{Key: DiceAttribute, Value: c[0]}}
		if actual := formatRolls(findRolls(table)); actual != c[2] {
			t.Errorf("dice=%q: got %s, expected %s", c[0], actual, c[2])
		}
	}
}

func TestSpannedResultServesEachRow(t *testing.T) {
	spanned := parseTable("d2|R; 1|a; 2")
	spanned.Body[0].Cells[1].ExtraRows = 1
	if actual := formatRolls(findRolls(spanned)); actual != "1d2 1..1=a 2..2=a" {
		t.Errorf("got %s", actual)
	}
}

func TestInChapterJoinsAContinuedTable(t *testing.T) {
	chapter := &doc.Chapter{Blocks: []doc.Block{
		parseTable("d4|R; 1|a; 2|b"), parseTable("d4|R; 3|c; 4|d"), parseTable("d4|R; 1|e; 2–4|f"),
		&doc.Plot{Table: parseTable("d2|Chance; 1|50%; 2|50%")},
	}}
	if actual := formatRolls(FindRollable(chapter)); actual != "1d4 1..1=a 2..2=b 3..3=c 4..4=d / 1d4 1..1=e 2..4=f" {
		t.Errorf("got %s", actual)
	}
}

var rangeCases = map[string]string{
	"7": "7..7", "01–05": "1..5", "2 - 7": "2..7", "3 to 5": "3..5", "−3 to −1": "-3..-1", "-2--1": "-2..-1",
	"20+": "20..", "12 or More": "12..", "≥ 4": "4..", ">4": "5..", "6-": "..6", "9 or less": "..9", "<3": "..2",
	"up to 8": "..8", "1, 2": "1..1,2..2", "1, 3–4 or 6": "1..1,3..4,6..6", "20*": "20..20", "1 (fumble)": "1..1",
	"991–1,000": "991..1000", "—": "", "": "", "1d6": "", "50%": "", "1.5": "", "1st": "", "3 gp": "",
	"99999999999": "",
}

func TestParseRanges(t *testing.T) {
	for cell, expected := range rangeCases {
		if actual := formatRanges(parseRanges(cell)); actual != expected {
			t.Errorf("%q: got %s, want %s", cell, actual, expected)
		}
	}
}

func TestFindDice(t *testing.T) {
	for text, expected := range map[string]string{
		"Take 2d6 + 3 fire, or d20.":                               "[2d6 + 3][d20]",
		"14 (3D6 − 1d4) and 1d4 × 10 feet":                         "[3D6 − 1d4][1d4 × 10]",
		"2d6 + rank; 1d8 + 2 × level":                              "[2d6][1d8]",
		"4d6kh3, 6d10>=8, 4dF, d%, 2d6x10":                         "[4d6kh3][6d10>=8][4dF][d%][2d6x10]",
		"1d6 + 10%, 1d6 + 1.5, 1d6 + 2nd":                          "[1d6][1d6][1d6]",
		"1d6/2d6 and 1d4 × 1d6 and 掷2d6点":                          "[1d6][2d6][1d4][1d6][2d6]",
		"room D7, 3d4f, d6s, #1d4, 0d6, 3D":                        "",
		"2W6 + 1w4 in room W6, 2wf":                                "[2W6 + 1w4]",
		"Roll 2d6! Or d8! “Take 1d4!” Now d6!! (roll d6!) and d6!": "[2d6][d8][1d4][d6][d6][d6]",
		"d6! fire, d8!, (d4!), 2d6! + 1, d6! − d6! Then: 5d10>=8!": "[d6!][d8!][d4!][2d6! + 1][d6! − d6!][5d10>=8!]",
		"d6!": "[d6!]",
		"1d6x, 2d6x 10, 5d10cs>=8 or 5d10xcs>7df=1":        "[1d6x][5d10cs>=8][5d10xcs>7df=1]",
		"{1d6,1d8}kh + 1, {1d4} and {a, b}kh":              "[{1d6,1d8}kh + 1][1d4]",
		"1d6min2, 1d8[fire] + 2[cold], 2d6[1]":             "[1d6min2][1d8[fire] + 2[cold]][2d6]",
		"5d10!>=8, 4d6!kh3, 3d6!!>5, 2d6!p or d8":          "[d8]",
		"4d6kh3! so 2d6r1, 6d10>=6f1":                      "[4d6kh3][2d6r1][6d10>=6f1]",
		"d{1,1,2} or max(d8!, d6!) + 1":                    "[d{1,1,2}][max(d8!, d6!) + 1]",
		"max(STR, 1d6), max(1, 2), max(2 + 1d4, x)":        "[1d6][1d4]",
		"−1d6, (-1d4), +1d4/−2d4, 10–1d6, sub-1d6, - 1d8":  "[−1d6][-1d4][1d4][−2d4][1d6][1d6][1d8]",
		"2d6*10, 1W4 × 1.000, 1d4 × 1\u202f000, 2W6 × 1,5": "[2d6*10][1W4 × 1.000][1d4 × 1\u202f000][2W6]",
		"add4 PDF 1.5d6 999d6":                             "",
	} {
		actual := ""
		for _, m := range FindDice(text) {
			actual += "[" + text[m.Start:m.End] + "]"
		}
		if actual != expected {
			t.Errorf("%q: got %s, want %s", text, actual, expected)
		}
	}
}

func FuzzRanges(f *testing.F) {
	for cell := range rangeCases {
		f.Add("d100", "01–05", cell)
		f.Add("2d6 + rank", cell, "00")
	}
	f.Fuzz(func(t *testing.T, header, first, second string) {
		end := 0
		for _, m := range FindDice(header) {
			if m.Start < end || m.End <= m.Start {
				t.Errorf("mention %+v is out of order", m)
			}
			end = m.End
		}
		for _, roll := range findRolls(parseTable(header + "|R;" + first + "|a;" + second + "|b")) {
			for _, entry := range roll.Entries {
				for _, r := range entry.Ranges {
					if r.Low > r.High || r.Low < -Unbounded || r.High > Unbounded {
						t.Errorf("range %+v is malformed", r)
					}
				}
			}
		}
	})
}

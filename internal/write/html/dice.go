package html

import (
	"slices"

	"rulebook/dice"
	"rulebook/internal/doc"
)

// diceList holds the dice expressions and roll tables of one page.
type diceList struct {
	// The exported fields are the JSON that the theme's scripts read.
	Dice          map[string]diceData `json:"dice"`
	Rolls         []rollData          `json:"rolls"`
	Distributions []*distributionData `json:"distributions"`

	distributionCache   *distributionCache
	distributionNumbers map[*distributionData]int
	// runs maps each text to its run, if that run contains dice notation.
	runs map[*doc.Text]*textRun
	// tableIndexes numbers the roll tables, and rollIndexes lists each table's indexes into Rolls.
	tableIndexes map[*doc.Table]int
	rollIndexes  map[*doc.Table][]int
}

// diceData and termData are Dice and DiceTerm in the theme's odds.js.
type diceData struct {
	Terms    []termData `json:"terms"`
	Constant int        `json:"constant"`
	// Distribution is a 1-based index into diceList.Distributions, or 0 if the dice exceed the limits.
	Distribution int `json:"odds,omitempty"`
}

type termData struct {
	Count      int        `json:"count"`
	Sides      int        `json:"sides"`
	Faces      []int      `json:"faces,omitempty"`
	Keep       int        `json:"keep,omitempty"`
	Lowest     bool       `json:"lowest,omitempty"`
	Compare    string     `json:"compare,omitempty"`
	Target     int        `json:"target,omitempty"`
	Factor     int        `json:"factor"`
	Fail       faceTest   `json:"fail,omitzero"`
	Reroll     faceTest   `json:"reroll,omitzero"`
	RerollsAll bool       `json:"rerollsAll,omitempty"`
	Explodes   bool       `json:"explodes,omitempty"`
	Rolls      []diceData `json:"rolls,omitempty"`
}

type faceTest struct {
	Compare string `json:"compare"`
	Target  int    `json:"target"`
}

func newDiceList(cache *distributionCache) diceList {
	return diceList{
		distributionCache: cache, distributionNumbers: map[*distributionData]int{},
		Dice: map[string]diceData{}, runs: map[*doc.Text]*textRun{},
		tableIndexes: map[*doc.Table]int{}, rollIndexes: map[*doc.Table][]int{},
	}
}

// collect adds the roll tables and the dice notation in chapter.
func (l *diceList) collect(chapter *doc.Chapter) {
	headers := l.collectRolls(chapter)
	for block := range chapter.AllBlocks() {
		switch n := block.(type) {
		case *doc.Heading, *doc.CodeBlock:
		case *doc.Table:
			// Dice in a caption, or in a header that has a roll button, are not clickable.
			for _, row := range slices.Concat(n.Head, n.Body) {
				for _, cell := range row.Cells {
					if !headers[cell] {
						l.collectReferences(cell.Inlines)
					}
				}
			}
		default:
			for _, run := range doc.TextRuns(block) {
				l.collectReferences(run)
			}
		}
	}
}

// add lists the dice e with their odds, and returns the notation that is their key.
func (l *diceList) add(e dice.Expr) string {
	notation := e.String()
	if _, listed := l.Dice[notation]; listed {
		return notation
	}
	data := newDiceData(e)
	if distribution := l.distributionCache.get(e.Plus(-e.Constant())); distribution != nil {
		if l.distributionNumbers[distribution] == 0 {
			l.Distributions = append(l.Distributions, distribution)
			l.distributionNumbers[distribution] = len(l.Distributions)
		}
		data.Distribution = l.distributionNumbers[distribution]
	}
	l.Dice[notation] = data
	return notation
}

func newDiceData(e dice.Expr) diceData {
	data := diceData{Terms: []termData{}, Constant: e.Constant()}
	for _, t := range e.Terms() {
		term := termData{
			Count: t.Count, Sides: t.Sides, Keep: t.Keep, Lowest: t.Lowest, Compare: t.Compare, Target: t.Target,
			Factor: t.Factor,
			Fail:   faceTest(t.Fail), Reroll: faceTest(t.Reroll), RerollsAll: t.RerollsAll, Explodes: t.Explodes,
		}
		if faces := t.Faces(); len(faces) != t.Sides || slices.ContainsFunc(faces, func(face int) bool {
			return face < 1 || face > t.Sides || faces[face-1] != face
		}) {
			term.Faces = faces
		}
		for _, roll := range t.Rolls() {
			term.Rolls = append(term.Rolls, newDiceData(roll))
		}
		data.Terms = append(data.Terms, term)
	}
	return data
}

func (b *pageWriter) writeDiceData() {
	if len(b.dice.Dice) > 0 {
		b.WriteRaw(`<script type="application/json" class="dice-list">`)
		b.Write(marshalJSON(b.dice))
		b.WriteRaw("</script>\n")
	}
}

package html

import (
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/verify/rolltable"
	"rulebook/internal/write/fragment"
)

// rollData and entryData are TableRoll and Entry in the theme's roll-table.js.
type rollData struct {
	Dice    string      `json:"dice"`
	Name    string      `json:"name,omitempty"`
	Entries []entryData `json:"entries"`
	// Independent is set if the table's other rolls select other cells, as in a generator with a die for each column.
	Independent bool `json:"apart,omitempty"`

	label    string
	modified bool
}

type entryData struct {
	Ranges [][2]int `json:"ranges"`
	// Cells are the cell that holds the ranges, and then the results.
	Cells []cellAddress `json:"cells"`
	// WholeRow is set when the row holds no other results.
	WholeRow bool `json:"wholeRow,omitempty"`
}

// cellAddress is a table's index on the page, a row index and a cell index.
type cellAddress [3]int

// collectRolls adds chapter's roll tables, and returns the header cells of their dice columns.
func (l *diceList) collectRolls(chapter *doc.Chapter) map[*doc.Cell]bool {
	rolls := rolltable.FindRollable(chapter)
	if len(rolls) == 0 {
		return nil
	}
	addresses := l.assignCellAddresses(chapter, rolls)
	headers, byTable := map[*doc.Cell]bool{}, map[*doc.Table][]rolltable.Roll{}
	for _, roll := range rolls {
		headers[roll.Header] = true
		byTable[roll.Table] = append(byTable[roll.Table], roll)
	}
	for _, roll := range rolls {
		if len(l.rollIndexes[roll.Table]) == 0 {
			l.addTable(byTable[roll.Table], addresses)
		}
	}
	return headers
}

// addTable lists the rolls of one table.
func (l *diceList) addTable(rolls []rolltable.Roll, addresses map[*doc.Cell]cellAddress) {
	independent, labels := areIndependent(rolls), formatRollLabels(rolls)
	for i, roll := range rolls {
		entryCountByRow := map[*doc.Row]int{}
		for _, entry := range roll.Entries {
			entryCountByRow[entry.Row]++
		}
		data := rollData{Dice: l.add(roll.Dice), Independent: independent, label: labels[i], modified: roll.Modified}
		if len(rolls) > 1 {
			data.Name = removeDice(labels[i])
		}
		for _, entry := range roll.Entries {
			data.Entries = append(data.Entries,
				newEntryData(entry, addresses, !independent && entryCountByRow[entry.Row] == 1))
		}
		l.rollIndexes[roll.Table] = append(l.rollIndexes[roll.Table], len(l.Rolls))
		l.Rolls = append(l.Rolls, data)
	}
}

// areIndependent reports whether there are several rolls, and no two select the same cell.
func areIndependent(rolls []rolltable.Roll) bool {
	selectedBy := map[*doc.Cell]int{}
	for i, roll := range rolls {
		for _, entry := range roll.Entries {
			for _, result := range entry.Results {
				if other, selected := selectedBy[result.Cell]; selected && other != i {
					return false
				}
				selectedBy[result.Cell] = i
			}
		}
	}
	return len(rolls) > 1
}

func newEntryData(entry rolltable.Entry, addresses map[*doc.Cell]cellAddress, wholeRow bool) entryData {
	data := entryData{Cells: []cellAddress{addresses[entry.Cell]}, WholeRow: wholeRow}
	for _, r := range entry.Ranges {
		data.Ranges = append(data.Ranges, [2]int{r.Low, r.High})
	}
	for _, result := range entry.Results {
		if url, ok := addresses[result.Cell]; ok {
			data.Cells = append(data.Cells, url)
		}
	}
	return data
}

// assignCellAddresses numbers the tables that contain entries of rolls, and returns the address of each of their cells.
func (l *diceList) assignCellAddresses(chapter *doc.Chapter, rolls []rolltable.Roll) map[*doc.Cell]cellAddress {
	isRollRow := map[*doc.Row]bool{}
	for _, roll := range rolls {
		for _, entry := range roll.Entries {
			isRollRow[entry.Row] = true
		}
	}
	addresses := map[*doc.Cell]cellAddress{}
	for block := range chapter.AllBlocks() {
		table, ok := block.(*doc.Table)
		if !ok {
			continue
		}
		rows := slices.Concat(table.Head, table.Body)
		if !slices.ContainsFunc(rows, func(row *doc.Row) bool { return isRollRow[row] }) {
			continue
		}
		number := len(l.tableIndexes)
		l.tableIndexes[table] = number
		for r, row := range rows {
			for c, cell := range row.Cells {
				addresses[cell] = cellAddress{number, r, c}
			}
		}
	}
	return addresses
}

// formatRollLabels returns a label for each of rolls. Equal headers are prefixed with the header of their first result.
func formatRollLabels(rolls []rolltable.Roll) []string {
	labels, labelCounts := make([]string, len(rolls)), map[string]int{}
	for i, roll := range rolls {
		labels[i] = formatRollLabel(roll)
		labelCounts[labels[i]]++
	}
	for i, roll := range rolls {
		if results := roll.Entries[0].Results; labelCounts[labels[i]] > 1 && len(results) > 0 {
			labels[i] = strings.TrimSpace(results[0].Label + " " + labels[i])
		}
	}
	return labels
}

// removeDice removes dice notation from label: "Ranged (d20)" becomes "Ranged".
func removeDice(label string) string {
	for _, m := range slices.Backward(rolltable.FindDice(label)) {
		label = label[:m.Start] + label[m.End:]
	}
	return strings.Trim(strings.Join(strings.Fields(strings.ReplaceAll(label, "()", "")), " "), " :,")
}

// formatRollLabel returns roll's header, with the dice appended if the header has none.
func formatRollLabel(roll rolltable.Roll) string {
	label := strings.TrimSpace(roll.Label)
	if verb := "roll "; strings.HasPrefix(strings.ToLower(label+" "), verb) {
		label = strings.TrimSpace((label + " ")[len(verb):])
	}
	if len(rolltable.FindDice(label)) == 0 && !strings.ContainsAny(label, "0123456789") {
		label = strings.TrimSpace(label + " " + roll.Name)
	}
	return label
}

func (l *diceList) formatTableAttr(table *doc.Table) string {
	if number, ok := l.tableIndexes[table]; ok {
		return fragment.FormatAttr("data-table", strconv.Itoa(number))
	}
	return ""
}

func (b *pageWriter) writeRollButtons(table *doc.Table) {
	numbers := b.dice.rollIndexes[table]
	if len(numbers) == 0 {
		return
	}
	b.WriteRaw(`<div class="roller scripted">`)
	modified := false
	for _, number := range numbers {
		roll := b.dice.Rolls[number]
		modified = modified || roll.modified
		b.WriteRaw(`<button type="button" class="button" data-roll="`, strconv.Itoa(number), `"><span`,
			b.messages.formatLangAttr(), ">",
			markup.Escape(b.Locale.Translate("roll")), "</span> ", markup.Escape(roll.label), "</button>")
	}
	if modified {
		b.WriteRaw("<label", b.messages.formatLangAttr(), ">", markup.Escape(b.Locale.Translate("modifier")),
			` <input type="number" value="0" dir="ltr" /></label>`)
	}
	b.WriteRaw(`<span class="roll-result"></span></div>`)
}

package doc

import "testing"

func TestAlignments(t *testing.T) {
	tests := []struct {
		chosen Align
		cells  []string
		want   Align
	}{
		{AlignAuto, []string{"12", "−5", "+3", "—", ""}, AlignRight},
		{AlignAuto, []string{"1,500 GP", "1/2 lb.", "30%", "£4"}, AlignRight},
		{AlignAuto, []string{"01–05", "6", "20+"}, AlignCenter},
		{AlignAuto, []string{"d6", "2d6 + 1"}, AlignCenter},
		{AlignAuto, []string{"12", "3 goblins"}, AlignLeft},
		{AlignAuto, []string{"Level 1", "Level 2"}, AlignLeft},
		{AlignAuto, []string{"", "—"}, AlignLeft},
		{AlignLeft, []string{"12"}, AlignLeft},
	}
	for _, test := range tests {
		table := &Table{Columns: []Align{test.chosen}}
		for _, text := range test.cells {
			table.Body = append(table.Body, &Row{Cells: []*Cell{{Inlines: []Inline{&Text{Value: text}}}}})
		}
		if actual := table.Alignments()[0]; actual != test.want {
			t.Errorf("%q: alignment %d, want %d", test.cells, actual, test.want)
		}
	}
}

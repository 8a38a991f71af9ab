package foundry

import "rulebook/internal/project/design"

// gmOnly is the ownership that denies players access to a pack. By default they may read it.
var gmOnly = map[string]string{"PLAYER": "NONE", "TRUSTED": "NONE", "ASSISTANT": "OWNER"}

// addGMPacks returns packs with the full book, including secrets. Their links target only these packs.
func (m *module) addGMPacks(book *design.Book) []pack {
	gm := newModule(book, "gm-", m.files)
	m.diagnostics.Add(gm.diagnostics...)
	packs := gm.listPacks()
	for i := range packs {
		packs[i].Label, packs[i].Ownership = book.Locale().Translate("foundry_gm", packs[i].Label), gmOnly
	}
	return packs
}

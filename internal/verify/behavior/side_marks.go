package behavior

import (
	"maps"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// An idIndex maps each id in a chapter to the first word in or after the element that has it.
type idIndex map[string]wordLocation

func buildIDIndex(chapter *doc.Chapter, locations []wordLocation) idIndex {
	index, locationByText := idIndex{}, make(map[*doc.Text]wordLocation, len(locations))
	for _, p := range locations {
		locationByText[p.text] = p
	}
	idsByNode := map[any][]string{}
	for id, node := range chapter.AnchorNodes {
		idsByNode[node] = append(idsByNode[node], id)
	}
	var pendingIDs []string
	for block := range chapter.AllBlocks() {
		pendingIDs = append(pendingIDs, idsByNode[block]...)
		if heading, isHeading := block.(*doc.Heading); isHeading {
			pendingIDs = append(pendingIDs, heading.ID)
		}
		for _, textRun := range doc.TextRuns(block) {
			// The id of a span with no other attribute is on its last Text, which may be only punctuation.
			var latest wordLocation
			for inline := range doc.Inlines(textRun) {
				pendingIDs = append(pendingIDs, idsByNode[inline]...)
				text, isText := inline.(*doc.Text)
				if p, hasWord := locationByText[text]; hasWord {
					latest = p
				} else if latest.text == nil || !isText || idsByNode[inline] == nil {
					continue
				}
				for _, id := range pendingIDs {
					index[id] = latest
				}
				pendingIDs = nil
			}
		}
	}
	delete(index, "")
	return index
}

// reportMissingID returns the error for a mark at pos whose id is not in the index.
func (index idIndex) reportMissingID(id string, pos diag.Pos) diag.Diagnostic {
	return diag.Errorf(pos, "no sentence of the chapter has the id %q; give it one with [its first words]{#%s}%s",
		id, id, diag.Suggest(id, slices.Sorted(maps.Keys(index))))
}

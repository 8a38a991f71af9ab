package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// Redact removes the secrets of chapter, and each row, item, box and footnote that contained nothing else. It reports
// whether any of the chapter is left.
func Redact(chapter *doc.Chapter) (hasContent bool) {
	if !IsInChapter(chapter) || IsSecret(chapter) {
		return !IsSecret(chapter)
	}
	originalNames := collectHeadingNames(chapter)
	r := redactor{isEmptied: map[*doc.Note]bool{}}
	for range 2 { // The second pass removes the references to notes that the first emptied later.
		for _, note := range chapter.Notes {
			r.isEmptied[note] = r.redactBlocks(&note.Blocks) || r.isEmptied[note]
		}
	}
	r.redactBlocks(&chapter.Blocks)
	RenumberNotes(chapter)
	regenerateNames(chapter, originalNames)
	for inline := range chapter.AllInlines() {
		if image, ok := inline.(*doc.Image); ok && image.PublicAsset != nil {
			image.Asset, image.PublicAsset = image.PublicAsset, nil
		}
	}
	return len(chapter.Blocks) > 0
}

// redactor removes secrets. Each of its methods reports whether that has emptied its argument.
type redactor struct{ isEmptied map[*doc.Note]bool }

func (r redactor) redactBlocks(slot *[]doc.Block) (isEmptied bool) {
	blocks := *slot
	*slot = nil
	for i := 0; i < len(blocks); i++ {
		if !IsSecret(blocks[i]) && !r.redactBlock(blocks[i]) {
			*slot = append(*slot, blocks[i])
		} else if doc.IsHeading(blocks[i]) {
			i = FindSectionEnd(blocks, i) - 1
		}
	}
	return len(*slot) == 0 && len(blocks) > 0
}

func (r redactor) redactBlock(block doc.Block) (isEmptied bool) {
	switch b := block.(type) {
	case *doc.Plot:
		return r.redactBlock(b.Table)
	case *doc.Table:
		r.redactInlines(&b.Caption)
		r.redactRows(b.Head)
		hadRows := len(b.Body) > 0
		b.Body = r.redactRows(b.Body)
		return hadRows && len(b.Body) == 0
	case *doc.List:
		for i, item := range slices.Backward(b.Items) {
			if !r.redactBlocks(&item.Blocks) {
				continue
			}
			if b.Items = slices.Delete(b.Items, i, i+1); i < len(b.Numbers) {
				b.Numbers = slices.Delete(b.Numbers, i, i+1)
			}
		}
		return len(b.Items) == 0
	case *doc.Definitions:
		b.Items = slices.DeleteFunc(b.Items, func(item *doc.Definition) bool {
			for i := range item.Terms {
				r.redactInlines(&item.Terms[i])
			}
			item.Terms = slices.DeleteFunc(item.Terms, func(term []doc.Inline) bool { return len(term) == 0 })
			return r.redactBlocks(&item.Blocks) || len(item.Terms) == 0
		})
		return len(b.Items) == 0
	case *doc.ImageBlock:
		r.redactInlines(&b.Caption)
		r.redactInlines(&b.Image.Alt)
		b.Image.Title = doc.Plain(b.Caption)
		return false
	}
	for _, slot := range doc.TextRunSlots(block) {
		isEmptied = r.redactInlines(slot)
	}
	for _, slot := range doc.BlockSlots(block) {
		isEmptied = r.redactBlocks(slot)
	}
	return isEmptied
}

// redactRows returns rows without those that contained only secrets. It keeps them all if any cell spans rows.
func (r redactor) redactRows(rows []*doc.Row) (kept []*doc.Row) {
	hasRowSpans := slices.ContainsFunc(rows, func(row *doc.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell *doc.Cell) bool { return cell.ExtraRows > 0 })
	})
	for _, row := range rows {
		hadSecret, hasContent := false, false
		for _, cell := range row.Cells {
			hadSecret = r.redactInlines(&cell.Inlines) || hadSecret
			hasContent = hasContent || len(cell.Inlines) > 0
		}
		if hasRowSpans || hasContent || !hadSecret {
			kept = append(kept, row)
		}
	}
	return kept
}

func (r redactor) redactInlines(slot *[]doc.Inline) (isEmptied bool) {
	var kept []doc.Inline
	for i, inline := range *slot {
		if !r.redactInline(inline) {
			kept = append(kept, inline)
		} else if i+1 == len(*slot) || startsWithSeparator((*slot)[i+1]) {
			for len(kept) > 0 && trimSpaces(kept[len(kept)-1], strings.TrimRight) {
				kept = kept[:len(kept)-1]
			}
		}
	}
	if len(kept) == len(*slot) {
		return false
	}
	for len(kept) > 0 && trimSpaces(kept[0], strings.TrimLeft) {
		kept = kept[1:]
	}
	*slot = kept
	return len(kept) == 0
}

func (r redactor) redactInline(inline doc.Inline) (isEmptied bool) {
	if ref, ok := inline.(*doc.NoteRef); ok {
		return r.isEmptied[ref.Note]
	}
	slot := doc.InlineSlot(inline)
	if slot == nil || IsSecret(inline) {
		return IsSecret(inline)
	}
	isEmptied = r.redactInlines(slot)
	switch n := inline.(type) {
	case *doc.Image:
		return false
	case *doc.Term:
		text := doc.Plain(n.Inlines)
		if n.TitleText == nil && text != "" && !strings.Contains(strings.ToLower(text), strings.ToLower(n.Entry)) {
			n.Entry, n.SortKey = strings.TrimSpace(text), ""
		}
	}
	return isEmptied
}

// startsWithSeparator reports whether inline starts with a space, a line break or closing punctuation.
func startsWithSeparator(inline doc.Inline) bool {
	text, isText := inline.(*doc.Text)
	_, isBreak := inline.(*doc.LineBreak)
	return isBreak || isText && strings.IndexAny(text.Value, " .,;:!?)") == 0
}

// trimSpaces removes the spaces from one side of inline with trim, and reports whether it is blank.
func trimSpaces(inline doc.Inline, trim func(s, cutset string) string) (isBlank bool) {
	if text, ok := inline.(*doc.Text); ok {
		text.Value = trim(text.Value, " ")
		return text.Value == ""
	}
	_, isBlank = inline.(*doc.LineBreak)
	return isBlank
}

// RenumberNotes sets chapter.Notes to the notes that its text refers to, numbered in order of first reference.
func RenumberNotes(chapter *doc.Chapter) {
	chapter.Notes = nil
	isListed := map[*doc.Note]bool{}
	for queue := [][]doc.Block{chapter.Blocks}; len(queue) > 0; queue = queue[1:] {
		for inline := range (&doc.Chapter{Blocks: queue[0]}).AllInlines() {
			if ref, ok := inline.(*doc.NoteRef); ok && !isListed[ref.Note] {
				chapter.Notes, queue = append(chapter.Notes, ref.Note), append(queue, ref.Note.Blocks)
				isListed[ref.Note], ref.Note.Number = true, len(chapter.Notes)
			}
		}
	}
}

// headingName is the text of a heading, and the anchor generated from it.
type headingName struct{ text, anchor string }

func collectHeadingNames(chapter *doc.Chapter) map[*doc.Heading]headingName {
	names := map[*doc.Heading]headingName{}
	for block := range chapter.AllBlocks() {
		if heading, ok := block.(*doc.Heading); ok {
			names[heading] = headingName{doc.Plain(heading.Inlines), heading.Anchor()}
		}
	}
	return names
}

// regenerateNames replaces the ids and the chapter title that were generated from redacted text.
func regenerateNames(chapter *doc.Chapter, originalNames map[*doc.Heading]headingName) {
	names, ids := collectHeadingNames(chapter), doc.UniqueNames{}
	for heading, original := range originalNames {
		if names[heading] == original {
			ids.Reserve(heading.ID)
		} else if chapter.TitleText == nil && strings.TrimSpace(original.text) == chapter.Title {
			chapter.Title = ""
		}
	}
	for block := range chapter.AllBlocks() {
		if heading, ok := block.(*doc.Heading); ok {
			chapter.Title = cmp.Or(chapter.Title, names[heading].text)
			if original := originalNames[heading]; names[heading] != original &&
				strings.HasPrefix(heading.ID, original.anchor) {
				heading.ID = ids.Reserve(cmp.Or(heading.Anchor(), "section"))
			}
		}
	}
	maps.DeleteFunc(chapter.Aliases, func(_ string, heading *doc.Heading) bool {
		_, isKept := names[heading]
		return heading != nil && !isKept
	})
}

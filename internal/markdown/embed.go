package markdown

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
)

// convertEmbed returns the note, section or block that embed names. If there is none, it returns a link.
func convertEmbed(s *state, embed *syntax.Embed) (blocks []doc.Block) {
	if s.directory.IsHidden(embed.Path) {
		s.Warnf(embed.Pos(), "%s is not published, so it is left out", embed.Path)
		return nil
	}
	isFound := true
	diagnostics, ok := s.directory.Include(embed.Path, s.Pos(embed.Pos()), func(file *source.File) {
		dialect := s.dialect
		dialect.IsVault = true
		note := s.load(source.NewVerbatim(file), embed.Path, dialect)
		note.isEmbedded = true
		note.convertFile()
		blocks, isFound = selectEmbedded(note, embed.Fragment)
		s.footnotes.isUsed = s.footnotes.isUsed || note.footnotes.isUsed
		s.chapter.Suppressions = append(s.chapter.Suppressions, note.chapter.Suppressions...)
		s.Diagnostics.Add(slices.DeleteFunc(note.Diagnostics, func(d diag.Diagnostic) bool {
			return embed.Fragment != "" && d.Severity != diag.Error // A warning may be about another part.
		})...)
	})
	s.Diagnostics.Add(diagnostics...)
	if !ok || !isFound {
		return newParagraph(s.inlines.convertChildren(embed))
	}
	for block := range doc.Blocks(blocks) {
		if heading, ok := block.(*doc.Heading); ok {
			s.anchors.addHeading(heading, embed.Pos()).isEmbedded = true
		}
		s.anchors.addID(doc.GetAttrs(block).ID, embed.Pos())
	}
	return blocks
}

// selectEmbedded returns the part of note that fragment names: all of it, a ^block, or a heading's section. A part
// that lies in a secret stays secret.
func selectEmbedded(note *state, fragment string) (blocks []doc.Block, isFound bool) {
	target := note.blocksByID[strings.ToLower(fragment)]
	anchor := doc.NormalizeAnchor(source.Unmask(fragment))
	for _, heading := range note.anchors.sortHeadings() {
		if target.block == nil && !heading.isEmbedded && anchor != "" &&
			doc.NormalizeAnchor(heading.Anchor()) == anchor {
			target = positionedBlock{block: heading.Heading, start: heading.offset}
		}
	}
	if fragment == "" {
		blocks = note.chapter.Blocks
	} else if blocks = extractBlocks(note.chapter.Blocks, target.block); blocks == nil {
		return nil, false
	}
	if secret.IsSecret(note.chapter) || fragment != "" && note.secrets.contains(target.start) {
		blocks = wrapInSecret(blocks)
	}
	return blocks, true
}

// extractBlocks finds target among blocks and their descendants. It returns the section of a heading, the list item
// or the callout that directly contains another block, or else the block alone.
func extractBlocks(blocks []doc.Block, target doc.Block) []doc.Block {
	for i, block := range blocks {
		if block == target && doc.IsHeading(block) {
			return blocks[i:secret.FindSectionEnd(blocks, i)]
		} else if block == target {
			return blocks[i : i+1]
		}
		for slotIndex, slot := range doc.BlockSlots(block) {
			found := extractBlocks(*slot, target)
			if found == nil {
				continue
			} else if doc.IsHeading(target) || !slices.Contains(*slot, target) {
				return found
			}
			if list, ok := block.(*doc.List); ok {
				item := *list
				item.Items, item.Start, item.Numbers = list.Items[slotIndex:slotIndex+1], list.Number(slotIndex), nil
				return []doc.Block{&item}
			} else if _, isQuote := block.(*doc.Quote); isQuote || doc.GetAttrs(block).IsBox() {
				return blocks[i : i+1]
			}
			return found
		}
	}
	return nil
}

// Package secret handles what only the GM may read. It labels that in the full edition, and removes it from the
// players' edition.
package secret

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// IsSecret reports whether node, a chapter, a block or an inline, has the class secret.
func IsSecret(node any) bool {
	attributed, ok := node.(doc.Attributed)
	return ok && slices.Contains(attributed.Attributes().Classes, doc.ClassSecret)
}

// IsInChapter reports whether chapter is a secret or contains one.
func IsInChapter(chapter *doc.Chapter) bool {
	for block := range chapter.AllBlocks() {
		if IsSecret(block) {
			return true
		}
	}
	for inline := range chapter.AllInlines() {
		if image, ok := inline.(*doc.Image); IsSecret(inline) || ok && image.PublicAsset != nil {
			return true
		}
	}
	return IsSecret(chapter)
}

// StartsSection reports whether block is a heading that is secret or has only secret text. Its section is secret too.
func StartsSection(block doc.Block) bool {
	heading, ok := block.(*doc.Heading)
	return ok && (IsSecret(heading) || len(heading.Inlines) > 0 && !slices.ContainsFunc(heading.Inlines, isPublic))
}

func isPublic(inline doc.Inline) bool {
	if text, ok := inline.(*doc.Text); ok {
		return strings.TrimSpace(text.Value) != ""
	}
	children := doc.ChildInlines(inline)
	return !IsSecret(inline) && (len(children) == 0 || slices.ContainsFunc(children, isPublic))
}

// FindSectionEnd returns the index after the last block in the section of the heading blocks[index].
func FindSectionEnd(blocks []doc.Block, index int) int {
	level := blocks[index].(*doc.Heading).Level
	for index++; index < len(blocks); index++ {
		if next, ok := blocks[index].(*doc.Heading); ok && next.Level <= level {
			break
		}
	}
	return index
}

// ExtendSections wraps in a secret Div the blocks that follow a container in which a secret section is still open, up
// to the next heading of that section's level or above.
func ExtendSections(chapter *doc.Chapter) {
	chapter.Blocks, _ = extendSections(chapter.Blocks, 0)
	for _, note := range chapter.Notes {
		note.Blocks, _ = extendSections(note.Blocks, 0)
	}
}

// extendSections takes the level of the secret section that is open before blocks, or 0, and returns that after them.
func extendSections(blocks []doc.Block, openLevel int) (extended []doc.Block, _ int) {
	var wrapper *doc.Div
	needsWrapper := openLevel > 0
	for _, block := range blocks {
		for first := range doc.SectionBlocks([]doc.Block{block}) {
			if heading, ok := first.(*doc.Heading); ok && heading.Level <= openLevel {
				openLevel, needsWrapper, wrapper = 0, false, nil
			}
			break
		}
		if needsWrapper && wrapper == nil {
			wrapper = &doc.Div{Attrs: doc.NewClassAttrs(doc.ClassSecret)}
			extended = append(extended, wrapper)
		}
		if needsWrapper {
			wrapper.Blocks = append(wrapper.Blocks, block)
		} else {
			extended = append(extended, block)
		}
		if openLevel == 0 && StartsSection(block) {
			openLevel = block.(*doc.Heading).Level
		}
		innerLevel := 0
		for _, slot := range doc.BlockSlots(block) {
			*slot, innerLevel = extendSections(*slot, innerLevel)
		}
		if innerLevel > 0 && !IsSecret(block) && (openLevel == 0 || innerLevel < openLevel) {
			openLevel, needsWrapper = innerLevel, true
		}
	}
	return extended, openLevel
}

// PropagateToParts makes the chapters of each secret part in document secret too.
func PropagateToParts(document *doc.Document) {
	chapterRoles, headingRoles := document.OutlineRoles()
	isPartSecret := false
	for _, chapter := range document.Chapters {
		role := chapterRoles[chapter]
		if heading := chapter.FirstHeading(); heading != nil {
			role = headingRoles[heading]
		}
		if role.Part {
			isPartSecret = IsSecret(chapter)
		} else if isPartSecret && role.InPart {
			chapter.AddClass(doc.ClassSecret)
		}
		for block := range doc.SectionBlocks(chapter.Blocks) {
			switch heading, ok := block.(*doc.Heading); {
			case ok && headingRoles[heading].Part:
				isPartSecret = IsSecret(chapter) || IsSecret(heading)
			case ok && heading.Level == 1 && isPartSecret && headingRoles[heading].InPart && !IsSecret(chapter):
				heading.AddClass(doc.ClassSecret)
			}
		}
	}
}

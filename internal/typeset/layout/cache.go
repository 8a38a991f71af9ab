package layout

import (
	"fmt"

	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/hyphen"
	"rulebook/internal/typeset/layout/tree"
)

// sequenceKey is the cache key of a sequenceResult.
type sequenceKey struct {
	environment, content memo.Hash
	fonts                *font.Set
	patterns             *hyphen.Patterns
	// startsOnLeft is false for a sequence without a spread, whose result is valid on either side.
	startsOnLeft bool
}

// hashEnvironment hashes the inputs that all of the document's sequences share.
func hashEnvironment(d *documentLayout) memo.Hash {
	return memo.NewHasher().AddHash(d.book.Design.Hash).AddBool(d.saveInk, d.isForPrinter, d.FindPageLabel == nil).
		AddString(d.document.Name, d.document.Title, string(d.document.Layout), d.book.Title, d.book.Lang).Sum()
}

// getCachedResult returns the cached result for s, or else that of compute.
func (d *documentLayout) getCachedResult(s *sequence, compute func() *sequenceResult) *sequenceResult {
	if d.Cache == nil || s.buildBoxes != nil {
		return compute()
	}
	key := sequenceKey{environment: hashEnvironment(d), fonts: d.Fonts, patterns: d.Patterns}
	key.content, key.startsOnLeft = hashSequence(d, s)
	result, ok := d.Cache.Get[*sequenceResult](key)
	if !ok {
		// The cascade warns when it first styles an element, which it would not do for a cached sequence.
		if result = compute(); len(d.styles.cascade.Diagnostics()) == 0 {
			d.Cache.Put(key, result)
		}
	}
	return result
}

// hashSequence hashes the content of s and what it takes from other chapters. startsOnLeft is the side of its first
// page if it has a spread.
func hashSequence(d *documentLayout, s *sequence) (hash memo.Hash, startsOnLeft bool) {
	h := memo.NewHasher().AddFloat(d.print.FontSize).AddBool(d.screen.keepsSections, d.screen.isEven).
		AddString(s.pageName).AddInt(s.columnCount, len(s.items)).AddBool(s.startsChapter, s.opener != nil,
		s.art != nil)
	addDestination := func(destination *frame.Destination) { h.AddString(d.anchors.names[destination]) }
	addChapter := func(chapter *doc.Chapter) {
		if chapter != nil {
			h.AddHash(chapter.Hash).AddString(chapter.Title).AddString(chapter.Classes...)
			addDestination(d.anchors.chapters[chapter])
		}
	}
	addChapter(s.chapter)
	for _, destination := range s.destinations {
		addDestination(destination)
	}
	for _, item := range s.items {
		if h.AddInt(item.index).AddBool(item.block == nil, item.isEnd); item.block == nil {
			addChapter(item.chapter)
		}
	}
	var addBlocks func(blocks []doc.Block)
	visitedNotes := map[*doc.Note]bool{}
	addBlocks = func(blocks []doc.Block) {
		for node := range tree.WalkNodes(doc.Blocks(blocks)) {
			switch n := node.(type) {
			case *doc.Text:
				continue
			case *doc.Heading:
				h.AddString(d.outline.chapterNumbers[n], d.outline.partNumbers[n])
			case *doc.Image:
				startsOnLeft = startsOnLeft || n.Has(doc.ClassSpread) && s.firstPage%2 == 1
			case *doc.Field:
				// Frames point to it, and through it to the fields that it is computed from, so its identity is part of
				// the key. Those pointers also keep its address from being reused while the result is cached.
				h.AddString(fmt.Sprintf("%p", n))
			case *doc.NoteRef:
				if !visitedNotes[n.Note] {
					visitedNotes[n.Note] = true
					addBlocks(n.Note.Blocks)
				}
			case *doc.Link:
				if n.Target != nil {
					target, _ := d.resolveLink(n)
					h.AddString(target.URL, target.ExternalLabel, d.anchors.names[target.To]).AddInt(target.LabelLength)
				}
			}
			if block, ok := node.(doc.Block); ok && d.styles.counters != nil {
				h.AddString(fmt.Sprint(d.styles.counters.Get(block)))
			}
			addDestination(d.anchors.nodes[node])
		}
	}
	addBlocks(s.collectBlocks())
	return h.Sum(), startsOnLeft
}

func hashStrings(values ...string) memo.Hash { return memo.NewHasher().AddString(values...).Sum() }

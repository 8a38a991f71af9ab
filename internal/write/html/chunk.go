package html

import (
	"strconv"

	"rulebook/internal/doc"
)

// Lengths in lines, as estimateLines counts them.
const (
	// minChunkedLines is the length from which a chapter is split into chunks.
	minChunkedLines = 600
	chunkLines      = 120
)

// writeChunks writes a chapter's blocks. In a long chapter, all but the first chunk are wrapped in div.stretch, which a
// phone lays out lazily. All the text remains in the DOM, for links and find-in-page.
func (b *pageWriter) writeChunks(blocks []doc.Block) {
	lineCounts, total := make([]int, len(blocks)), 0
	for i := range blocks {
		lineCounts[i] = estimateLines(blocks[i : i+1])
		total += lineCounts[i]
	}
	if total < minChunkedLines {
		b.WriteBlocks(blocks)
		return
	}
	for start, end := 0, 0; start < len(blocks); start = end {
		length := 0
		for ; end < len(blocks) && !endsChunk(blocks, end, length); end++ {
			length += lineCounts[end]
		}
		if start == 0 {
			b.WriteBlocks(blocks[:end])
			continue
		}
		b.WriteRaw(`<div class="stretch" style="--lines: `, strconv.Itoa(length), `">`, "\n")
		b.WriteBlocks(blocks[start:end])
		b.WriteRaw("</div>\n")
	}
}

// endsChunk reports whether a chunk of length lines ends before blocks[next]. It prefers to end before a heading, and
// never ends after one.
func endsChunk(blocks []doc.Block, next, length int) bool {
	return length >= chunkLines && !doc.IsHeading(blocks[next-1]) &&
		(doc.IsHeading(blocks[next]) || length >= 3*chunkLines)
}

// estimateLines estimates the number of lines that blocks occupy on a phone.
func estimateLines(blocks []doc.Block) (lines int) {
	const lineLength = 42
	for block := range doc.Blocks(blocks) {
		length := 0
		for _, run := range doc.TextRuns(block) {
			for inline := range doc.Inlines(run) {
				if text, ok := inline.(*doc.Text); ok {
					length += len(text.Value)
				}
			}
		}
		if lines += 1 + length/lineLength; doc.IsHeading(block) {
			lines++
		} else if table, ok := block.(*doc.Table); ok {
			lines += 2 + len(table.Body)
		}
	}
	return lines
}

package serve

import (
	"crypto/rand"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// editTracker finds the position of the author's last edit.
type editTracker struct {
	// texts holds the chapters and templates of the previous snapshot, by real path.
	texts map[string]string
	// lastEdit is the first changed character, in a file named by its real path. lastEditID is unique to it.
	lastEdit   diag.Pos
	lastEditID string
}

// update compares the chapters and templates in snapshot with those of the previous call.
func (t *editTracker) update(snapshot *source.Snapshot) {
	texts := map[string]string{}
	for _, path := range snapshot.ListAccessed(0) {
		if !slices.Contains([]string{".md", ".markdown", ".tmpl"}, strings.ToLower(filepath.Ext(path))) {
			continue
		}
		data, _ := snapshot.ReadFile(path) // The build has reported an unreadable file.
		texts[path] = string(data)
		previous, existed := t.texts[path]
		if t.texts == nil || previous == texts[path] {
			continue
		}
		isRenamed := !existed && slices.Contains(slices.Collect(maps.Values(t.texts)), texts[path])
		if pos, ok := findFirstChange(path, previous, texts[path]); ok && !isRenamed {
			t.lastEdit, t.lastEditID = pos, rand.Text()
		}
	}
	t.texts = texts
}

// findFirstChange ignores white space, so that a formatter's second save does not count as an edit.
func findFirstChange(path, previousData, currentData string) (pos diag.Pos, found bool) {
	previousFile, _ := source.Decode(path, []byte(previousData))
	currentFile, _ := source.Decode(path, []byte(currentData))
	if previousFile == nil || currentFile == nil {
		return pos, false
	}
	const whitespace = " \t\n"
	previous, current := previousFile.Text, currentFile.Text
	for {
		previous, current = strings.TrimLeft(previous, whitespace), strings.TrimLeft(current, whitespace)
		if previous == "" || current == "" || previous[0] != current[0] {
			return currentFile.Pos(len(currentFile.Text) - len(current)), previous != current
		}
		previous, current = previous[1:], current[1:]
	}
}

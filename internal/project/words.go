package project

import (
	"maps"
	"slices"

	"rulebook/internal/locale"
)

// readWords reads the [words] table, which overrides the message catalog.
func (r *configReader) readWords(top *configTable) {
	words := top.readTable("words")
	if words == nil {
		if _, present := top.values["words"]; present {
			top.errorf("words", `words must be a section: [words], then keys such as contents = "Chapters"`)
		}
		return
	}
	r.book.Meta.Messages = locale.Catalog{}
	for _, key := range slices.Sorted(maps.Keys(words.values)) {
		phrase, err := locale.ParseOverride(key, words.values[key])
		if err != nil {
			words.errorf(key, "%v", err)
		}
		r.book.Meta.Messages[key] = phrase
	}
}

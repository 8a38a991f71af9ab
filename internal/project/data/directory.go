package data

import (
	"cmp"
	"maps"

	"rulebook/internal/source"
)

func newDirectory() *record {
	return &record{keyIndex: newKeyIndex(), unsupportedFiles: map[string]string{}}
}

func (r *record) isDirectory() bool { return r != nil && r.unsupportedFiles != nil }

// mergeDirectories merges override into base, replacing the files that both have.
func mergeDirectories(base, override *record) *record {
	if base == nil || override == nil {
		return cmp.Or(override, base)
	}
	baseKeys := map[string]string{}
	for _, key := range base.keys {
		baseKeys[source.FoldName(key)] = key
	}
	for i, key := range override.keys {
		key, value := cmp.Or(baseKeys[source.FoldName(key)], key), override.values[i]
		baseChild, _ := base.get(key).(*record)
		if overrideChild, _ := value.(*record); baseChild.isDirectory() && overrideChild.isDirectory() {
			value = mergeDirectories(baseChild, overrideChild)
		}
		base.set(key, value)
	}
	maps.Copy(base.unsupportedFiles, override.unsupportedFiles)
	return base
}

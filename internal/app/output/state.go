package output

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"rulebook/internal/project"
	"rulebook/internal/write"
)

// The state files, in a hidden subdirectory of a book's output directory.
const (
	stateDir     = project.StateDir
	manifestFile = project.ManifestFile
	recordsFile  = stateDir + "/documents.json"
	lockFile     = stateDir + "/lock"
)

// Record describes the sources of a format's files.
type Record struct {
	// Players is set when the files hold no secret.
	Players bool `json:"players,omitempty"`
	// Documents holds a fingerprint of each document, by name. It is nil if the record is missing.
	Documents map[string]string `json:"documents"`
}

// ReadRecords returns the record of each format that has files in directory, a book's output directory. isKnown is
// false if the manifest is corrupt.
func ReadRecords(directory string) (records map[string]Record, isKnown bool) {
	s, records := readState(os.DirFS(directory)), map[string]Record{}
	fileExists := func(path string) bool {
		_, err := fs.Stat(os.DirFS(directory), path)
		return err == nil
	}
	for format, paths := range s.manifest {
		if slices.ContainsFunc(paths, fileExists) {
			records[format] = s.records[format]
		}
	}
	return records, !s.isCorrupt
}

type state struct {
	// manifest lists the files that each format last wrote.
	manifest map[string][]string
	records  map[string]Record
	// isCorrupt is set if the manifest exists but does not parse.
	isCorrupt bool
}

func readState(dir fs.FS) (s state) {
	if data, err := fs.ReadFile(dir, manifestFile); err == nil && json.Unmarshal(data, &s.manifest) != nil {
		s.manifest, s.isCorrupt = nil, true
	}
	if data, err := fs.ReadFile(dir, recordsFile); err == nil && json.Unmarshal(data, &s.records) != nil {
		s.records = nil
	}
	return s
}

func (s state) encodeFiles() []write.File {
	// Maps of strings always encode.
	manifest, _ := json.MarshalIndent(s.manifest, "", "\t")
	records, _ := json.MarshalIndent(s.records, "", "\t")
	return []write.File{{Path: manifestFile, Data: manifest}, {Path: recordsFile, Data: records}}
}

func (s state) collectPaths() pathSet {
	set := pathSet{}
	for _, paths := range s.manifest {
		for _, path := range paths {
			set[strings.ToLower(path)] = append(set[strings.ToLower(path)], path)
		}
	}
	return set
}

func (s state) clone() state {
	clone := state{manifest: map[string][]string{}, records: map[string]Record{}}
	maps.Copy(clone.manifest, s.manifest)
	maps.Copy(clone.records, s.records)
	return clone
}

// computeNext returns the state while formats are being saved, and the state afterward.
func (s state) computeNext(formats map[string]Format) (during, after state) {
	during, after = s.clone(), s.clone()
	for name, format := range formats {
		var paths []string
		for _, file := range format.Files {
			paths = append(paths, file.Path)
		}
		during.manifest[name] = slices.Concat(s.manifest[name], paths)
		delete(during.records, name)
		if format.KeepsEarlierFiles {
			paths = append(paths, s.manifest[name]...)
		}
		slices.Sort(paths)
		after.manifest[name], after.records[name] = slices.Compact(paths), format.Record
		if len(paths) == 0 {
			delete(after.manifest, name)
			delete(after.records, name)
		}
	}
	return during, after
}

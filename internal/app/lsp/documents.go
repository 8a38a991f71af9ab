package lsp

import (
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"rulebook/internal/app/lsp/analysis"
	"rulebook/internal/app/workspace"
)

// documentStore holds the text of the files that are open in the editor.
type documentStore struct {
	mu      sync.Mutex
	current documentSet
}

// documentSet is an immutable state of a documentStore. Its maps are keyed by real path.
type documentSet struct {
	version analysis.Version
	texts   map[string]string
	// uris holds the editor's name for each file, which may lead through a symlink.
	uris map[string]uri.URI
}

func newDocumentStore() *documentStore {
	return &documentStore{current: documentSet{texts: map[string]string{}, uris: map[string]uri.URI{}}}
}

func convertToPath(documentURI uri.URI) (path string, isFile bool) {
	if !documentURI.IsFile() {
		return "", false
	}
	return workspace.RealPath(documentURI.FsPath()), true
}

func (s *documentStore) getCurrent() documentSet {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *documentStore) setText(documentURI uri.URI, text string) (path string, isFile bool) {
	return s.update(documentURI, func(path string) { s.current.texts[path], s.current.uris[path] = text, documentURI })
}

func (s *documentStore) remove(documentURI uri.URI) {
	s.update(documentURI, func(path string) {
		delete(s.current.texts, path)
		delete(s.current.uris, path)
	})
}

// update applies modify to a copy of the current set, under a new version.
func (s *documentStore) update(documentURI uri.URI, modify func(path string)) (path string, isFile bool) {
	if path, isFile = convertToPath(documentURI); !isFile {
		return "", false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.texts, s.current.uris = maps.Clone(s.current.texts), maps.Clone(s.current.uris)
	switch modify(path); strings.ToLower(filepath.Ext(path)) {
	case ".go": // Go rules are compiled from the saved files.
	case ".md", ".markdown":
		s.current.version.Chapters++
	default:
		s.current.version.Others++
	}
	return path, true
}

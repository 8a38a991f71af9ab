package source

import (
	"crypto/sha256"
	"os"
	"slices"
	"sync"

	"rulebook/internal/memo"
)

// Snapshot is one build's view of the project's files, by real path. It reads each file from disk at most once, and
// logs every access, for cache keys and for file watching. It is safe for concurrent use. A nil Snapshot reads the
// disk each time.
type Snapshot struct {
	mu       sync.Mutex
	contents map[string][]byte
	accesses []string
}

// NewSnapshot returns a Snapshot in which overlays, an editor's unsaved text by real path, replace the files on disk.
func NewSnapshot(overlays map[string]string) *Snapshot {
	s := &Snapshot{contents: map[string][]byte{}}
	for path, text := range overlays {
		s.contents[path] = []byte(text)
	}
	return s
}

func (s *Snapshot) logAccess(path string) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.accesses = append(s.accesses, path)
	}
}

// ReadFile returns the content of path, which the caller must not modify.
func (s *Snapshot) ReadFile(path string) ([]byte, error) {
	if s == nil {
		return os.ReadFile(path)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if content, ok := s.contents[path]; ok {
		return content, nil
	}
	content, err := os.ReadFile(path)
	if err == nil {
		s.contents[path] = content
	}
	return content, err
}

// AccessCount returns the length of the access log, for a later call of ListAccessed.
func (s *Snapshot) AccessCount() int {
	if s == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.accesses)
}

// ListAccessed returns the sorted, distinct paths in the access log from index start on.
func (s *Snapshot) ListAccessed(start int) []string {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(s.accesses[start:])))
}

// HashFiles returns the hash of paths and of their contents.
func (s *Snapshot) HashFiles(paths []string) memo.Hash {
	hasher := memo.NewHasher()
	for _, path := range paths {
		content, err := s.ReadFile(path)
		hasher.AddString(path).AddBool(err == nil).AddHash(sha256.Sum256(content))
	}
	return hasher.Sum()
}

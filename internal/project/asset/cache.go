package asset

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"rulebook/internal/doc"
	"rulebook/internal/source/cachedir"
)

const (
	// cacheVersion must be incremented by any change to the bytes that this package produces.
	cacheVersion = 3
	// minCachedPixels is the image size below which recomputing is as fast as reading the cache.
	minCachedPixels = 250_000
	// trimCache removes entries beyond maxCacheBytes, and those unused for maxCacheAge.
	maxCacheBytes, maxCacheAge = 2 << 30, 30 * 24 * time.Hour
	// maxConcurrentPixels limits the total size of the images being decoded, and so their memory.
	maxConcurrentPixels = 50_000_000
)

var decodeSemaphore = semaphore.NewWeighted(maxConcurrentPixels)

// deriveFiles returns the files that build computes from the content of a. They are cached on disk under a.Digest and
// key, which must include every other input of build.
func deriveFiles(a *doc.Asset, key string, build func(data []byte) ([][]byte, error)) ([][]byte, error) {
	pixelCount, entryPath := int64(a.Width)*int64(a.Height), ""
	hasDigest := a.Digest != [sha256.Size]byte{} // A generated image has none.
	if directory := cachedir.Get("pictures"); directory != "" && pixelCount >= minCachedPixels && hasDigest {
		hash := sha256.Sum256(fmt.Append(nil, getCodecVersions(), a.Digest, key))
		entryPath = filepath.Join(directory, fmt.Sprintf("%x", hash))
		if files := readEntry(entryPath); files != nil {
			return files, nil
		}
	}
	weight := min(pixelCount, maxConcurrentPixels)
	_ = decodeSemaphore.Acquire(context.Background(), weight) // The context is never canceled.
	defer decodeSemaphore.Release(weight)
	data, err := readSource(a)
	if err != nil {
		return nil, err
	}
	files, err := build(data)
	if err != nil {
		return nil, newCorruptError(a.Name, strings.TrimPrefix(a.MediaType, "image/"), err)
	}
	if entryPath != "" {
		writeEntry(entryPath, files)
	}
	return files, nil
}

// getCodecVersions identifies the code that computes the entries, so that another version's entries are not used.
var getCodecVersions = sync.OnceValue(func() string {
	versions := fmt.Sprintln(cacheVersion, runtime.Version(), runtime.GOARCH)
	if info, ok := debug.ReadBuildInfo(); ok {
		codecs := []string{"github.com/klauspost/compress", "github.com/kovidgoyal/imaging", "golang.org/x/image"}
		for _, module := range info.Deps {
			if slices.Contains(codecs, module.Path) {
				versions += module.Version
			}
		}
	}
	return versions
})

// computeChecksum covers the name and the body of an entry. An entry is this checksum, followed by each file with a
// length prefix.
func computeChecksum(entryPath string, body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(filepath.Base(entryPath))), crc32.IEEETable, body)
}

// readEntry returns nil if the entry is missing or corrupt.
func readEntry(entryPath string) (files [][]byte) {
	data, err := os.ReadFile(entryPath)
	if err != nil || len(data) < 4 || binary.BigEndian.Uint32(data) != computeChecksum(entryPath, data[4:]) {
		return nil
	}
	for data = data[4:]; len(data) >= 4; {
		end := 4 + int64(binary.BigEndian.Uint32(data))
		if end > int64(len(data)) {
			return nil
		}
		files, data = append(files, data[4:end:end]), data[end:]
	}
	_ = os.Chtimes(entryPath, time.Time{}, time.Now()) // On failure the entry is only evicted early.
	return files
}

var trimOnce sync.Once

// writeEntry ignores errors: the build does not need the cache, and readEntry detects a partial write.
func writeEntry(entryPath string, files [][]byte) {
	trimOnce.Do(func() { trimCache(filepath.Dir(entryPath)) })
	data := make([]byte, 4)
	for _, file := range files {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(file))), file...)
	}
	binary.BigEndian.PutUint32(data, computeChecksum(entryPath, data[4:]))
	if os.MkdirAll(filepath.Dir(entryPath), 0o700) == nil {
		_ = os.WriteFile(entryPath, data, 0o600)
	}
}

// trimCache evicts the least recently used entries of directory.
func trimCache(directory string) {
	entries, _ := os.ReadDir(directory)
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil && len(file.Name()) == 2*sha256.Size {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var totalBytes int64
	for _, file := range files {
		if totalBytes += file.Size(); totalBytes > maxCacheBytes || time.Since(file.ModTime()) > maxCacheAge {
			_ = os.Remove(filepath.Join(directory, file.Name()))
		}
	}
}

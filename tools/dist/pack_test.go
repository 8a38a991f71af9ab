package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
)

var sampleEntries = []archiveEntry{{"rulebook", []byte("binary"), 0o755}}

func verifyEntry(t *testing.T, name string, info fs.FileInfo, content io.Reader) {
	t.Helper()
	data, err := io.ReadAll(content)
	if err != nil || name != "top/rulebook" || string(data) != "binary" ||
		info.Mode() != 0o755 || info.ModTime().UTC().Year() != 1980 {
		t.Errorf("got %s holding %q, %v, %v, %v", name, data, info.Mode(), info.ModTime(), err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTar(t *testing.T) {
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar("top", sampleEntries))))))
	header := must(archive.Next())
	verifyEntry(t, header.Name, header.FileInfo(), archive)
}

func TestZip(t *testing.T) {
	packed := must(packZip("top", sampleEntries))
	entry := must(zip.NewReader(bytes.NewReader(packed), int64(len(packed)))).File[0]
	verifyEntry(t, entry.Name, entry.FileInfo(), must(entry.Open()))
}

package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

type archiveEntry struct {
	name string
	data []byte
	mode fs.FileMode
}

// modificationTime is every file's time: the earliest that a zip can hold.
var modificationTime = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func packTar(archiveDirectory string, files []archiveEntry) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{
			Name: archiveDirectory + "/" + f.name, Size: int64(len(f.data)), Mode: int64(f.mode),
			ModTime: modificationTime,
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return packed.Bytes(), err
}

func packZip(archiveDirectory string, files []archiveEntry) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{
			Name: archiveDirectory + "/" + f.name, Method: zip.Deflate, Modified: modificationTime,
		}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

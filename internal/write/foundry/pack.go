package foundry

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/opt"
	"github.com/syndtr/goleveldb/leveldb/storage"
)

// records are a pack's documents, by key.
type records map[string]any

// levelDB returns the files of a database that holds the records. They go in
// as one sorted batch, and the write buffer is too large for it to start a
// compaction, so equal records give equal bytes.
func (r records) levelDB() (map[string][]byte, error) {
	var batch leveldb.Batch
	for _, key := range slices.Sorted(maps.Keys(r)) {
		value, err := encodeJSON(r[key], "")
		if err != nil {
			return nil, err
		}
		batch.Put([]byte(key), value)
	}
	store := storage.NewMemStorage()
	db, err := leveldb.Open(store, &opt.Options{WriteBuffer: 2*len(batch.Dump()) + opt.KiB})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(db.Write(&batch, nil), db.Close()); err != nil {
		return nil, err
	}
	return readStorageFiles(store)
}

func readStorageFiles(store storage.Storage) (map[string][]byte, error) {
	current, err := store.GetMeta()
	if err != nil {
		return nil, err
	}
	stored, err := store.List(storage.TypeAll)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"CURRENT": []byte(current.String() + "\n")}
	for _, file := range stored {
		reader, err := store.Open(file)
		if err != nil {
			return nil, err
		}
		if files[file.String()], err = io.ReadAll(reader); err != nil {
			return nil, err
		}
	}
	return files, nil
}

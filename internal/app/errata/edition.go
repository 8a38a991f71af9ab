package errata

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/verify/ledger"
)

// Edition holds the goldens of each document of a book, by the document's name.
type Edition map[string]*ledger.Golden

// Load reads a book's earlier edition from old: a golden directory, a directory that contains it, or a git ref. The
// edition is empty if the book was not in it. With isOnlyBook, a directory of ledgers is taken as the book's whatever
// its name.
func Load(old string, book *project.Book, isOnlyBook bool) (Edition, error) {
	return loadSubdirectory(old, book, isOnlyBook, ".")
}

// loadSubdirectory is Load for a subdirectory of the book's goldens.
func loadSubdirectory(old string, book *project.Book, isOnlyBook bool, subdirectory string) (Edition, error) {
	if info, err := os.Stat(old); err != nil || !info.IsDir() {
		return loadFromGit(old, book, subdirectory)
	}
	name := filepath.Base(book.GoldenDir())
	dirs := []string{filepath.Join(old, "golden", name), filepath.Join(old, name)}
	if abs, _ := filepath.Abs(old); isOnlyBook || filepath.Base(abs) == name {
		dirs = append(dirs, old)
	}
	for _, dir := range dirs {
		dir = filepath.Join(dir, subdirectory)
		entries, _ := os.ReadDir(dir) // On an error, the next directory is tried.
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		edition, err := readEdition(names, filepath.ToSlash(dir), func(name string) ([]byte, error) {
			return os.ReadFile(filepath.Join(dir, name))
		})
		if err != nil || len(edition) > 0 {
			return edition, err
		}
	}
	return nil, nil
}

func loadFromGit(ref string, book *project.Book, subdirectory string) (Edition, error) {
	git := func(args ...string) ([]byte, error) {
		command := exec.Command("git", args...)
		command.Dir = book.Root.Dir
		return command.Output()
	}
	commit, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s is not a directory, and git is not installed to look it up as a ref", ref)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is neither a golden directory nor a git ref", ref)
	}
	id, dir := string(bytes.TrimSpace(commit)), path.Join("golden", filepath.Base(book.GoldenDir()), subdirectory)
	listing, err := git("--literal-pathspecs", "ls-tree", "-z", "--name-only", id, "--", dir+"/")
	if err != nil {
		return nil, fmt.Errorf("git cannot list %s at %s: %w", dir, ref, err)
	}
	var names []string
	for file := range strings.SplitSeq(string(listing), "\x00") {
		names = append(names, path.Base(file))
	}
	return readEdition(names, ref+":"+dir, func(name string) ([]byte, error) {
		return git("cat-file", "blob", id+":./"+dir+"/"+name)
	})
}

func readEdition(names []string, dir string, content func(name string) ([]byte, error)) (Edition, error) {
	readFile := func(name string) (*source.File, error) {
		if !slices.Contains(names, name) {
			return nil, nil
		}
		data, err := content(name)
		if err != nil {
			return nil, diag.From(diag.Start(dir+"/"+name), err)
		}
		file, diagnostics := source.Decode(dir+"/"+name, data)
		if file == nil {
			return nil, diagnostics[0]
		}
		return file, nil
	}
	edition := Edition{}
	for _, name := range names {
		if documentName, isLedger := strings.CutSuffix(name, ledger.FiguresSuffix); isLedger {
			golden, err := ledger.Load(readFile, documentName)
			if err != nil {
				return nil, err
			}
			edition[documentName] = golden
		}
	}
	return edition, nil
}

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// corpus is a directory of Markdown, with any images.
type corpus struct {
	files map[string][]byte
	// chapters are the paths of the Markdown files, in order.
	chapters  []string
	wordCount int
}

func readCorpus(directory string) (*corpus, error) {
	c, subdirectory := &corpus{files: map[string][]byte{}}, os.DirFS(directory)
	err := fs.WalkDir(subdirectory, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || entry.Name() == "book.toml":
			return nil
		}
		c.files[name], err = fs.ReadFile(subdirectory, name)
		if isMarkdown(name) {
			c.chapters = append(c.chapters, name)
			c.wordCount += len(bytes.Fields(c.files[name]))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", directory, err)
	}
	if len(c.chapters) == 0 {
		return nil, fmt.Errorf("%s holds no Markdown", directory)
	}
	return c, nil
}

func isMarkdown(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".markdown"
}

// copyTo adds the corpus's files to project, under subdirectory.
func (c *corpus) copyTo(project map[string][]byte, subdirectory string) {
	for name, data := range c.files {
		project[path.Join(subdirectory, name)] = data
	}
}

// generateRulebookProject returns a book of copies copies of the corpus. Hyphenation needs a book.toml, which enables
// templates, so braces are quoted.
func (c *corpus) generateRulebookProject(copies int, patterns []byte) map[string][]byte {
	project := map[string][]byte{}
	for n := range copies {
		c.copyTo(project, fmt.Sprint("part-", n+1))
	}
	for name, data := range project {
		if isMarkdown(name) && bytes.Contains(data, []byte("{{")) {
			project[name] = bytes.ReplaceAll(data, []byte("{{"), []byte(`{{ "{{" }}`))
		}
	}
	project["patterns.dic"] = patterns
	project["book.toml"] = []byte(`title = "Corpus"
lang = "en"
paper = "a4"
columns = 2
margin = "18mm"
font_size = 10
justify = true
hyphenation = "patterns.dic"
tagged = true
`)
	return project
}

// generateMdBookProject returns a project with mdBook's default search index.
func (c *corpus) generateMdBookProject() map[string][]byte {
	project := map[string][]byte{}
	c.copyTo(project, "src")
	var summary []byte
	for _, chapter := range c.chapters {
		if chapter != "SUMMARY.md" {
			summary = fmt.Appendf(summary, "- [%s](<%s>)\n", path.Base(chapter), chapter)
		}
	}
	project["src/SUMMARY.md"] = summary
	project["book.toml"] = []byte("[book]\ntitle = \"Corpus\"\n")
	return project
}

func writeProject(directory string, project map[string][]byte) error {
	for name, data := range project {
		target := filepath.Join(directory, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rulebook/internal/app/output"
	"rulebook/internal/app/scaffold"
	"rulebook/internal/doc"
	"rulebook/internal/project"
)

// findConfigDirectory returns the directory for book.toml. As a book reads only its own project, that is the book's
// directory or the nearest ancestor that also contains the module.
func findConfigDirectory(book *project.Book, modulePath string) (string, error) {
	// The pages of another tool's site have that site as their root only while they have no book.toml.
	isInSite := book.Files.Tool != "" && book.Dir != book.Root.Dir && book.IsPlainMarkdown
	if _, err := book.Root.Resolve(modulePath); err == nil && !isInSite {
		return book.Dir, nil
	}
	for dir := book.Dir; book.IsPlainMarkdown; dir = filepath.Join(dir, "..") {
		isNear := dir == book.Dir || project.IsSameFile(dir, filepath.Join(book.Dir, "..")) ||
			filepath.IsLocal(makeRelativePath(".", dir))
		if isNear && filepath.IsLocal(makeRelativePath(dir, modulePath)) && !project.IsConfigured(dir) {
			return dir, nil
		}
		if !isNear || project.IsSameFile(dir, filepath.Join(dir, "..")) {
			break
		}
	}
	return "", fmt.Errorf("%s is outside the project of %s, and a book reads only its own project; "+
		"move one beside the other", modulePath, book.Dir)
}

// makeRelativePath returns the slash path from dir to path.
func makeRelativePath(dir, path string) string {
	dir, _ = filepath.Abs(dir) // These fail only if the working directory has been deleted.
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// chooseDialect returns the dialect key under which plain Markdown is still read as it was, or "" if it needs none.
func chooseDialect(plan *project.Book, chapters []*chapterFile) string {
	usesExtensions := func(file *chapterFile) bool {
		return slices.ContainsFunc([]string{"{{", "{%", "[[", `\page`, `\column`, "--8<--"}, func(opener string) bool {
			return strings.Contains(file.Text, opener)
		})
	}
	switch {
	case !plan.IsPlainMarkdown:
		return ""
	case plan.Files.Tool != "":
		return strings.ToLower(string(plan.Files.Tool))
	case slices.ContainsFunc(chapters, usesExtensions):
		return project.PlainDialect
	}
	return ""
}

// configure names the module in book.toml and adds the CI workflow, unless an earlier run has done so.
func (a *adoption) configure(path, modulePath, dialect string) (err error) {
	plan := a.book.Plan
	if plan.Module.Name != "" {
		return nil
	}
	config := output.Rewrite{Path: filepath.Join(a.Dir, "book.toml")}
	if plan.IsPlainMarkdown {
		config.Data, err = a.renderConfig(path, modulePath, dialect)
	} else {
		file, diagnostics := readChapterFile(plan, project.Chapter{File: plan.Pos.File, NamedAt: plan.Pos})
		if file == nil {
			return diagnostics[0]
		}
		var line []byte
		line, err = toml.Marshal(map[string]string{"rules": makeRelativePath(a.Dir, modulePath)})
		config.Path = plan.Pos.File
		config.Data, _ = file.applyEdits([]edit{{text: string(line)}})
	}
	if err != nil {
		return err
	}
	a.addRewrite(config)
	repository := findRepository(a.Dir)
	workflow, err := scaffold.RenderWorkflow(makeRelativePath(repository, a.Dir))
	workflowPath := filepath.Join(repository, workflow.Path)
	if _, statErr := os.Lstat(workflowPath); statErr != nil && err == nil {
		a.addRewrite(output.Rewrite{Path: workflowPath, Data: workflow.Data})
	}
	return err
}

// findRepository returns the root of the git repository that contains dir, or else dir.
func findRepository(dir string) string {
	for parent := dir; !project.IsSameFile(parent, filepath.Join(parent, "..")); parent = filepath.Join(parent, "..") {
		if _, err := os.Stat(filepath.Join(parent, ".git")); err == nil {
			return parent
		}
		if _, err := os.Stat(parent); err != nil {
			break
		}
	}
	return dir
}

// renderConfig returns the book.toml for the plain Markdown at path.
func (a *adoption) renderConfig(path, modulePath, dialect string) ([]byte, error) {
	type documentConfig struct {
		Name     string     `toml:"name"`
		Chapters []string   `toml:"chapters,omitempty,multiline"`
		Layout   doc.Layout `toml:"layout,omitempty"`
	}
	document := documentConfig{Name: "rulebook"}
	if strings.Contains(strings.ToLower(a.book.Doc.Name+" "+a.book.Doc.Title), "screen") {
		document = documentConfig{Name: "screen", Layout: doc.LayoutScreen}
	}
	if info, err := os.Stat(path); a.Dir != a.book.Plan.Dir || err != nil || !info.IsDir() {
		for _, chapter := range a.book.Plan.Documents[0].Chapters {
			document.Chapters = append(document.Chapters, makeRelativePath(a.Dir, chapter.File))
		}
	}
	return toml.Marshal(struct {
		Title     string           `toml:"title"`
		Rules     string           `toml:"rules"`
		Dialect   string           `toml:"dialect,omitempty"`
		Strict    bool             `toml:"strict" comment:"Set this to true to reject typed numbers."`
		Documents []documentConfig `toml:"document"`
	}{a.book.Doc.Title, makeRelativePath(a.Dir, modulePath), dialect, false, []documentConfig{document}})
}

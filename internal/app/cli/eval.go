package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
)

func (a *app) newEvalCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:   "eval TEMPLATE",
		Short: "Run a template against a book's rules and print the result",
		Long: "Run a template against a book's rules, data and templates. A single action may omit its braces.\n" +
			"Without --book, each book here is tried in turn, and the first that can run the template does.",
		Example: "  rulebook eval '{{ signed -30 }} to hit'\n  rulebook eval '(odds \"2d6\").AtLeast 8'",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			text, diagnostics, err := a.evaluateTemplate(args[0], dir)
			if err != nil {
				return err
			}
			if err := a.reportDiagnostics(diagnostics); err != nil {
				return err
			}
			_, err = fmt.Fprintln(a.stdout, strings.TrimSuffix(text, "\n"))
			return err
		},
	}
	command.Flags().StringVar(&dir, "book", "", "the book's `directory`")
	return command
}

func (a *app) evaluateTemplate(template, dir string) (text string, diagnostics diag.List, err error) {
	var explicit []string
	if dir != "" {
		explicit = []string{dir}
	}
	paths, err := project.FindBooks(explicit)
	if err != nil {
		return "", nil, usageError{err}
	}
	if template = source.Clean(template); !strings.Contains(template, "{{") {
		template = "{{ " + template + " }}"
	}
	file := &source.File{Name: "template", Text: template}
	for _, path := range paths {
		templates, bookDiagnostics := a.loadTemplates(path, dir != "")
		if !bookDiagnostics.HasErrors() {
			var expanded *source.Expanded
			if expanded, bookDiagnostics = templates.Expand(file); !bookDiagnostics.HasErrors() {
				return source.Unmask(expanded.Markdown), bookDiagnostics, nil
			}
		}
		// Report the diagnostics of the book that defines the most of the template's names.
		if diagnostics == nil || countUnknownNames(bookDiagnostics) < countUnknownNames(diagnostics) {
			diagnostics = bookDiagnostics
		}
	}
	return "", diagnostics, nil
}

func countUnknownNames(diagnostics diag.List) (n int) {
	for _, diagnostic := range diagnostics {
		if diagnostic.Code == expand.CodeUnknown {
			n++
		}
	}
	return n
}

// loadTemplates loads a book's rules and templates. Outside any book there are
// still the built-in functions.
func (a *app) loadTemplates(path string, explicit bool) (*expand.Library, diag.List) {
	if !project.IsConfigured(path) {
		if explicit {
			return nil,
				diag.List{diag.Errorf(diag.Start(path), "there is no book.toml here, so there are no rules to run")}
		}
		return expand.NewLibrary(&rule.Set{}, diag.Pos{}, nil, nil)
	}
	plan, diagnostics := project.Load(path)
	// Allow a book that has no chapter yet.
	diagnostics = slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == project.CodeNoChapter
	})
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	return build.Builder{Games: a.games}.LoadTemplates(plan)
}

package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project"
	"rulebook/internal/verify/figure"
)

const listUnused = "unused"

func (a *app) newCheckCommand() *cobra.Command {
	var asJSON bool
	var options check.Options
	var list []string
	command := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Compare every figure with what was last published, and lint",
		Long: "Compare each book's figures and Markdown with its goldens, and lint it.\n" +
			"A directory with no book.toml and no goldens is only linted.\n\n" + directoryHelp,
		RunE: func(command *cobra.Command, args []string) error {
			listed, err := parseOrigins(slices.DeleteFunc(slices.Clone(list), func(name string) bool {
				return name == listUnused
			}))
			if err != nil {
				return usageError{err}
			}
			if err := validateConfirm(options); err != nil {
				return usageError{err}
			}
			paths, err := project.FindBooks(args)
			if err != nil {
				return usageError{err}
			}
			a.finishSavingIfInterrupted()
			builder := build.Builder{Context: command.Context(), Games: a.games}
			if a.ownsProcess {
				builder.Program, _ = os.Executable() // Without it, rules are tried in this process.
			}
			if a.ownsProcess && !asJSON && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
				options.Prompt = newSentencePrompt(os.Stdin, a.stderr)
			}
			report := check.Run(builder, paths, options)
			if asJSON {
				err = report.WriteJSON(a.stdout, listed)
			} else {
				fmt.Fprint(a.stderr, EscapeForLog(report.FormatDiagnostics()))
				if slices.Contains(list, listUnused) {
					fmt.Fprint(a.stdout, EscapeForLog(unusedRules(report)))
				}
				fmt.Fprint(a.stdout, EscapeForLog(counts(report, listed)))
			}
			if a.writeAnnotations(report.Diagnostics); err == nil && !report.OK() {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "write the report as JSON")
	command.Flags().BoolVar(&options.Update, "update", false, "accept the changes, and rewrite the goldens")
	command.Flags().StringArrayVar(&options.Confirm, "confirm", nil,
		"with --update, accept the unchanged sentence at `FILE:LINE` although its rule changed; or all of them")
	command.Flags().StringSliceVar(&list, "list", nil,
		"list each number of these `kinds`: computed,given,literal,typed; or the rules that are unused")
	return command
}

func validateConfirm(options check.Options) error {
	if len(options.Confirm) > 0 && !options.Update {
		return errors.New("--confirm needs --update")
	}
	for _, request := range options.Confirm {
		if _, _, err := check.ParsePosition(request); err != nil && request != check.ConfirmAll {
			return err
		}
	}
	return nil
}

// newSentencePrompt returns a check.Options.Prompt that asks on out and reads a line from in. Only yes confirms.
func newSentencePrompt(in io.Reader, out io.Writer) func(diag.Diagnostic) bool {
	lines := bufio.NewScanner(in)
	return func(stale diag.Diagnostic) bool {
		fmt.Fprintf(out, "%v\nIs the sentence still true? [y/N] ", stale)
		return lines.Scan() && slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(lines.Text())))
	}
}

func parseOrigins(names []string) (listed []doc.Origin, err error) {
	origins := []doc.Origin{doc.Computed, doc.Given, doc.Literal, doc.Typed}
	for _, name := range names {
		i := slices.IndexFunc(origins, func(origin doc.Origin) bool { return figure.OriginName(origin) == name })
		if i < 0 {
			return nil, fmt.Errorf("--list takes computed, given, literal, typed or unused, not %q", name)
		}
		listed = append(listed, origins[i])
	}
	return listed, nil
}

func counts(report *check.Report, listed []doc.Origin) string {
	var b strings.Builder
	for _, d := range report.Documents {
		for _, entry := range d.Inventory.FilterByOrigin(listed) {
			fmt.Fprintf(&b, "%s: %s: %s: %s %s", entry.Pos, d.Name, entry.Name(), figure.OriginName(entry.Origin),
				entry.Value)
			if entry.Origin == doc.Computed {
				fmt.Fprintf(&b, " [%s]", entry.Call)
			}
			fmt.Fprintln(&b)
		}
	}
	for _, dir := range report.Updated {
		fmt.Fprintf(&b, "updated %s\n", dir)
	}
	for _, name := range report.Linted {
		fmt.Fprintf(&b, "%s: linted; it has no book.toml and no goldens, so no figures to check\n", name)
	}
	for _, d := range report.Documents {
		fmt.Fprintln(&b, d.Summary())
	}
	passed, total := report.Count()
	if total == 0 && slices.ContainsFunc(report.Documents, func(d check.Document) bool { return d.RulesUnused }) {
		fmt.Fprintln(&b,
			"total: no figures; the book has rules but prints nothing from them, so no number is checked. See the "+
				"typed ones with --list typed, or bind them with rulebook adopt")
	} else if len(report.Documents) > 0 {
		fmt.Fprintf(&b, "total: %d of %d figures\n", passed, total)
	}
	return b.String()
}

func unusedRules(report *check.Report) string {
	var b strings.Builder
	for _, rule := range report.Unused {
		reason := "the book neither prints nor explains it"
		if rule.Collection != "" {
			reason = "the book prints other entries of " + rule.Collection
		}
		fmt.Fprintf(&b, "%s: %s: unused %s: %s\n", rule.Pos, rule.Book, rule.Rule, reason)
	}
	return b.String()
}

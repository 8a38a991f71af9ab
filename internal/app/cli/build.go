package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulebook/internal/app/build"
	"rulebook/internal/project"
)

const directoryHelp = `DIR is a directory with a book.toml, or any directory or single file of Markdown.
With no DIR: the current directory if it is a book, else every book under content/.`

func (a *app) newBuildCommand() *cobra.Command {
	var request build.Request
	command := &cobra.Command{
		Use:   "build [DIR...]",
		Short: "Write each book as Markdown, a site and PDFs",
		Long: "Write each book to its own directory under --out, which is public and holds the players' edition.\n" +
			"The edition with secrets, documents with site = false and a printer's files go beside it, to " +
			"out-private.\n\n" + directoryHelp,
		RunE: func(command *cobra.Command, args []string) error {
			for i, name := range request.Formats {
				request.Formats[i] = strings.ToLower(strings.TrimSpace(name))
			}
			if len(request.Formats) == 0 || request.OutputDirectory == "" ||
				command.Flags().Changed("document") && len(request.Documents) == 0 {
				return usageError{errors.New("--format, --out and --document cannot be empty")}
			}
			if err := build.CheckFormats(request.Formats); err != nil {
				return usageError{err}
			}
			paths, err := project.FindBooks(args)
			if err != nil {
				return usageError{err}
			}
			return a.runBuild(command.Context(), paths, request)
		},
	}
	command.Flags().StringVar(&request.OutputDirectory, "out", "out", "the `directory` to write to")
	command.Flags().StringSliceVar(&request.Formats, "format", slices.Clone(build.DefaultFormats),
		"the `formats` to write, from "+strings.Join(build.ListFormats(), ","))
	command.Flags().StringSliceVar(&request.Documents, "document", nil, "write only the documents with these `names`")
	command.Flags().BoolVar(&request.Players, "players", false, "write only the players' edition")
	return command
}

func (a *app) runBuild(ctx context.Context, paths []string, request build.Request) error {
	a.finishSavingIfInterrupted()
	reportStep, stop := showProgress(a.stderr)
	saved, diagnostics := build.Builder{Context: ctx, Games: a.games, Progress: reportStep}.Publish(paths, request)
	stop()
	err := a.reportDiagnostics(diagnostics)
	for _, s := range saved {
		fmt.Fprintf(a.stdout, "%s: wrote %s to %s", s.Book, strings.Join(s.Formats, ", "), s.Dir)
		if s.Edition != "" {
			fmt.Fprintf(a.stdout, " (%s)", s.Edition)
		}
		if s.IsPrivate {
			fmt.Fprint(a.stdout, "; do not upload it")
		}
		fmt.Fprintln(a.stdout)
	}
	return err
}

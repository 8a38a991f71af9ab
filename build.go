package rulebook

import (
	"cmp"
	"context"

	"rulebook/internal/app/build"
)

// BuildOptions says what [BuildContext] writes. The zero value builds as
// "rulebook build" does.
type BuildOptions struct {
	Games []Game
	// Out is the public output directory, or "" for "out". Private files go beside it, to Out + "-private".
	Out string
	// Formats are as for --format. With none, they are md, html and pdf.
	Formats []string
	// Documents names the only ones to write, if it names any.
	Documents []string
	// Players writes only the players' edition.
	Players bool

	_ struct{} // Fields may be added, so name them in a literal.
}

// BuildResult is what [BuildContext] did.
type BuildResult struct {
	// Folders lists the directories that were written. A book with an error has none.
	Folders     []string
	Diagnostics []Diagnostic

	_ struct{} // Fields may be added.
}

// Build writes the book in dir, or every book under its content directory, to the directory out, as Markdown, a site
// and PDFs. The error has a line for each diagnostic.
func Build(dir, out string, games ...Game) error {
	_, err := buildToDirectory(context.Background(), dir, out, BuildOptions{Games: games})
	return err
}

// BuildContext is [Build] with options. Its result holds the diagnostics, whether or not there is an error. Canceling
// ctx stops the work: the error is then ctx's, and a book that was not yet saved keeps its last output.
func BuildContext(ctx context.Context, dir string, options BuildOptions) (BuildResult, error) {
	return buildToDirectory(ctx, dir, cmp.Or(options.Out, "out"), options)
}

func buildToDirectory(ctx context.Context, dir, out string, options BuildOptions) (result BuildResult, err error) {
	if len(options.Formats) == 0 {
		options.Formats = build.DefaultFormats
	}
	if err := build.CheckFormats(options.Formats); err != nil {
		return result, err
	}
	builder, paths, err := newBuilder(ctx, dir, options.Games)
	if err != nil {
		return result, err
	}
	savedDirectories, diagnostics := builder.Publish(paths, build.Request{
		OutputDirectory: out, Formats: options.Formats, Documents: options.Documents, Players: options.Players,
	})
	for _, s := range savedDirectories {
		result.Folders = append(result.Folders, s.Dir)
	}
	if result.Diagnostics = convertDiagnostics(diagnostics); diagnostics.HasErrors() {
		return result, newFailureError(ctx, diagnostics.String())
	}
	return result, nil
}

// Package cli is the command line. It parses arguments, calls the pipeline,
// and prints what comes back.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
)

// Exit codes.
const (
	exitError = 1
	exitUsage = 2
	// exitSignalBase is added to the number of a signal, as shells do.
	exitSignalBase = 128
)

// version is set by the linker in a release.
var version string

// errReported ends a command whose errors are already printed.
var errReported = errors.New("reported")

// A usageError is an error in the command line rather than in the book.
type usageError struct{ error }

// An app is one invocation of the program.
type app struct {
	games          build.Games
	stdout, stderr io.Writer
	ownsProcess    bool
}

// Run runs the command line and returns its exit code.
func Run(ctx context.Context, games build.Games, args []string, stdout, stderr io.Writer) int {
	return (&app{games: games, stdout: stdout, stderr: stderr}).run(ctx, args)
}

func (a *app) run(ctx context.Context, args []string) int {
	started := false
	root := &cobra.Command{
		Use:              "rulebook",
		Short:            "Publish a tabletop game's rules, with every figure computed by the rules themselves",
		Version:          getReleaseVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.SetVersionTemplate("rulebook {{.Version}}\n")
	root.AddCommand(
		a.newAdoptCommand(),
		a.newBuildCommand(),
		a.newCheckCommand(),
		a.newErrataCommand(),
		a.newEvalCommand(),
		a.newInitCommand(),
		a.newLSPCommand(),
		a.newMigrateCommand(),
		a.newMutateCommand(),
		a.newOddsCommand(),
		a.newServeCommand(),
		a.newSubprocessCommand(),
	)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	command, err := root.ExecuteContextC(ctx)
	_, isUsageError := errors.AsType[usageError](err)
	diagnostic, isDiagnostic := errors.AsType[diag.Diagnostic](err)
	switch {
	case err == nil:
		return 0
	case isUsageError || !started:
		fmt.Fprintf(a.stderr, "rulebook: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitUsage
	case isDiagnostic:
		_ = a.reportDiagnostics(diag.List{diagnostic})
	case !errors.Is(err, errReported):
		fmt.Fprint(a.stderr, EscapeForLog(fmt.Sprintf("rulebook: %v\n", err)))
	}
	return exitError
}

func getReleaseVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == "rulebook" && info.Main.Version != "(devel)" &&
		info.Main.Version != "" {
		return info.Main.Version
	}
	return "devel"
}

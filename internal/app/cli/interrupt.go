package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"rulebook/internal/app/build"
	"rulebook/internal/app/output"
)

// Main is Run for a program that owns its process, and so may configure the garbage collector and handle signals.
func Main(games build.Games) int {
	configureGC()
	a := &app{games: games, stdout: os.Stdout, stderr: os.Stderr, ownsProcess: true}
	return a.run(context.Background(), os.Args[1:])
}

// configureGC trades memory for speed in a short run, up to a soft limit. GOGC and GOMEMLIMIT take precedence.
func configureGC() {
	const gcPercent, memoryLimit = 400, 1 << 30
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(memoryLimit)
	}
}

// finishSavingIfInterrupted makes Ctrl-C wait for a save in progress, so that no partial output or staging directory
// remains.
func (a *app) finishSavingIfInterrupted() {
	if !a.ownsProcess {
		return
	}
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		signal.Stop(signals) // A second signal terminates the program immediately.
		output.WaitForSaves()
		os.Exit(exitSignalBase + int(number))
	}()
}

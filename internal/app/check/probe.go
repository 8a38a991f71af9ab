package check

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"

	"rulebook/internal/app/build"
	"rulebook/internal/app/subprocess"
	"rulebook/internal/verify/behavior"
)

// A Go rule that does not terminate at a new input cannot be stopped, and may crash the process. Probes of Go rules
// therefore run in a subprocess, which is restarted after each probe that times out or crashes.

type probeRequest struct {
	BookPath        string
	TimedOutIndexes []int
}

// probeResponse has one probe's Result, except for the first response, which says that the book has compiled.
type probeResponse struct {
	IsReady bool
	Result  string
}

var probeMethod = subprocess.NewMethod[probeRequest, probeResponse]("check.probe")

// HandleProbes registers the subprocess's side of runProbes.
func HandleProbes(server *subprocess.Server, games build.Games) {
	server.HandleStream(probeMethod, func(request probeRequest, send func(probeResponse)) error {
		book, diagnostics := build.Builder{Games: games, KeepsCheckData: true}.Compile(request.BookPath)
		if book == nil {
			return errors.New(diagnostics.String())
		}
		debug.SetMaxStack(64 << 20)
		send(probeResponse{IsReady: true})
		behavior.NewProbes(book.Rules, book.Sources).RunUntilTimeout(request.TimedOutIndexes, true,
			func(result string) {
				send(probeResponse{Result: result})
			})
		return nil
	})
}

// runProbes returns the result of each of probes, which belong to the book at path.
func runProbes(builder build.Builder, path string, probes *behavior.Probes) []string {
	return probes.RunAll(func(timedOutIndexes []int) []string {
		if builder.Program != "" && !probes.CanStop() {
			if results, ok := probeInSubprocess(builder.Program, probeRequest{path, timedOutIndexes}); ok {
				return results
			}
		}
		probes := probes
		if len(timedOutIndexes) > 0 && probes.CanStop() {
			// A JavaScript engine that was interrupted inside a built-in function cannot be reused.
			if book, _ := builder.Compile(path); book != nil {
				probes = behavior.NewProbes(book.Rules, book.Sources)
			}
		}
		return probeInProcess(probes, timedOutIndexes)
	})
}

func probeInProcess(probes *behavior.Probes, timedOutIndexes []int) []string {
	var mu sync.Mutex
	var results []string
	probes.RunUntilTimeout(timedOutIndexes, false, func(result string) {
		mu.Lock()
		defer mu.Unlock()
		results = append(results, result)
	})
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(results)
}

// probeInSubprocess returns the results up to the first timeout or crash, and whether the subprocess compiled the book.
func probeInSubprocess(executable string, request probeRequest) (results []string, isReady bool) {
	client := &subprocess.Client{Executable: executable}
	defer client.Close()
	// A crash is an expected outcome, which the number of results shows.
	_ = client.Stream(context.Background(), probeMethod, request, func(response probeResponse) {
		if isReady = true; !response.IsReady {
			results = append(results, response.Result)
		}
	})
	return results, isReady
}

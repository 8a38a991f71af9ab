package mutate

import (
	"os"
	"runtime/metrics"
	"time"

	"rulebook/internal/app/build"
	"rulebook/internal/app/subprocess"
)

type mutantRequest struct{ BookPaths []string }

// mutantMethod checks books in a program that was compiled as a mutant.
var mutantMethod = subprocess.NewMethod[mutantRequest, Verdict]("mutate.check")

// HandleMutants registers the subprocess's side of a mutation run on Go rules.
func HandleMutants(server *subprocess.Server, games build.Games) {
	server.Handle(mutantMethod, func(request mutantRequest) Verdict {
		go exitOverHeapLimit()
		return classifyMutant(build.Builder{Games: games}, request.BookPaths)
	})
}

// exitOverHeapLimit ends a mutant that allocates without bound, before it exhausts the machine's memory.
func exitOverHeapLimit() {
	const maxHeapBytes = 1 << 30
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxHeapBytes {
			os.Exit(1)
		}
	}
}

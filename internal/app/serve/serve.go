// Package serve is the live preview. One event loop builds the book after each change and publishes a state; HTTP
// requests only read the latest one.
package serve

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"

	"rulebook/internal/app/build"
	"rulebook/internal/app/program"
	"rulebook/internal/app/workspace"
)

// Options configure a preview.
type Options struct {
	// Path is the book's directory or file.
	Path  string
	Games build.Games
	// Players shows the players' edition instead of the one with secrets.
	Players bool
	// Log receives the book's diagnostics whenever they change, and what rules print.
	Log io.Writer
}

// Run serves a book until ctx ends, and closes listener. It must be called on the main goroutine.
func Run(ctx context.Context, listener net.Listener, options Options) error {
	defer listener.Close()
	monitor, err := workspace.StartMonitor(options.Path, program.NewFinder())
	if err != nil {
		return err
	}
	defer monitor.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	states := newStateBroadcaster()
	server := &http.Server{Handler: handler{states, options.Players}, ReadHeaderTimeout: 10 * time.Second}
	serveError := make(chan error, 1)
	go func() {
		serveError <- server.Serve(listener)
		stop()
	}()
	defer server.Close()

	newEventLoop(options, monitor, states).run(ctx)
	select {
	case err := <-serveError:
		return err
	default:
		return nil
	}
}

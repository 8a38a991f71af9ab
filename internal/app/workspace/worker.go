package workspace

import (
	"context"
	"fmt"
	"io"
	"sync"

	"rulebook/internal/app/build"
	"rulebook/internal/app/subprocess"
)

// Service is a stateful request handler for one book, which can run in this process or in a subprocess.
type Service[Request, Response any] struct {
	method     subprocess.Method[bookRequest[Request], Response]
	newHandler func(games build.Games, bookPath string) func(Request) Response
}

type bookRequest[Request any] struct {
	BookPath string
	Request  Request
}

// NewService declares a service. The handler that newHandler returns may be called concurrently.
func NewService[Request, Response any](
	name string, newHandler func(games build.Games, bookPath string) func(Request) Response,
) Service[Request, Response] {
	return Service[Request, Response]{subprocess.NewMethod[bookRequest[Request], Response](name), newHandler}
}

// Register adds the service to a subprocess, which serves one book.
func (s Service[Request, Response]) Register(server *subprocess.Server, games build.Games) {
	var once sync.Once
	var handler func(Request) Response
	server.Handle(s.method, func(request bookRequest[Request]) Response {
		once.Do(func() { handler = s.newHandler(games, request.BookPath) })
		return handler(request.Request)
	})
}

// Worker is a running instance of a Service.
type Worker[Request, Response any] interface {
	// Call returns an error if the handler crashes or ctx ends first.
	Call(ctx context.Context, request Request) (Response, error)
	Close()
}

// NewLocalWorker runs the service with the rules that are compiled into this process.
func (s Service[Request, Response]) NewLocalWorker(games build.Games, bookPath string) Worker[Request, Response] {
	return localWorker[Request, Response](s.newHandler(games, bookPath))
}

type localWorker[Request, Response any] func(Request) Response

func (localWorker[Request, Response]) Close() {}

func (w localWorker[Request, Response]) Call(ctx context.Context, request Request) (response Response, err error) {
	responses, panics := make(chan Response, 1), make(chan any, 1)
	go func() {
		defer func() {
			if recovered := recover(); recovered != nil {
				panics <- recovered
			}
		}()
		responses <- w(request)
	}()
	select {
	case response = <-responses:
	case recovered := <-panics:
		err = fmt.Errorf("internal error: %v", recovered)
	case <-ctx.Done():
		err = ctx.Err()
	}
	return response, err
}

// NewSubprocessWorker runs the service in executable, which is restarted after a crash. log receives what it prints.
func (s Service[Request, Response]) NewSubprocessWorker(
	executable, bookPath string, log io.Writer,
) Worker[Request, Response] {
	return subprocessWorker[Request, Response]{&subprocess.Client{Executable: executable, Log: log}, s.method, bookPath}
}

type subprocessWorker[Request, Response any] struct {
	client   *subprocess.Client
	method   subprocess.Method[bookRequest[Request], Response]
	bookPath string
}

func (w subprocessWorker[Request, Response]) Close() { w.client.Close() }

func (w subprocessWorker[Request, Response]) Call(ctx context.Context, request Request) (Response, error) {
	response, err := w.client.Call(ctx, w.method, bookRequest[Request]{w.bookPath, request})
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the rules crashed: %w; the log has their output", err)
	}
	return response, err
}

// SynchronizeWriter returns a writer to output that a caller and its subprocesses can share.
func SynchronizeWriter(output io.Writer) io.Writer { return &lockedWriter{output: output} }

type lockedWriter struct {
	mu     sync.Mutex
	output io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.output.Write(data)
}

package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"rulebook/internal/app/lsp/analysis"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
)

// minSupersededTimeout is how long a check may always run, even after the text has changed again.
const minSupersededTimeout = 3 * time.Second

// A session keeps one book checked as its files and the editor's text change.
type session struct {
	bookPath  string
	options   Options
	documents *documentStore
	monitor   *workspace.Monitor
	// edited signals that the editor's text has changed.
	edited chan struct{}
	// stop ends run, and closes stopped.
	stop    context.CancelFunc
	stopped <-chan struct{}
	// lastCheckDuration is that of the last check that completed, or 0.
	lastCheckDuration time.Duration

	mu     sync.Mutex
	worker workspace.Worker[analysis.Request, analysis.Response]
	// executable is the program that worker runs, or "" for this process.
	executable     string
	checkedVersion analysis.Version
	// checkFinished is closed when checkedVersion changes. checkError is that check's, if it crashed or timed out.
	checkFinished chan struct{}
	checkError    error
}

// run calls publish with the book's diagnostics after each change, until ctx ends.
func (s *session) run(ctx context.Context, publish func([]analysis.Diagnostic)) {
	defer s.monitor.Close()
	defer func() { s.worker.Close() }()
	var diagnostics []analysis.Diagnostic
	for {
		state := s.monitor.State()
		isReplaced := s.replaceWorker(state.Rules.Executable)
		if request := s.newRequest(analysis.Request{}); isReplaced || request.Version != s.checkedVersion {
			response, err := s.runCheck(ctx, request)
			if ctx.Err() != nil {
				return
			} else if errors.Is(err, context.Canceled) {
				s.lastCheckDuration *= 2 // The book may have become slow, and must still be checked eventually.
				continue
			}
			if diagnostics = response.Diagnostics; err != nil {
				diagnostics = []analysis.Diagnostic{diag.Errorf(s.getConfigPos(), "%v", err)}
			}
			s.recordCheck(request.Version, err)
			s.monitor.WatchDirectories(response.Directories)
		}
		publish(slices.Concat(diagnostics, s.describeState(state)))
		select {
		case <-ctx.Done():
			return
		case <-s.monitor.Changed():
		case <-s.edited:
		}
	}
}

// replaceWorker starts a worker for a newly compiled executable, and reports whether there was one.
func (s *session) replaceWorker(executable string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if executable == "" || executable == s.executable {
		return false
	}
	s.worker.Close()
	s.worker, s.executable = analysis.Service.NewSubprocessWorker(executable, s.bookPath, s.options.Log), executable
	return true
}

// newRequest returns request with the current text and version.
func (s *session) newRequest(request analysis.Request) analysis.Request {
	documents := s.documents.getCurrent()
	request.Overlays, request.Version = documents.texts, documents.version
	request.Version.Others += s.monitor.State().Version
	return request
}

// runCheck returns context.Canceled if the text has changed again and the check is taking far longer than the last
// one. An edit that removes a call of a rule that never returns then takes effect without waiting for the timeout.
func (s *session) runCheck(ctx context.Context, request analysis.Request) (analysis.Response, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if s.lastCheckDuration > 0 && s.executable != "" {
		go func(interval time.Duration) {
			for ticks := time.Tick(interval); ; {
				select {
				case <-ctx.Done():
					return
				case <-ticks:
					if s.newRequest(request).Version != request.Version {
						cancel()
					}
				}
			}
		}(max(minSupersededTimeout, 5*s.lastCheckDuration))
	}
	start := time.Now()
	response, err := s.callWorker(ctx, request)
	if err == nil {
		s.lastCheckDuration = time.Since(start)
	}
	return response, err
}

func (s *session) callWorker(ctx context.Context, request analysis.Request) (analysis.Response, error) {
	s.mu.Lock()
	worker := s.worker
	request.Executable = s.executable
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	response, err := worker.Call(ctx, request)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the book was not checked within the timeout of %v; a rule may never return",
			s.options.Timeout)
	}
	return response, err
}

func (s *session) recordCheck(version analysis.Version, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.checkFinished)
	s.checkedVersion, s.checkError, s.checkFinished = version, err, make(chan struct{})
}

// analyze answers request. One that needs a check waits for the session's own, so that requests never queue up checks
// of outdated text, nor repeat one that crashed.
func (s *session) analyze(ctx context.Context, request analysis.Request) (analysis.Response, error) {
	for request = s.newRequest(request); request.Kind.NeedsCheck(); request = s.newRequest(request) {
		s.mu.Lock()
		isChecked, checkError, checkFinished := s.checkedVersion == request.Version, s.checkError, s.checkFinished
		s.mu.Unlock()
		if isChecked && checkError != nil {
			return analysis.Response{}, nil //nolint:nilerr // A diagnostic reports it.
		} else if isChecked {
			break
		}
		select {
		case <-checkFinished:
		case <-s.stopped:
			return analysis.Response{}, nil
		case <-ctx.Done():
			return analysis.Response{}, ctx.Err()
		}
	}
	// Canceling the call would kill the subprocess, and its cache with it.
	return s.callWorker(context.WithoutCancel(ctx), request)
}

func (s *session) getConfigPos() diag.Pos { return diag.Start(filepath.Join(s.bookPath, "book.toml")) }

var compilerErrorPattern = regexp.MustCompile(`^(.+?\.go):(\d+):(\d+): (.*)`)

// describeState returns diagnostics for Go rules that are outdated, and for changes that cannot be watched.
func (s *session) describeState(state workspace.State) (diagnostics diag.List) {
	for _, message := range []string{state.Rules.CannotRecompile, state.WatchWarning} {
		if message != "" {
			diagnostics.Warnf(s.getConfigPos(), "%s", message)
		}
	}
	for _, line := range state.Rules.CompilerErrors {
		if match := compilerErrorPattern.FindStringSubmatch(line); match != nil {
			lineNumber, _ := strconv.Atoi(match[2]) // The pattern matches only digits.
			column, _ := strconv.Atoi(match[3])
			diagnostics.Errorf(diag.Pos{File: match[1], Line: int32(lineNumber), Col: int32(column)}, "%s", match[4])
		}
	}
	if lines := state.Rules.CompilerErrors; len(lines) > 0 {
		const message = "the Go rules do not compile, so figures come from the last rules that did"
		diagnostics.Errorf(s.getConfigPos(), "%s: %s", message, lines[0])
	}
	return diagnostics
}

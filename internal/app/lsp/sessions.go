package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"rulebook/internal/app/lsp/analysis"
	"rulebook/internal/app/program"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
	"rulebook/internal/project"
)

// sessionSet holds a session for each book that has an open file, and publishes their diagnostics.
type sessionSet struct {
	ctx    context.Context
	server *server
	finder program.Finder

	mu         sync.Mutex
	byBookPath map[string]*session
	running    sync.WaitGroup

	// publishMu guards diagnosticsByBook, and published, which holds what the client shows for each file.
	publishMu         sync.Mutex
	diagnosticsByBook map[*session][]analysis.Diagnostic
	published         map[uri.URI][]protocol.Diagnostic
}

// findBooks returns the book whose directory contains path, or else all the books of the project that contains it.
// Markdown without a book.toml is no book here, since editors start the server for any Markdown file.
func findBooks(path string) []string {
	for directory := filepath.Dir(path); ; directory = filepath.Dir(directory) {
		if project.IsConfigured(directory) {
			return []string{directory}
		}
		var books []string
		entries, _ := os.ReadDir(filepath.Join(directory, "content")) // Most directories have none.
		for _, entry := range entries {
			if candidate := filepath.Join(directory, "content", entry.Name()); project.IsConfigured(candidate) {
				books = append(books, workspace.RealPath(candidate))
			}
		}
		if len(books) > 0 || directory == filepath.Dir(directory) {
			return books
		}
	}
}

// openBooksOf starts a session for each book that may use the file at path, and checks every book again.
func (s *sessionSet) openBooksOf(path string) (err error) {
	defer s.scheduleChecks()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, bookPath := range findBooks(path) {
		if s.byBookPath[bookPath] == nil && s.ctx.Err() == nil {
			err = errors.Join(err, s.startSession(bookPath))
		}
	}
	return err
}

func (s *sessionSet) startSession(bookPath string) error {
	monitor, err := workspace.StartMonitor(bookPath, s.finder)
	if err != nil {
		return err
	}
	options := s.server.options
	ctx, stop := context.WithCancel(s.ctx)
	started := &session{
		bookPath: bookPath, options: options, documents: s.server.documents, monitor: monitor,
		edited: make(chan struct{}, 1), checkFinished: make(chan struct{}), stop: stop, stopped: ctx.Done(),
		worker: analysis.Service.NewLocalWorker(options.Games, bookPath),
	}
	started.replaceWorker(options.Executable)
	s.byBookPath[bookPath] = started
	s.running.Go(func() {
		started.run(ctx, func(diagnostics []analysis.Diagnostic) { s.publishDiagnostics(started, diagnostics) })
		s.publishDiagnostics(started, nil)
	})
	return nil
}

// closeUnusedBooks stops the session of each book that no open file belongs to, and checks the others again.
func (s *sessionSet) closeUnusedBooks() {
	defer s.scheduleChecks()
	var used []string
	for path := range s.server.documents.getCurrent().texts {
		used = append(used, findBooks(path)...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for bookPath, session := range s.byBookPath {
		if !slices.Contains(used, bookPath) {
			session.stop()
			delete(s.byBookPath, bookPath)
		}
	}
}

// list returns the sessions in order of path.
func (s *sessionSet) list() (sessions []*session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, bookPath := range slices.Sorted(maps.Keys(s.byBookPath)) {
		sessions = append(sessions, s.byBookPath[bookPath])
	}
	return sessions
}

func (s *sessionSet) scheduleChecks() {
	for _, session := range s.list() {
		select {
		case session.edited <- struct{}{}:
		default: // A check is already pending.
		}
	}
}

func (s *sessionSet) closeAll() {
	s.server.exit()
	s.list() // A session that is starting has started once the lock is free.
	s.running.Wait()
}

// publishDiagnostics replaces those of one book, and sends the files whose diagnostics have changed.
func (s *sessionSet) publishDiagnostics(source *session, diagnostics []analysis.Diagnostic) {
	s.publishMu.Lock()
	defer s.publishMu.Unlock()
	if s.diagnosticsByBook == nil {
		s.diagnosticsByBook = map[*session][]analysis.Diagnostic{}
	}
	if s.diagnosticsByBook[source] = diagnostics; len(diagnostics) == 0 {
		delete(s.diagnosticsByBook, source)
	}
	current := map[uri.URI][]protocol.Diagnostic{}
	for fileURI, previous := range s.published {
		if len(previous) > 0 {
			current[fileURI] = []protocol.Diagnostic{}
		}
	}
	m, seen := newMapper(s.server.documents.getCurrent()), map[analysis.Diagnostic]bool{}
	comparePaths := func(a, b *session) int { return cmp.Compare(a.bookPath, b.bookPath) }
	for _, book := range slices.SortedFunc(maps.Keys(s.diagnosticsByBook), comparePaths) {
		for _, d := range s.diagnosticsByBook[book] {
			if fileURI := m.getFile(d.Pos.File).uri; !seen[d] {
				seen[d], current[fileURI] = true, append(current[fileURI], convertDiagnostic(m, d))
			}
		}
	}
	client := s.server.client
	for fileURI, list := range current {
		if !reflect.DeepEqual(list, s.published[fileURI]) {
			// Sending fails only once the connection has closed.
			_ = client.PublishDiagnostics(s.ctx, &protocol.PublishDiagnosticsParams{URI: fileURI, Diagnostics: list})
		}
	}
	if s.published = current; s.server.canRefreshHints.Load() {
		go func() { _ = client.InlayHintRefresh(s.ctx) }()
	}
}

func convertDiagnostic(m *mapper, d analysis.Diagnostic) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range: m.findTokenRange(d.Pos), Severity: protocol.DiagnosticSeverityWarning,
		Source: protocol.NewOptional("rulebook"), Message: protocol.String(d.Message),
	}
	if d.Severity == diag.Error {
		converted.Severity = protocol.DiagnosticSeverityError
	}
	if d.Code != "" {
		converted.Code = protocol.String(d.Code)
	}
	return converted
}

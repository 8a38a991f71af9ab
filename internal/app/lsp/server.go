// Package lsp is the language server. It keeps the editor's text, converts positions, and passes each request to the
// analysis of the book that the file belongs to.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"rulebook/internal/app/build"
	"rulebook/internal/app/program"
	"rulebook/internal/app/workspace"
)

// DefaultTimeout is the default of Options.Timeout.
const DefaultTimeout = time.Minute

// Options configure a language server.
type Options struct {
	Games build.Games
	// Executable, if set, runs the command line with the same Games. Books are then analyzed in subprocesses, so that a
	// rule which crashes or never returns can be stopped.
	Executable string
	// Timeout limits one check or request.
	Timeout time.Duration
	Version string
	// Log receives protocol errors, and what rules print.
	Log io.Writer
}

// server implements the protocol's methods.
type server struct {
	protocol.UnimplementedServer
	options   Options
	client    protocol.Client
	documents *documentStore
	sessions  *sessionSet

	canRefreshHints, isShutDown atomic.Bool
	exit                        context.CancelFunc
}

// Run serves one client until it exits or closes input, or ctx ends. It must be called on the main goroutine.
func Run(ctx context.Context, input io.Reader, output io.Writer, options Options) error {
	options.Timeout, options.Log = cmp.Or(options.Timeout, DefaultTimeout), workspace.SynchronizeWriter(options.Log)
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	stream := &tolerantStream{jsonrpc2.NewHeaderStream(standardStreams{input, output}), options.Log}
	connection := jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(protocolCodec{}))
	s := &server{
		options: options, client: protocol.ClientDispatcher(connection), documents: newDocumentStore(), exit: exit,
	}
	s.sessions = &sessionSet{ctx: ctx, server: s, finder: program.NewFinder(), byBookPath: map[string]*session{}}
	defer s.sessions.closeAll()

	connection.Go(ctx, s.guardHandler(protocol.CancelHandler(s.dispatchMessage)))
	select {
	case <-connection.Done():
		if err := connection.Err(); err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	if !s.isShutDown.Load() {
		return errors.New("the client exited without a shutdown request")
	}
	return nil
}

// dispatchMessage runs requests concurrently, and notifications in order, so that a request sees all earlier edits.
func (s *server) dispatchMessage(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	if request.IsCall() {
		jsonrpc2.Async(ctx)
	}
	return protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)(ctx, request)
}

// guardHandler keeps a panic or a notification's error in handler from closing the connection.
func (s *server) guardHandler(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		isCall := request.IsCall()
		defer func() {
			if recovered := recover(); recovered != nil {
				result, err = nil, fmt.Errorf("%w: %v", jsonrpc2.ErrInternal, recovered)
			}
			if err != nil && !isCall {
				fmt.Fprintln(s.options.Log, "ignoring a notification:", err)
				err = nil
			}
		}()
		return handler(ctx, request)
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if w := params.Capabilities.Workspace; w != nil && w.InlayHint != nil && w.InlayHint.RefreshSupport != nil {
		s.canRefreshHints.Store(*w.InlayHint.RefreshSupport)
	}
	enabled := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "rulebook", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: protocol.TextDocumentSyncKindFull,
			CompletionProvider: &protocol.CompletionOptions{
				TriggerCharacters: []string{".", "$", `"`, "(", "[", "#", "/"},
			},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{confirmCommand}},
			HoverProvider:          enabled, DefinitionProvider: enabled, ReferencesProvider: enabled,
			CodeActionProvider: enabled, InlayHintProvider: enabled,
			DocumentSymbolProvider: enabled, WorkspaceSymbolProvider: enabled,
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.isShutDown.Store(true)
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	if path, ok := s.documents.setText(params.TextDocument.URI, params.TextDocument.Text); ok {
		return s.sessions.openBooksOf(path)
	}
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if !ok {
			return errors.New("didChange has a range, but the server asked for the whole text")
		}
		s.documents.setText(params.TextDocument.URI, whole.Text)
	}
	s.sessions.scheduleChecks()
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.documents.remove(params.TextDocument.URI)
	s.sessions.closeUnusedBooks()
	return nil
}

// Package analysis answers an editor's questions about one book. It knows nothing of the protocol, and runs wherever
// the book's current rules are: in the language server's process or in a subprocess.
package analysis

import (
	"sync"
	"sync/atomic"

	"rulebook/internal/app/build"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
)

// Service analyzes a book that is named by its real path.
var Service = workspace.NewService("lsp.analyze", func(games build.Games, bookPath string) func(Request) Response {
	return (&analyzer{compiler: workspace.Compiler{Games: games}, bookPath: bookPath}).handleRequest
})

// Kind selects the fields of the Response that a Request fills.
type Kind uint8

// The kinds of request.
const (
	DiagnosticsRequest Kind = iota
	HintsRequest
	HoverRequest
	CompletionRequest
	DefinitionRequest
	ReferencesRequest
	CodeActionsRequest
	FileSymbolsRequest
	BookSymbolsRequest
	// ConfirmRequest runs check --update, confirming the sentence at Range.Start.
	ConfirmRequest
)

// NeedsCheck reports whether a request of kind k waits for the whole book to be checked.
func (k Kind) NeedsCheck() bool {
	return k != CompletionRequest && k != HoverRequest && k != FileSymbolsRequest
}

// Version identifies the state of a book's files, with the editor's unsaved text.
type Version struct {
	// Chapters counts the edits of Markdown files, and Others all other changes.
	Chapters, Others int
}

// Range is a span of one file. Columns count the characters of the text as source.Clean normalizes it.
type Range struct{ Start, End diag.Pos }

// Request is a question about Range, whose file is named by its real path.
type Request struct {
	Kind    Kind
	Range   Range
	Version Version
	// Overlays holds the text of each open file, by real path.
	Overlays map[string]string
	// Executable is build.Builder.Program, for ConfirmRequest.
	Executable string
}

// Response answers a Request. It is empty if the file is not part of the book.
type Response struct {
	Diagnostics []Diagnostic
	// Directories contain the files that the check read.
	Directories []string
	Hints       []Hint
	// Hover is Markdown.
	Hover       string
	Completions []Completion
	Locations   []Range
	CodeActions []CodeAction
	Symbols     []Symbol
}

type analyzer struct {
	bookPath string

	// checkMu guards compiler. lastCheck is the latest result, and lastBook the latest book that compiled.
	checkMu   sync.Mutex
	compiler  workspace.Compiler
	lastCheck *checkResult
	lastBook  atomic.Pointer[build.Book]

	// environmentMu guards environment. It has its own instance of the rules, so that completion never waits for a
	// check.
	environmentMu sync.Mutex
	environment   *environment
}

func (a *analyzer) handleRequest(request Request) (response Response) {
	if request.Kind == ConfirmRequest {
		return a.confirmSentence(request)
	}
	var checked *checkResult
	if request.Kind.NeedsCheck() {
		checked = a.checkBook(request)
	}
	if request.Kind == DiagnosticsRequest {
		return Response{Diagnostics: checked.diagnostics, Directories: checked.directories}
	}
	a.environmentMu.Lock()
	defer a.environmentMu.Unlock()
	if a.environment = a.environment.reload(a.compiler.Games, a.bookPath, request); a.environment == nil {
		return response
	}
	view := newView(a.environment, a.lastBook.Load(), request)
	if request.Kind == BookSymbolsRequest {
		return Response{Symbols: listBookSymbols(view)}
	}
	c := view.newCursor(request.Range.Start)
	if c == nil {
		return response
	}
	switch request.Kind {
	case HintsRequest:
		response.Hints = listHints(c, request.Range, checked)
	case HoverRequest:
		response.Hover = describeCursor(c)
	case CompletionRequest:
		response.Completions = listCompletions(c)
	case DefinitionRequest:
		response.Locations = findDefinitions(c)
	case ReferencesRequest:
		response.Locations = findReferences(c)
	case CodeActionsRequest:
		response.CodeActions = listCodeActions(c, request.Range, checked)
	case FileSymbolsRequest:
		response.Symbols = listFileSymbols(c)
	}
	return response
}

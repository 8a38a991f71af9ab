package lsp

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"rulebook/internal/app/lsp/analysis"
	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// confirmCommand takes a file's URI and a line that counts from 1.
const confirmCommand = "rulebook.confirmSentence"

// analyzeRange asks each book that may use the document, and returns their responses with a mapper for them.
func (s *server) analyzeRange(
	ctx context.Context, kind analysis.Kind, documentURI uri.URI, requested protocol.Range,
) (responses []analysis.Response, m *mapper, err error) {
	m = newMapper(s.documents.getCurrent())
	path, isFile := convertToPath(documentURI)
	if !isFile {
		return nil, m, nil
	}
	request := analysis.Request{Kind: kind}
	request.Range = analysis.Range{
		Start: m.convertToPos(path, requested.Start), End: m.convertToPos(path, requested.End),
	}
	bookPaths := findBooks(path)
	for _, session := range s.sessions.list() {
		if slices.Contains(bookPaths, session.bookPath) {
			response, err := session.analyze(ctx, request)
			if err != nil {
				return nil, m, err
			}
			responses = append(responses, response)
		}
	}
	// Positions in text that has changed since would make an edit corrupt it.
	if len(responses) > 0 && s.documents.getCurrent().texts[path] != m.documents.texts[path] {
		return nil, m, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified),
			"the document has changed")
	}
	return responses, m, nil
}

func (s *server) analyzePosition(
	ctx context.Context, kind analysis.Kind, params protocol.TextDocumentPositionParams,
) ([]analysis.Response, *mapper, error) {
	return s.analyzeRange(ctx, kind, params.TextDocument.URI,
		protocol.Range{Start: params.Position, End: params.Position})
}

// mergeItems returns the distinct items that selectItems finds in responses.
func mergeItems[T comparable](responses []analysis.Response, selectItems func(analysis.Response) []T) (items []T) {
	seen := map[T]bool{}
	for _, response := range responses {
		for _, item := range selectItems(response) {
			if !seen[item] {
				seen[item], items = true, append(items, item)
			}
		}
	}
	return items
}

func newMarkdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	responses, _, err := s.analyzePosition(ctx, analysis.HoverRequest, params.TextDocumentPositionParams)
	for _, response := range responses {
		if response.Hover != "" {
			return &protocol.Hover{Contents: newMarkdown(response.Hover)}, nil
		}
	}
	return nil, err
}

func (s *server) InlayHint(ctx context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	responses, m, err := s.analyzeRange(ctx, analysis.HintsRequest, params.TextDocument.URI, params.Range)
	hints := []protocol.InlayHint{}
	for _, hint := range mergeItems(responses, func(r analysis.Response) []analysis.Hint { return r.Hints }) {
		position, label := m.convertPos(hint.Pos), protocol.String(hint.Label)
		hints = append(hints, protocol.InlayHint{Position: position, Label: label, PaddingLeft: new(true)})
	}
	return hints, err
}

var completionKinds = map[analysis.ItemKind]protocol.CompletionItemKind{
	analysis.RuleItem: protocol.CompletionItemKindMethod, analysis.ConstantItem: protocol.CompletionItemKindConstant,
	analysis.FunctionItem: protocol.CompletionItemKindFunction, analysis.FieldItem: protocol.CompletionItemKindField,
	analysis.VariableItem: protocol.CompletionItemKindVariable,
	analysis.KeywordItem:  protocol.CompletionItemKindKeyword,
	analysis.TemplateItem: protocol.CompletionItemKindModule, analysis.FileItem: protocol.CompletionItemKindFile,
	analysis.HeadingItem: protocol.CompletionItemKindReference, analysis.ClassItem: protocol.CompletionItemKindClass,
	analysis.KeyItem: protocol.CompletionItemKindProperty,
}

func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	responses, m, err := s.analyzePosition(ctx, analysis.CompletionRequest, params.TextDocumentPositionParams)
	items := protocol.CompletionItemSlice{}
	var replaced protocol.Range
	for i, c := range mergeItems(responses, func(r analysis.Response) []analysis.Completion { return r.Completions }) {
		if i == 0 {
			replaced = m.convertRange(c.Range) // All have the same.
		}
		item := protocol.CompletionItem{Label: c.Text, Kind: completionKinds[c.Kind]}
		if item.TextEdit = (&protocol.TextEdit{Range: replaced, NewText: c.Text}); c.Detail != "" {
			item.Detail = protocol.NewOptional(c.Detail)
		}
		if c.Documentation != "" {
			item.Documentation = newMarkdown(c.Documentation)
		}
		items = append(items, item)
	}
	return items, err
}

func (s *server) findLocations(
	ctx context.Context, kind analysis.Kind, params protocol.TextDocumentPositionParams,
) (protocol.LocationSlice, error) {
	responses, m, err := s.analyzePosition(ctx, kind, params)
	locations := protocol.LocationSlice{}
	for _, r := range mergeItems(responses, func(r analysis.Response) []analysis.Range { return r.Locations }) {
		locations = append(locations, m.convertLocation(r))
	}
	return locations, err
}

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	return s.findLocations(ctx, analysis.DefinitionRequest, params.TextDocumentPositionParams)
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	return s.findLocations(ctx, analysis.ReferencesRequest, params.TextDocumentPositionParams)
}

func (s *server) CodeAction(
	ctx context.Context, params *protocol.CodeActionParams,
) ([]protocol.CommandOrCodeAction, error) {
	documentURI := params.TextDocument.URI
	responses, m, err := s.analyzeRange(ctx, analysis.CodeActionsRequest, documentURI, params.Range)
	actions := []protocol.CommandOrCodeAction{}
	for _, a := range mergeItems(responses, func(r analysis.Response) []analysis.CodeAction { return r.CodeActions }) {
		action := &protocol.CodeAction{Title: a.Title, Kind: new(protocol.CodeActionKindQuickFix)}
		if a.ConfirmsSentence {
			encodedURI, _ := json.Marshal(string(documentURI)) // A URI is ASCII.
			arguments := []protocol.LSPAny{encodedURI, fmt.Append(nil, a.Range.Start.Line)}
			action.Command = protocol.Command{Title: a.Title, Command: confirmCommand, Arguments: arguments}
		} else {
			edits := []protocol.TextEdit{{Range: m.convertRange(a.Range), NewText: a.NewText}}
			action.Edit = &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{documentURI: edits}}
		}
		actions = append(actions, action)
	}
	return actions, err
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var documentURI uri.URI
	var line uint32
	if params.Command != confirmCommand || len(params.Arguments) != 2 ||
		json.Unmarshal(params.Arguments[0], &documentURI) != nil || json.Unmarshal(params.Arguments[1], &line) != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the only command is "+confirmCommand+" URI LINE")
	}
	for path, text := range s.documents.getCurrent().texts {
		data, _ := os.ReadFile(path) // A missing file is unsaved.
		saved, _ := source.Decode(path, data)
		open, _ := source.Decode(path, []byte(text))
		if saved != nil && open != nil && saved.Text != open.Text && len(findBooks(path)) > 0 {
			return nil, fmt.Errorf("save %s first, since the goldens record the saved files", path)
		}
	}
	position := protocol.Position{Line: line - 1}
	responses, _, err := s.analyzeRange(ctx, analysis.ConfirmRequest, documentURI,
		protocol.Range{Start: position, End: position})
	for _, d := range mergeItems(responses, func(r analysis.Response) []diag.Diagnostic { return r.Diagnostics }) {
		err = errors.Join(err, d)
	}
	return protocol.LSPAny("null"), err
}

var symbolKinds = map[analysis.ItemKind]protocol.SymbolKind{
	analysis.HeadingItem: protocol.SymbolKindString, analysis.TemplateItem: protocol.SymbolKindModule,
	analysis.FileItem: protocol.SymbolKindFile, analysis.RuleItem: protocol.SymbolKindFunction,
}

func selectSymbols(response analysis.Response) []analysis.Symbol { return response.Symbols }

func (s *server) DocumentSymbol(
	ctx context.Context, params *protocol.DocumentSymbolParams,
) (protocol.DocumentSymbolResult, error) {
	responses, m, err := s.analyzeRange(ctx, analysis.FileSymbolsRequest, params.TextDocument.URI, protocol.Range{})
	symbols := mergeItems(responses, selectSymbols)
	if len(symbols) == 0 {
		return protocol.DocumentSymbolSlice{}, err
	}
	lines := m.getFile(symbols[0].Pos.File).lines
	end := protocol.Position{Line: uint32(len(lines) - 1), Character: countUTF16Units(lines[len(lines)-1])}
	return protocol.DocumentSymbolSlice(nestSymbols(m, symbols, end)), nil
}

// nestSymbols makes each symbol the parent of the following ones of a higher level. The last one extends to end.
func nestSymbols(m *mapper, symbols []analysis.Symbol, end protocol.Position) (nested []protocol.DocumentSymbol) {
	for len(symbols) > 0 {
		symbol, count, symbolEnd := symbols[0], 1, end
		for count < len(symbols) && symbols[count].Level > symbol.Level {
			count++
		}
		if count < len(symbols) {
			symbolEnd = m.convertPos(symbols[count].Pos)
		}
		start := m.convertPos(symbol.Pos)
		nested = append(nested, protocol.DocumentSymbol{
			Name: symbol.Name, Kind: symbolKinds[symbol.Kind], Children: nestSymbols(m, symbols[1:count], symbolEnd),
			Range:          protocol.Range{Start: start, End: symbolEnd},
			SelectionRange: protocol.Range{Start: start, End: start},
		})
		symbols = symbols[count:]
	}
	return nested
}

// Symbols implements workspace/symbol: the outline and the rules of every open book, filtered by the query.
func (s *server) Symbols(
	ctx context.Context, params *protocol.WorkspaceSymbolParams,
) (protocol.WorkspaceSymbolResult, error) {
	m, symbols := newMapper(s.documents.getCurrent()), protocol.SymbolInformationSlice{}
	for _, session := range s.sessions.list() {
		response, err := session.analyze(ctx, analysis.Request{Kind: analysis.BookSymbolsRequest})
		if err != nil {
			return nil, err
		}
		for _, symbol := range response.Symbols {
			if strings.Contains(strings.ToLower(symbol.Name), strings.ToLower(params.Query)) {
				symbols = append(symbols, protocol.SymbolInformation{
					Name: symbol.Name, Kind: symbolKinds[symbol.Kind], ContainerName: &symbol.Container,
					Location: m.convertLocation(analysis.Range{Start: symbol.Pos, End: symbol.Pos}),
				})
			}
		}
	}
	return symbols, nil
}

package lsp_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"rulebook/internal/app/build"
	"rulebook/internal/app/lsp"
	"rulebook/internal/testenv"
	"rulebook/rules/custodians"
)

type object = map[string]any

// rawClient speaks the protocol without a library, so that it can send anything.
type rawClient struct {
	tb     testing.TB
	input  io.Writer
	output *bufio.Reader
	lastID int
}

type rawMessage struct {
	ID             *int
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Code int }
}

// startInProcess runs the server in this process.
func startInProcess(tb testing.TB) *rawClient {
	// Unlike those of io.Pipe, these are buffered, so the server can send while the test does.
	serverInput, input, inputError := os.Pipe()
	output, serverOutput, outputError := os.Pipe()
	must(tb, errors.Join(inputError, outputError))
	done := make(chan struct{})
	go func() {
		defer close(done)
		options := lsp.Options{Games: build.Games{"custodians": custodians.Rules()}, Log: io.Discard}
		_ = lsp.Run(tb.Context(), serverInput, serverOutput, options) // The test sends no shutdown request.
	}()
	tb.Cleanup(func() {
		must(tb, errors.Join(input.Close(), output.Close()))
		<-done
		must(tb, errors.Join(serverInput.Close(), serverOutput.Close()))
	})
	return &rawClient{tb: tb, input: input, output: bufio.NewReader(output)}
}

func startSubprocess(tb testing.TB) (*rawClient, *exec.Cmd) {
	command := exec.Command(os.Args[0], "lsp")
	command.Env = append(command.Environ(), "RULEBOOK_TEST_MAIN=1")
	input, inputError := command.StdinPipe()
	output, outputError := command.StdoutPipe()
	must(tb, errors.Join(inputError, outputError, command.Start()))
	tb.Cleanup(func() { _, _ = input.Close(), command.Wait() }) // The test may have waited already.
	return &rawClient{tb: tb, input: input, output: bufio.NewReader(output)}, command
}

func (c *rawClient) sendFrame(body string) {
	_, err := fmt.Fprintf(c.input, "Content-Length: %d\r\n\r\n%s", len(body), body)
	must(c.tb, err)
}

func (c *rawClient) sendMessage(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	must(c.tb, err)
	c.sendFrame(string(body))
}

func (c *rawClient) receiveUntil(condition func(rawMessage) bool) rawMessage {
	for {
		var length int
		_, err := fmt.Fscanf(c.output, "Content-Length: %d\r\n\r\n", &length)
		must(c.tb, err)
		var message rawMessage
		body := make([]byte, length)
		_, err = io.ReadFull(c.output, body)
		if must(c.tb, errors.Join(err, json.Unmarshal(body, &message))); condition(message) {
			return message
		}
	}
}

func (c *rawClient) call(method string, params any) rawMessage {
	c.lastID++
	c.sendMessage(object{"id": c.lastID, "method": method, "params": params})
	return c.receiveUntil(func(m rawMessage) bool { return m.ID != nil && *m.ID == c.lastID && m.Method == "" })
}

func (c *rawClient) openDocument(path, text string) {
	c.call("initialize", object{"capabilities": object{}})
	c.sendMessage(object{"method": "textDocument/didOpen", "params": object{
		"textDocument": object{"uri": uri.File(path), "languageId": "markdown", "version": 1, "text": text},
	}})
}

func (c *rawClient) changeDocument(path, text string) {
	c.sendMessage(object{"method": "textDocument/didChange", "params": object{
		"textDocument": object{"uri": uri.File(path), "version": 2}, "contentChanges": []object{{"text": text}},
	}})
}

func (c *rawClient) waitForDiagnostic(text string) {
	c.receiveUntil(func(m rawMessage) bool {
		return m.Method == "textDocument/publishDiagnostics" && strings.Contains(string(m.Params), text)
	})
}

func newPositionParams(documentURI uri.URI, line, character int) object {
	position := object{"line": line, "character": character}
	return object{
		"textDocument": object{"uri": documentURI}, "position": position,
		"range": object{"start": position, "end": position}, "context": object{},
	}
}

var positionMethods = []string{
	"hover", "completion", "definition", "references", "codeAction", "inlayHint", "documentSymbol",
}

func TestMalformedMessagesLeaveTheServerRunning(t *testing.T) {
	t.Parallel()
	path := filepath.Join(writeBook(t, pantryFiles), "a.md")
	client, command := startSubprocess(t)
	client.openDocument(path, "{{ runSpeed }}")
	for _, body := range []string{"{", "not JSON", "[]", "7", `{"id": 1}`, `{"jsonrpc": "2.0", "method": 5}`, "\xff"} {
		client.sendFrame(body)
		client.receiveUntil(func(m rawMessage) bool { return m.Error != nil })
	}
	for _, method := range []string{"unknown", "textDocument/didOpen", "textDocument/didChange", "$/cancelRequest"} {
		client.sendMessage(object{"method": method, "params": []int{1}})
		client.sendMessage(object{"method": method})
	}
	for _, method := range []string{"unknown", "textDocument/hover", "workspace/executeCommand"} {
		if response := client.call(method, object{"position": "here", "command": "x"}); response.Error == nil {
			t.Errorf("%s with invalid parameters returned %s", method, response.Result)
		}
	}
	for _, method := range positionMethods {
		for _, documentURI := range []uri.URI{uri.File(path), uri.File(path + ".missing"), "untitled:1"} {
			if response := client.call("textDocument/"+method,
				newPositionParams(documentURI, 1<<31-1, 1<<31-1)); response.Error != nil {
				t.Errorf("%s past the end of %s failed with code %d", method, documentURI, response.Error.Code)
			}
		}
	}
	hover := client.call("textDocument/hover", newPositionParams(uri.File(path), 0, 5))
	assertContains(t, []string{string(hover.Result)}, "runSpeed = 30")
	client.call("shutdown", nil)
	client.sendMessage(object{"method": "exit"})
	must(t, command.Wait())
}

func TestClosingTheLastFileOfABookEndsItsSession(t *testing.T) {
	t.Parallel()
	path := filepath.Join(writeBook(t, pantryFiles), "a.md")
	testenv.WriteFiles(t, filepath.Dir(path), map[string]string{"a.md": "{{ missingRule }}"})
	client := startInProcess(t)
	for range 2 {
		client.openDocument(path, "{{ missingRule }}")
		client.waitForDiagnostic("missingRule")
		client.sendMessage(object{
			"method": "textDocument/didClose", "params": object{"textDocument": object{"uri": uri.File(path)}},
		})
		// The saved file has the same error, so only the end of the session clears it.
		client.waitForDiagnostic(`"diagnostics":[]`)
	}
}

// An author types each prefix of a chapter, and the editor asks everything at its end.
func TestEveryPrefixOfAChapterIsAnswered(t *testing.T) {
	t.Parallel()
	path := filepath.Join(writeBook(t, pantryFiles), "b.md")
	client := startInProcess(t)
	client.openDocument(path, "")
	text := []rune(`é{{- range $t := where "Name" "Snap" data.traps }}[{{ (mouse $t.Name).name | printf "%s" ` +
		`}}](a.md#mice){.x}` +
		`{{ else }}7{{/* c */}}{{ end -}}`)
	for length := range len(text) + 1 {
		if testing.Short() && length%4 > 0 {
			continue
		}
		client.changeDocument(path, string(text[:length]))
		for _, method := range positionMethods {
			if response := client.call("textDocument/"+method,
				newPositionParams(uri.File(path), 0, length)); response.Error != nil {
				t.Errorf("%s after %q failed with code %d", method, string(text[:length]), response.Error.Code)
			}
		}
	}
}

// editingSession types at the end of a chapter of The Custodians.
type editingSession struct {
	*rawClient
	path, text string
	editCount  int
}

func newEditingSession(client *rawClient) *editingSession {
	s := &editingSession{rawClient: client}
	s.path = filepath.Join(copyCustodians(client.tb), "content", "custodians", "rulebook", "05-fighting.md")
	data, err := os.ReadFile(s.path)
	must(client.tb, err)
	s.text = string(data)
	s.openDocument(s.path, s.text)
	s.editAndWait()
	return s
}

// editAndWait types a different number, which compiles, and waits for the diagnostic that names it.
func (s *editingSession) editAndWait() {
	s.editCount++
	s.changeDocument(s.path, fmt.Sprintf("%s\nA rating of {{ given %d }}.\n", s.text, 7000+s.editCount))
	s.waitForDiagnostic(fmt.Sprint(7000 + s.editCount))
}

func TestMemoryIsFlatOverManyEdits(t *testing.T) {
	testenv.MarkIntegration(t)
	session := newEditingSession(startInProcess(t))
	measureHeapAfter := func(editCount int) uint64 {
		for range editCount {
			session.editAndWait()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before, after := measureHeapAfter(20), measureHeapAfter(1000)
	if t.Logf("the heap holds %d kB, and %d kB after 1,000 more edits", before>>10,
		after>>10); after > before+before/10 {
		t.Error("it grew by over a tenth")
	}
}

// BenchmarkEditCustodians compares a keystroke's round trips through the program with a run of its check command.
func BenchmarkEditCustodians(b *testing.B) {
	client, _ := startSubprocess(b)
	session := newEditingSession(client)
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			command := exec.Command(os.Args[0], "check", filepath.Dir(filepath.Dir(session.path)))
			command.Env = append(command.Environ(), "RULEBOOK_TEST_MAIN=1")
			must(b, command.Run())
		}
	})
	b.Run("diagnostics", func(b *testing.B) {
		for b.Loop() {
			session.editAndWait()
		}
	})
	for name, typed := range map[string]string{"rule completion": "{{ ba", "field completion": "{{ (bands 43).Cr"} {
		b.Run(name, func(b *testing.B) {
			params := newPositionParams(uri.File(session.path), strings.Count(session.text, "\n"), len(typed))
			for b.Loop() {
				session.changeDocument(session.path, session.text+typed)
				if result := session.call("textDocument/completion", params).Result; len(result) < 100 {
					b.Fatalf("got %s", result)
				}
			}
		})
	}
}

package serve_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rulebook/internal/app/build"
	"rulebook/internal/app/serve"
	"rulebook/internal/testenv/browser"
)

func TestMain(m *testing.M) {
	defer browser.Stop()
	m.Run()
}

// preview is a project's directory and its server.
type preview struct {
	tb             testing.TB
	directory, url string
	stop           func()
	client         http.Client
}

// newProject writes files, given as alternating names and texts, in a new directory.
func newProject(tb testing.TB, namesAndTexts ...string) *preview {
	tb.Helper()
	p := &preview{tb: tb, directory: tb.TempDir(), client: http.Client{Timeout: 30 * time.Second}}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		p.writeFile(pair[0], pair[1])
	}
	return p
}

func (p *preview) must(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

func (p *preview) getPath(name string) string { return filepath.Join(p.directory, name) }

func (p *preview) writeFile(name, text string) {
	p.tb.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.getPath(name)), 0o755))
	p.must(os.WriteFile(p.getPath(name), []byte(text), 0o644))
}

// replaceFile saves a file as many editors do, by renaming another over it.
func (p *preview) replaceFile(name, text string) {
	p.tb.Helper()
	p.writeFile(name+".tmp", text)
	p.must(os.Rename(p.getPath(name+".tmp"), p.getPath(name)))
}

// startServer previews a book of the project in this process.
func (p *preview) startServer(book string, games build.Games) *preview {
	p.tb.Helper()
	// A restarted server has the same address.
	listener, err := serve.Listen(cmp.Or(strings.Trim(strings.TrimPrefix(p.url, "http:"), "/"), "127.0.0.1:0"))
	p.must(err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		options := serve.Options{Path: p.getPath(book), Games: games, Log: io.Discard}
		if err := serve.Run(ctx, listener, options); err != nil {
			p.tb.Error(err)
		}
	}()
	p.url, p.stop = "http://"+listener.Addr().String()+"/", func() { cancel(); <-done }
	p.tb.Cleanup(p.stop)
	return p
}

func (p *preview) sendRequest(method, path, host string) (int, string) {
	p.tb.Helper()
	request, err := http.NewRequest(method, p.url+path, nil)
	p.must(err)
	request.Host = host
	response, err := p.client.Do(request)
	p.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	p.must(err)
	return response.StatusCode, string(body)
}

func (p *preview) getPage(path string) (int, string) {
	p.tb.Helper()
	return p.sendRequest(http.MethodGet, path, "")
}

type status struct{ Errors, Warnings, Notices []string }

func (s status) isClean() bool { return len(s.Errors)+len(s.Notices) == 0 }

func (s status) containsMessage(text string) bool {
	return strings.Contains(strings.Join(slices.Concat(s.Errors, s.Warnings, s.Notices), "\n"), text)
}

// waitForStatus reads the server's events until a status satisfies condition.
func (p *preview) waitForStatus(description string, condition func(status) bool) {
	p.tb.Helper()
	response, err := p.client.Get(p.url + ".preview/events")
	p.must(err)
	defer response.Body.Close()
	var last status
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			last = status{}
			if p.must(json.Unmarshal([]byte(data), &last)); condition(last) {
				return
			}
		}
	}
	p.tb.Fatalf("timed out waiting for %s; the last status was %+v", description, last)
}

// waitForText waits until page contains text, and the status has no error or notice.
func (p *preview) waitForText(page, text string) {
	p.tb.Helper()
	p.waitForStatus(text+" in "+page, func(s status) bool {
		_, body := p.getPage(page)
		return s.isClean() && strings.Contains(body, text)
	})
}

func (p *preview) waitForMessage(text string) {
	p.tb.Helper()
	p.waitForStatus(text, func(s status) bool { return s.containsMessage(text) })
}

func (p *preview) assertResponse(path string, code int, text string) {
	p.tb.Helper()
	if actual, body := p.getPage(path); actual != code || !strings.Contains(body, text) {
		p.tb.Errorf("/%s: expected status %d and %q, got %d:\n%.300s", path, code, text, actual, body)
	}
}

package serve

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
)

// The preview's own URLs. No output file's name starts with a dot.
const (
	previewPrefix = "/.preview/"
	eventsPath    = previewPrefix + "events"
	// PrintPath is the print view. Its scripts are under it, and its data under pagesPath.
	PrintPath = previewPrefix + "print"
	pagesPath = previewPrefix + "pages/"
)

const homePage = "index.html"

var (
	//go:embed status.js
	statusScript string
	//go:embed site.js
	siteScript string
	//go:embed print
	printFiles embed.FS
)

// handler serves the book's output from memory. It never opens a file.
type handler struct {
	states *stateBroadcaster
	// forPlayers selects the players' edition of downloads.
	forPlayers bool
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	switch {
	case !isLocalHost(r.Host):
		http.Error(w, "The preview answers only to localhost.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The preview is read-only.", http.StatusMethodNotAllowed)
	case r.URL.Path == eventsPath:
		h.serveEvents(w, r)
	case r.URL.Path == PrintPath:
		page, _ := printFiles.ReadFile("print/index.html") // It is embedded.
		sendFile(w, r, homePage, injectScript(page, "<script>"+statusScript+"</script>"))
	case strings.HasPrefix(r.URL.Path, PrintPath+"/"):
		data, _ := printFiles.ReadFile(strings.TrimPrefix(r.URL.Path, previewPrefix)) // A missing file is nil.
		sendFileIfFound(w, r, r.URL.Path, data)
	case strings.HasPrefix(r.URL.Path, pagesPath):
		h.servePageResource(w, r, strings.TrimPrefix(r.URL.Path, pagesPath))
	default:
		h.serveSite(w, r)
	}
}

func (h handler) serveSite(w http.ResponseWriter, r *http.Request) {
	s := h.states.waitUntil(r.Context(), func(*state) bool { return true })
	if s == nil {
		return
	}
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = homePage
	}
	data, found := s.files[name]
	switch {
	case found && path.Ext(name) == ".html":
		sendFile(w, r, name, injectSiteScript(data, s))
	case found:
		sendFile(w, r, name, data)
	case slices.Contains(s.downloads, name):
		h.serveDownload(w, r, name)
	case s.redirects[name] != "":
		http.Redirect(w, r, (&url.URL{Path: "/" + s.redirects[name]}).String(), http.StatusFound)
	case s.SiteVersion == "":
		sendPlaceholder(w, s, http.StatusServiceUnavailable, "The book will appear here when it builds.")
	default:
		sendPlaceholder(w, s, http.StatusNotFound, `The book has no such page. <a href="/">Go to its contents.</a>`)
	}
}

// serveDownload builds a file from the current sources, so it delays no reload and is never stale. A PDF cannot show
// a notice, so the request fails while the Go rules are outdated.
func (h handler) serveDownload(w http.ResponseWriter, r *http.Request, name string) {
	s := h.states.waitUntil(r.Context(), func(s *state) bool { return !s.isRecompiling })
	if s == nil {
		return
	}
	reasons := s.staleReasons
	if len(reasons) == 0 {
		result := callWorkerToCompletion(r, s, buildRequest{Kind: downloadArtifact, Name: name, Players: h.forPlayers})
		if data := result.Files[name]; data != nil {
			sendFile(w, r, name, data)
			return
		}
		reasons = result.Errors
	}
	http.Error(w, name+" cannot be built.\n\n"+strings.Join(reasons, "\n"), http.StatusServiceUnavailable)
}

func (h handler) servePageResource(w http.ResponseWriter, r *http.Request, name string) {
	s := h.states.waitUntil(r.Context(), func(s *state) bool { return s.pageIndex != nil || len(s.Errors) > 0 })
	if s == nil {
		return
	}
	data := s.pageIndex
	if name != pageIndexName {
		request := buildRequest{Kind: pageResourceArtifact, Name: name, Query: r.URL.Query()}
		data = callWorkerToCompletion(r, s, request).Files[name]
	}
	sendFileIfFound(w, r, name, data)
}

// callWorkerToCompletion ignores a browser's disconnection, since canceling a call would kill the worker's subprocess.
func callWorkerToCompletion(r *http.Request, s *state, request buildRequest) buildResult {
	return callWorker(context.WithoutCancel(r.Context()), s.worker, request)
}

// mediaTypes are those that a system's MIME table often lacks or has wrong.
var mediaTypes = map[string]string{
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".md":   "text/plain; charset=utf-8",
	".epub": "application/epub+zip",
}

// sendFileIfFound responds with 404 if data is nil.
func sendFileIfFound(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	if data == nil {
		http.NotFound(w, r)
	} else {
		sendFile(w, r, name, data)
	}
}

func sendFile(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	if mediaType, ok := mediaTypes[path.Ext(name)]; ok {
		w.Header().Set("Content-Type", mediaType)
	}
	w.Header().Set("ETag", `"`+computeChecksum(data)+`"`)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

// sendPlaceholder sends a page that reloads when the site changes.
func sendPlaceholder(w http.ResponseWriter, s *state, code int, markup string) {
	page := `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">` +
		`<title>Preview</title><link rel="icon" href="data:,"><body style="margin: 3rem; font-family: sans-serif">` +
		`<main>` + markup + `</main></body></html>`
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = w.Write(injectSiteScript([]byte(page), s)) // It fails only if the browser has disconnected.
}

func injectSiteScript(page []byte, s *state) []byte {
	const format = `<script data-site-version="%s">(() => {%s%s})();</script>`
	return injectScript(page, fmt.Sprintf(format, s.SiteVersion, statusScript, siteScript))
}

// injectScript inserts the element script at the end of the body of page.
func injectScript(page []byte, script string) []byte {
	end := bytes.LastIndex(page, []byte("</body>"))
	if end < 0 {
		end = len(page)
	}
	return slices.Concat(page[:end], []byte(script), page[end:])
}

// serveEvents sends the current status, and then that of each new state.
func (h handler) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.URL.Query().Has("print") {
		h.states.printViewCount.Add(1)
		defer h.states.printViewCount.Add(-1)
	}
	var sent *state
	for {
		if sent = h.states.waitUntil(r.Context(), func(s *state) bool { return s != sent }); sent == nil {
			return
		}
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", encodeJSON(sent.status))
		if http.NewResponseController(w).Flush() != nil {
			return
		}
	}
}

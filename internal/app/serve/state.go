package serve

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"rulebook/internal/app/workspace"
)

// status is the server-sent event that pages receive. It is Status in status.js.
type status struct {
	// SiteVersion is the checksum of the last site that was built, or "" before the first.
	SiteVersion string `json:"siteVersion"`
	// PagesVersion identifies the last layout of the printed pages, across restarts of the server.
	PagesVersion string   `json:"pagesVersion"`
	Errors       []string `json:"errors"`
	Warnings     []string `json:"warnings"`
	// Notices give the reasons why the pages may not match their sources.
	Notices []string `json:"notices"`
}

// state is all that a request needs. It is immutable once published.
type state struct {
	status
	files     map[string][]byte
	downloads []string
	// pageIndex is the JSON of a pageIndex, or nil before the first layout.
	pageIndex []byte
	redirects redirectMap
	worker    buildWorker
	// isRecompiling is set while worker may have old Go rules and is about to be replaced.
	isRecompiling bool
	// staleReasons say why worker has old Go rules and will not be replaced.
	staleReasons []string
}

// describeRules adds a notice whenever a figure may come from old Go rules.
func (s *state) describeRules(rules workspace.RulesState, hasOldRules bool) {
	switch {
	case rules.CannotRecompile != "":
		s.staleReasons = []string{rules.CannotRecompile}
		s.Notices = append(s.Notices, rules.CannotRecompile)
	case hasOldRules || rules.IsCompiling && rules.IsOutdated:
		s.isRecompiling, s.Errors = true, nil // The edit may fix the old rules' errors.
		s.Notices = append(s.Notices, "Recompiling the Go rules…")
	case rules.IsCompiling:
		s.isRecompiling = true
		s.Notices = append(s.Notices, "Making sure that the Go rules are current…")
	case rules.CompilerErrors != nil:
		s.staleReasons, s.Errors = rules.CompilerErrors, rules.CompilerErrors
		s.Notices = append(s.Notices, "The Go rules do not compile, so figures come from the last rules that did.")
	}
}

// stateBroadcaster passes the latest state from the event loop to the requests.
type stateBroadcaster struct {
	mu      sync.Mutex
	current *state
	// replaced is closed when current is replaced.
	replaced       chan struct{}
	printViewCount atomic.Int32
}

func newStateBroadcaster() *stateBroadcaster { return &stateBroadcaster{replaced: make(chan struct{})} }

func (b *stateBroadcaster) publish(s *state) {
	b.mu.Lock()
	defer b.mu.Unlock()
	close(b.replaced)
	b.current, b.replaced = s, make(chan struct{})
}

// waitUntil returns the first published state that satisfies condition, or nil if ctx ends first.
func (b *stateBroadcaster) waitUntil(ctx context.Context, condition func(*state) bool) *state {
	for {
		b.mu.Lock()
		current, replaced := b.current, b.replaced
		b.mu.Unlock()
		if current != nil && condition(current) {
			return current
		}
		select {
		case <-replaced:
		case <-ctx.Done():
			return nil
		}
	}
}

// statusLogger prints a status only when its messages change. That also keeps a log file inside the project from
// triggering builds endlessly.
type statusLogger struct {
	output       io.Writer
	lastMessages []string
}

func (l *statusLogger) logChanges(s status) {
	messages := slices.Concat(s.Errors, s.Warnings, s.Notices)
	if slices.Equal(messages, l.lastMessages) {
		return
	}
	for _, message := range messages {
		fmt.Fprintln(l.output, message)
	}
	if len(s.Errors) == 0 && len(s.Notices) == 0 && l.lastMessages != nil {
		fmt.Fprintln(l.output, "The preview is up to date.")
	}
	l.lastMessages = messages
}

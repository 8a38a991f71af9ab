package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"rulebook/internal/app/program"
)

const (
	// debounceDelay lets an editor finish the several steps of one save.
	debounceDelay = 10 * time.Millisecond
	// rootPollInterval is how often the project's root directory is checked, since no event reports its re-creation.
	rootPollInterval = 250 * time.Millisecond
)

// State describes a book's files and Go rules at one moment.
type State struct {
	// Version increases whenever a file changes.
	Version int
	Rules   RulesState
	// WatchWarning says why a change might be missed, or is "".
	WatchWarning string
}

// Monitor watches the files of one book, and recompiles the program when the book's Go rules change.
type Monitor struct {
	bookPath string
	watcher  *watcher
	rules    *goRules
	plan     watchPlan

	debounceTimer *time.Timer
	isDebouncing  bool

	state              atomic.Pointer[State]
	changed            chan struct{}
	directoriesToWatch chan []string
	stop               context.CancelFunc
	stopped            chan struct{}
}

// StartMonitor watches the book at bookPath until Close is called.
func StartMonitor(bookPath string, finder program.Finder) (*Monitor, error) {
	plan, ok := readWatchPlan(bookPath)
	if !ok {
		plan.root = RealPath(bookPath)
	}
	watcher, err := newWatcher()
	if err != nil {
		return nil, err
	}
	watcher.watchProject(plan.root)
	ctx, stop := context.WithCancel(context.Background())
	m := &Monitor{
		bookPath: bookPath, watcher: watcher, rules: newGoRules(finder, plan.root), plan: plan,
		debounceTimer: time.NewTimer(debounceDelay), stop: stop,
		changed: make(chan struct{}, 1), directoriesToWatch: make(chan []string), stopped: make(chan struct{}),
	}
	m.debounceTimer.Stop()
	m.addDirectories(plan.directories)
	if plan.usesGo {
		m.rules.findEditsSinceBuild(plan.root)
		m.rules.startCompilingIfNeeded(ctx)
	}
	m.updateState(1)
	go m.run(ctx)
	return m, nil
}

// State returns the current state. Its Version may be ahead of the last signal of Changed.
func (m *Monitor) State() State { return *m.state.Load() }

// Changed signals that State has changed, after a burst of file events has been debounced.
func (m *Monitor) Changed() <-chan struct{} { return m.changed }

// WatchDirectories adds the directories, by real path, that a build read files from, which may be skipped ones.
func (m *Monitor) WatchDirectories(directories []string) {
	select {
	case m.directoriesToWatch <- directories:
	case <-m.stopped:
	}
}

// Close stops watching, and removes the recompiled executables.
func (m *Monitor) Close() {
	m.stop()
	<-m.stopped
	m.rules.close()
	_ = m.watcher.Close() // Nothing depends on it any longer.
}

func (m *Monitor) run(ctx context.Context) {
	defer close(m.stopped)
	rootPoll := time.NewTicker(rootPollInterval)
	defer rootPoll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-m.watcher.Events:
			for _, path := range m.watcher.handleEvent(event) {
				m.recordChange(path)
			}
		case <-m.watcher.Errors: //nolint:errcheck // Any error means that events were lost.
			m.rewatchProject()
		case <-rootPoll.C:
			if !m.watcher.isWatchingRoot(m.plan.root) {
				m.rewatchProject()
			}
		case directories := <-m.directoriesToWatch:
			m.watchDirectories(directories)
		case <-m.debounceTimer.C:
			m.finishDebouncing(ctx)
		case result := <-m.rules.results:
			m.addDirectories(m.rules.finishCompiling(result))
			m.updateState(0)
			m.signalChange()
		}
	}
}

// rewatchProject handles the case that any file may have changed without an event.
func (m *Monitor) rewatchProject() {
	m.watcher.watchProject(m.plan.root)
	m.recordChange(filepath.Join(m.plan.root, "go.mod"))
}

// recordChange starts the debounce timer only for the first event of a burst, so that a file that is written
// continuously cannot delay builds indefinitely.
func (m *Monitor) recordChange(path string) {
	m.rules.recordChange(path)
	m.updateState(1)
	if !m.isDebouncing {
		m.isDebouncing = true
		m.debounceTimer.Reset(debounceDelay)
	}
}

// finishDebouncing signals before it reads the plan again, which would otherwise delay every build.
func (m *Monitor) finishDebouncing(ctx context.Context) {
	m.isDebouncing = false
	m.signalChange()
	usedGo := m.plan.usesGo
	if plan, ok := readWatchPlan(m.bookPath); ok {
		m.plan = plan
		m.watchDirectories(plan.directories)
	}
	if m.plan.usesGo {
		m.rules.startCompilingIfNeeded(ctx)
	}
	if m.plan.usesGo != usedGo {
		m.updateState(0)
		m.signalChange()
	}
}

// watchDirectories counts a new directory as a change, since its files may have changed before it was watched.
func (m *Monitor) watchDirectories(directories []string) {
	if m.addDirectories(directories) {
		m.updateState(1)
		m.signalChange()
	}
}

func (m *Monitor) addDirectories(directories []string) (anyAdded bool) {
	previousCount := len(m.watcher.directories)
	for _, directory := range directories {
		m.watcher.addDirectory(directory)
	}
	return len(m.watcher.directories) > previousCount
}

func (m *Monitor) updateState(versionIncrement int) {
	state := State{Version: versionIncrement}
	if previous := m.state.Load(); previous != nil {
		state.Version += previous.Version
	}
	if m.plan.usesGo {
		state.Rules = m.rules.getState()
	}
	state.Rules.Executable = m.rules.executable
	if m.watcher.watchError != nil {
		state.WatchWarning = fmt.Sprintf("Some changes will not be detected: %v.", m.watcher.watchError)
	}
	m.state.Store(&state)
}

func (m *Monitor) signalChange() {
	select {
	case m.changed <- struct{}{}:
	default: // A signal is already pending.
	}
}

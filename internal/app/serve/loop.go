package serve

import (
	"context"
	"slices"
	"time"

	"rulebook/internal/app/workspace"
)

// slowBuildDelay is how long a build may take before pages show a notice.
const slowBuildDelay = 1500 * time.Millisecond

// eventLoop schedules builds and publishes their results. Builds run in other goroutines, so a slow one never delays
// a notice.
type eventLoop struct {
	options   Options
	monitor   *workspace.Monitor
	states    *stateBroadcaster
	logger    statusLogger
	artifacts artifactStore
	worker    buildWorker

	// files is the monitor's state at its last signal. builtVersion is the Version that the current build started from.
	files        workspace.State
	builtVersion int
	// results is nil unless request is running. queue holds the artifacts still to build from the same sources.
	results chan buildResult
	request buildRequest
	queue   []artifactKind

	slowTimer                   *time.Timer
	isSlow, wasLastBuildDropped bool
	// hasOldRules is set from a recompilation until its worker has built the site.
	hasOldRules bool
}

func newEventLoop(options Options, monitor *workspace.Monitor, states *stateBroadcaster) *eventLoop {
	options.Log = workspace.SynchronizeWriter(options.Log)
	return &eventLoop{
		options: options, monitor: monitor, states: states, logger: statusLogger{output: options.Log},
		worker: BuildService.NewLocalWorker(options.Games, options.Path), slowTimer: time.NewTimer(slowBuildDelay),
	}
}

func (l *eventLoop) run(ctx context.Context) {
	defer func() { l.worker.Close() }()
	for l.applyMonitorState(); ; {
		l.startNextBuild(ctx)
		l.publishState()
		select {
		case <-ctx.Done():
			return
		case <-l.monitor.Changed():
			l.applyMonitorState()
		case <-l.slowTimer.C:
			l.isSlow = true
		case result := <-l.results:
			l.finishBuild(result)
		}
	}
}

func (l *eventLoop) applyMonitorState() {
	previousExecutable := l.files.Rules.Executable
	if l.files = l.monitor.State(); l.files.Rules.Executable != previousExecutable {
		l.worker.Close()
		l.worker = BuildService.NewSubprocessWorker(l.files.Rules.Executable, l.options.Path, l.options.Log)
		l.results, l.builtVersion, l.hasOldRules = nil, 0, true // The old worker's result is discarded.
	}
}

func (l *eventLoop) startNextBuild(ctx context.Context) {
	recompile := l.builtVersion != l.files.Version
	if l.results != nil || !recompile && len(l.queue) == 0 {
		return
	}
	if recompile {
		l.builtVersion, l.queue = l.files.Version, []artifactKind{siteArtifact, pagesArtifact}
		if l.states.printViewCount.Load() > 0 { // The artifact that is on screen is built first.
			slices.Reverse(l.queue)
		}
		l.slowTimer.Reset(slowBuildDelay)
	}
	request := buildRequest{Kind: l.queue[0], Recompile: recompile, Players: l.options.Players}
	results, worker := make(chan buildResult, 1), l.worker
	l.results, l.request, l.queue = results, request, l.queue[1:]
	go func() { results <- callWorker(ctx, worker, request) }()
}

func (l *eventLoop) finishBuild(result buildResult) {
	l.results = nil
	if l.request.Recompile {
		// A build during which a file changed may have read half of it. Dropping at most one build in a row keeps the
		// pages updating under continuous edits.
		l.wasLastBuildDropped = l.monitor.State().Version != l.builtVersion && !l.wasLastBuildDropped
		go l.monitor.WatchDirectories(result.Directories)
		if l.wasLastBuildDropped {
			l.queue = nil
			return
		}
		l.isSlow = false
		l.slowTimer.Stop()
	}
	if result.CompileFailed {
		l.queue = nil
	}
	l.hasOldRules = l.hasOldRules && l.request.Kind != siteArtifact && !result.CompileFailed
	l.artifacts.addResult(l.request, result)
}

func (l *eventLoop) publishState() {
	s := l.artifacts.newState()
	if s.SiteVersion == "" && len(s.Errors) == 0 && !l.isSlow {
		return // Requests wait for the first build.
	}
	s.worker = l.worker
	s.describeRules(l.files.Rules, l.hasOldRules)
	if l.files.WatchWarning != "" {
		s.Notices = append(s.Notices, l.files.WatchWarning)
	}
	if l.isSlow {
		s.Notices = append(s.Notices, "The book is still being built.")
	}
	l.logger.logChanges(s.status)
	l.states.publish(s)
}

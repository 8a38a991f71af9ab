package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

func TestReportComparesMedians(t *testing.T) {
	newJob := func(seconds ...float64) *job {
		return &job{
			name: "Job", seconds: seconds, cpuSeconds: seconds, peakBytes: []float64{1e8, 2e8}, outputBytes: 3e6,
		}
	}
	measured, slowPeer, fastPeer := newJob(9, 1, 2), newJob(80), newJob(100, 20, 40, 1)
	s := &suite{jobs: []*job{measured}, growthRows: []*growthRow{
		{name: "Linear", smallSize: 3, small: measured, large: fastPeer},
		{name: "Broken", err: errors.New("over\nthe limit")},
	}}
	s.addSpeedup("Speedup", measured, slowPeer, fastPeer)
	var report strings.Builder
	s.writeReport(&report)
	for _, expected := range []string{
		"| Job | 2.000 s | 1.000–9.000 s | 200 MB | 3.0 MB |", "| Speedup | 15.00× |",
		"| Linear | 3; 30 | 2.00 s; 30.00 s | 15.0× | 1.0× |", "FAILED: over the limit |",
	} {
		if !strings.Contains(report.String(), expected) {
			t.Errorf("expected %q in:\n%s", expected, &report)
		}
	}
}

func TestEveryToolBuildsItsProject(t *testing.T) {
	for _, peer := range []string{"chromium", "typst", "pandoc", "mdbook", "hugo"} {
		testenv.RequireProgram(t, peer)
	}
	directory, root := t.TempDir(), testenv.GetRoot(t)
	program := testenv.BuildProgram(t, root, "./cmd/rulebook")
	testenv.WriteFiles(t, directory, map[string]string{
		"patterns": "1b", "corpus/one.md": "# One\n\nBraces {{ stay text.\n", "corpus/more/two too.md": "# Two\n",
	})
	var report strings.Builder
	err := runBenchmark(options{
		corpus: filepath.Join(directory, "corpus"), patterns: filepath.Join(directory, "patterns"), project: root,
		rulebook: program, baseline: program, runCount: 1, imageCount: 2, imageWidth: 60, sizeDivisor: 50,
	}, &report, io.Discard)
	if err != nil || !strings.HasPrefix(report.String(), "8 words in 2 files") ||
		strings.Contains(report.String(), "FAILED") {
		t.Errorf("got %v and:\n%s", err, &report)
	}
}

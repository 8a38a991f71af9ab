// Bench times Rulebook beside Typst, mdBook and Hugo, and measures how its time grows with the input. It prints the
// results as Markdown tables. docs/performance.md has the method.
//
//	go run ./tools/bench -rulebook bin/rulebook CORPUS
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// options are the command's arguments.
type options struct {
	corpus, rulebook, baseline, patterns, project string
	// groups names those to run, or is empty for all.
	groups                           []string
	runCount, imageCount, imageWidth int
	// sizeDivisor shrinks the generated books, for a quick trial.
	sizeDivisor int
}

// A group adds related jobs to a suite.
type group struct {
	name    string
	addJobs func(*suite) error
}

var groups = []group{
	{"page", addOnePage}, {"corpus", addCorpus}, {"notes", addNotes}, {"images", addImages},
	{"preview", addPreviews}, {"calls", addRuleCalls}, {"growth", addGrowthCases},
}

func main() {
	var o options
	var groupNames []string
	for _, g := range groups {
		groupNames = append(groupNames, g.name)
	}
	flag.StringVar(&o.rulebook, "rulebook", "rulebook",
		"the `program` to time; its peers and chromium are found on PATH")
	flag.StringVar(&o.baseline, "baseline", "", "an earlier release's `program`, to compare check with")
	flag.StringVar(&o.patterns, "patterns", "/usr/share/hyphen/hyph_en_US.dic", "hyphenation pattern `file`")
	flag.StringVar(&o.project, "project", ".", "the `directory` that holds content/custodians")
	flag.Func("only", "run only these `groups` of jobs: "+strings.Join(groupNames, ","), func(list string) error {
		o.groups = strings.Split(list, ",")
		if slices.ContainsFunc(o.groups, func(name string) bool { return !slices.Contains(groupNames, name) }) {
			return errors.New("unknown group")
		}
		return nil
	})
	flag.IntVar(&o.runCount, "runs", 5, "how many times to run each job")
	flag.IntVar(&o.imageCount, "images", 120, "how many images are in the larger illustrated book")
	flag.IntVar(&o.imageWidth, "image-width", 2550, "their width in `pixels`")
	flag.IntVar(&o.sizeDivisor, "shrink", 1, "divide the size of the other generated books by this `factor`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] CORPUS")
		flag.PrintDefaults()
	}
	flag.Parse()
	if o.corpus = flag.Arg(0); flag.NArg() != 1 || min(o.runCount, o.sizeDivisor) < 1 ||
		min(o.imageCount, o.imageWidth) < 2 {
		flag.Usage()
		os.Exit(2)
	}
	if err := runBenchmark(o, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runBenchmark(o options, output, progress io.Writer) (err error) {
	directory, err := os.MkdirTemp("", "rulebook-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(directory)) }()

	s, err := newSuite(o, directory)
	if err != nil {
		return err
	}
	for _, g := range groups {
		if len(o.groups) == 0 || slices.Contains(o.groups, g.name) {
			fmt.Fprintln(progress, "preparing", g.name)
			if err := g.addJobs(s); err != nil {
				return fmt.Errorf("%s: %w", g.name, err)
			}
		}
	}
	// Interleaving the jobs spreads any temporary load of the machine over them all.
	for round := range o.runCount {
		fmt.Fprintf(progress, "round %d of %d\n", round+1, o.runCount)
		for _, j := range s.jobs {
			if err := j.measure(); err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
		}
		for _, row := range s.growthRows {
			row.measure()
		}
	}
	for _, session := range s.editSessions {
		fmt.Fprintln(progress, "measuring", session.name)
		if err := session.measure(o.runCount); err != nil {
			return err
		}
	}
	s.writeReport(output)
	return nil
}

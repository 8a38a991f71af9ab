package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

// suite holds the jobs to run, and the comparisons to report.
type suite struct {
	options
	// directory holds a project for each job.
	directory   string
	description string
	text        *corpus
	hyphenation []byte

	jobs         []*job
	editSessions []*editSession
	ratios       []ratio
	growthRows   []*growthRow
	notes        []string
}

// A ratio is a row of the comparison table. compute is called after the jobs have run.
type ratio struct {
	name    string
	compute func() float64
}

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\d+`)

func newSuite(o options, directory string) (s *suite, err error) {
	s = &suite{options: o, directory: directory}
	var corpusError, patternsError error
	s.text, corpusError = readCorpus(o.corpus)
	s.hyphenation, patternsError = os.ReadFile(o.patterns)
	if s.rulebook, err = findProgram(o.rulebook); o.baseline != "" && err == nil {
		s.baseline, err = findProgram(o.baseline)
	}
	if err := errors.Join(corpusError, patternsError, err); err != nil {
		return nil, err
	}
	s.description = fmt.Sprintf("%d words in %d files; %d runs each on %d cores (%s/%s)",
		s.text.wordCount, len(s.text.chapters), o.runCount, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, command := range [][]string{{"typst", "--version"}, {"mdbook", "--version"}, {"hugo", "version"}} {
		if output, _, err := runCommand("", command...); err == nil { // A job that needs a missing peer reports it.
			s.description += "; " + command[0] + " " + versionPattern.FindString(output)
		}
	}
	return s, nil
}

// findProgram returns the absolute path of program.
func findProgram(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (s *suite) getPath(project string) string { return filepath.Join(s.directory, project) }

// writeProjects writes the files of each project, by its name.
func (s *suite) writeProjects(projects map[string]map[string][]byte) (err error) {
	for name, files := range projects {
		err = errors.Join(err, writeProject(s.getPath(name), files))
	}
	return err
}

func (s *suite) addJob(name, project string, command ...string) *job {
	j := &job{name: name, directory: s.getPath(project), command: command, writesOutput: true}
	s.jobs = append(s.jobs, j)
	return j
}

func (s *suite) addRulebookJob(name, project, formats string) *job {
	return s.addJob("Rulebook: "+name, project, s.rulebook, "build", "--out", outputDirectory, "--format", formats)
}

// addTypstJob spares Typst the search for system fonts, which Rulebook does only for a missing glyph.
func (s *suite) addTypstJob(name, project string) *job {
	return s.addJob("Typst: "+name, project,
		"typst", "compile", "--ignore-system-fonts", "book.typ", outputDirectory+"/book.pdf")
}

func (s *suite) addRatio(name string, compute func() float64) {
	s.ratios = append(s.ratios, ratio{name, compute})
}

// addSpeedup compares the median time of the fastest of peers with that of measured.
func (s *suite) addSpeedup(name string, measured *job, peers ...*job) {
	s.addRatio(name, func() float64 {
		fastest := peers[0].getMedianSeconds()
		for _, peer := range peers {
			fastest = min(fastest, peer.getMedianSeconds())
		}
		return fastest / measured.getMedianSeconds()
	})
}

// shrinkCount applies -shrink to count.
func (s *suite) shrinkCount(count int) int { return max(1, count/s.sizeDivisor) }

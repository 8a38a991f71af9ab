package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// job is one command, and the measurements of its runs.
type job struct {
	name string
	// directory is where command runs. If writesOutput is set, it must write to outputDirectory there.
	directory        string
	command          []string
	writesOutput     bool
	expectedExitCode int
	// cacheDirectory holds Rulebook's converted images, or is "" for no cache.
	cacheDirectory string
	// editedFile gains a sentence before each run, or is "".
	editedFile string

	seconds, cpuSeconds, peakBytes []float64
	outputBytes                    float64
}

const outputDirectory = "out"

// measure times one whole process, which starts with an empty output directory.
func (j *job) measure() error {
	outputPath := filepath.Join(j.directory, outputDirectory)
	err := errors.Join(os.RemoveAll(outputPath), os.Mkdir(outputPath, 0o755),
		os.Setenv("RULEBOOK_CACHE", cmp.Or(j.cacheDirectory, "off")))
	if j.editedFile != "" {
		path := filepath.Join(j.directory, j.editedFile)
		text, readError := os.ReadFile(path)
		err = errors.Join(err, readError, os.WriteFile(path, append(text, "One more sentence.\n"...), 0o644))
	}
	if err != nil {
		return err
	}
	start := time.Now()
	_, state, err := runCommand(j.directory, j.command...)
	if state.ExitCode() != j.expectedExitCode {
		return cmp.Or(err, fmt.Errorf("it succeeded, but exit code %d was expected", j.expectedExitCode))
	}
	j.seconds = append(j.seconds, time.Since(start).Seconds())
	j.cpuSeconds = append(j.cpuSeconds, (state.UserTime() + state.SystemTime()).Seconds())
	j.peakBytes = append(j.peakBytes, getPeakMemory(state))
	if j.outputBytes, err = measureDirectorySize(outputPath); err == nil && j.writesOutput && j.outputBytes == 0 {
		return errors.New("it wrote nothing")
	}
	return err
}

// runCommand returns the command's combined output. The state is nil if it did not start.
func runCommand(directory string, command ...string) (string, *os.ProcessState, error) {
	process := exec.Command(command[0], command[1:]...)
	process.Dir = directory
	output, err := process.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.2000s", filepath.Base(command[0]), err, output)
	}
	return strings.TrimSpace(string(output)), process.ProcessState, err
}

func measureDirectorySize(directory string) (size float64, err error) {
	err = filepath.WalkDir(directory, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += float64(info.Size())
		}
		return err
	})
	return size, err
}

func (j *job) getMedianSeconds() float64 { return computeMedian(j.seconds) }
func (j *job) getPeakBytes() float64     { return slices.Max(j.peakBytes) }

func computeMedian(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// placeholder is the paragraph that each save replaces.
const placeholder = "Bookmarked."

// An editSession saves a chapter repeatedly while a tool watches it.
type editSession struct {
	name string
	// command runs in directory, where file contains the placeholder.
	directory, file string
	command         []string
	// watch waits until the tool is ready, and returns a function that waits until it has laid out a text.
	watch func(ctx context.Context, output *bufio.Scanner) (waitForText func(text string) error, err error)

	seconds []float64
}

// measure times saves, each of which makes the paragraph longer and so moves all that follows it.
func (s *editSession) measure(saves int) error {
	const timeout = 5 * time.Minute
	path := filepath.Join(s.directory, s.file)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(context.Background(), timeout)
	defer stop()
	process := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	process.Dir, process.Stderr = s.directory, process.Stdout
	if err := process.Start(); err != nil {
		return err
	}
	defer func() {
		if process.Process.Signal(os.Interrupt) != nil {
			stop()
		}
		_ = process.Wait() // It was interrupted, so its status is irrelevant.
	}()
	waitForText, err := s.watch(ctx, bufio.NewScanner(output))
	for n := 0; n <= saves && err == nil; n++ {
		time.Sleep(time.Second) // An author pauses between saves.
		words := "Edit" + strings.Repeat("s", n) + "."
		edited := bytes.Replace(text, []byte(placeholder),
			[]byte(words+strings.Repeat("\nThe road runs on past the old mill, and down to the ford.", n)), 1)
		start := time.Now()
		if err = os.WriteFile(path, edited, 0o644); err == nil {
			err = waitForText(words)
		}
		if n > 0 { // The first save only scrolls to the page.
			s.seconds = append(s.seconds, time.Since(start).Seconds())
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

// readLineContaining returns what follows text in the next line that contains it.
func readLineContaining(lines *bufio.Scanner, text string) (string, error) {
	last := ""
	for lines.Scan() {
		if _, rest, ok := strings.Cut(lines.Text(), text); ok {
			return rest, nil
		}
		last = lines.Text()
	}
	return "", fmt.Errorf("the output ended without %q; its last line was %q", text, last)
}

// watchTypst stops the clock when the PDF is written. No viewer opens it.
func watchTypst(_ context.Context, output *bufio.Scanner) (func(string) error, error) {
	waitForText := func(string) error {
		result, err := readLineContaining(output, "] compiled ")
		if strings.Contains(result, "error") {
			return errors.New("compiled " + result)
		}
		return err
	}
	return waitForText, waitForText("")
}

// waitForPaintScript resolves once a frame has been painted with a text in the viewport.
const waitForPaintScript = `new Promise((resolve) => {
	const isVisible = (run) => run.getBoundingClientRect().top > 0 && run.getBoundingClientRect().top < innerHeight;
	const containsText = (paper) =>
		[...paper.shadowRoot.querySelectorAll("[aria-label]")]
			.some((run) => run.ariaLabel.includes(%q) && isVisible(run));
	const check = () => [...document.querySelectorAll("figure > div")].some(containsText)
		? requestAnimationFrame(() => setTimeout(resolve))
		: document.addEventListener("rulebook:painted", check, {once: true});
	check();
})`

// watchPrintView stops the clock when Chromium has drawn the page.
func watchPrintView(ctx context.Context, output *bufio.Scanner) (func(string) error, error) {
	address, err := readLineContaining(output, "The printed pages are at ")
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = readLineContaining(output, "\n") // No line contains a newline, so this drains the pipe.
	}()
	// Both end with ctx.
	browser, _ := chromedp.NewExecAllocator(ctx,
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.DisableGPU, chromedp.WindowSize(1280, 800))...)
	tab, _ := chromedp.NewContext(browser)
	waitForText := func(text string) error {
		_, err := chromedp.Run(tab, chromedp.Evaluate[chromedp.Void](fmt.Sprintf(waitForPaintScript, text),
			chromedp.EvalAwaitPromise))
		return err
	}
	if _, err := chromedp.Run(tab, chromedp.Navigate(address)); err != nil {
		return nil, err
	}
	return waitForText, waitForText("")
}

// addPreviewComparison inserts the placeholder in the middle of the book's largest chapter. Typst gets the book's built
// Markdown, converted by pandoc.
func addPreviewComparison(s *suite, name, directory, book, document string, chapters []string) (err error) {
	rulebook := s.rulebook
	texts := map[string][]byte{}
	for _, chapter := range chapters {
		if texts[chapter], err = os.ReadFile(filepath.Join(directory, chapter)); err != nil {
			return err
		}
	}
	largest := slices.MaxFunc(chapters, func(a, b string) int { return len(texts[a]) - len(texts[b]) })
	text := texts[largest]
	middle := len(text)
	if heading := bytes.Index(text[len(text)/2:], []byte("\n\n##")); heading >= 0 {
		middle = len(text)/2 + heading
	}
	if err := writeProject(directory, map[string][]byte{largest: slices.Concat(text[:middle],
		[]byte("\n\n"+placeholder), text[middle:])}); err != nil {
		return err
	}
	// Typst works outside the project, whose every file the preview watches.
	built := directory + "-typst"
	if _, _, err := runCommand(directory, rulebook, "build", book, "--format", "md", "--out", built); err != nil {
		return err
	}
	markdown, _ := filepath.Glob(filepath.Join(built, "*", document))
	if len(markdown) != 1 {
		return fmt.Errorf("%s did not build one %s", name, document)
	}
	built = filepath.Dir(markdown[0])
	preview := &editSession{
		name: "Rulebook: save to painted page, " + name, directory: directory, file: largest, watch: watchPrintView,
		command: []string{rulebook, "serve", book, "--addr", "127.0.0.1:0"},
	}
	typst := &editSession{
		name: "typst watch: save to written PDF, " + name, directory: built, file: "book.typ", watch: watchTypst,
		command: []string{"typst", "watch", "--ignore-system-fonts", "book.typ", "book.pdf"},
	}
	s.editSessions = append(s.editSessions, preview, typst)
	s.addRatio("A save in "+name+": typst watch's time over ours",
		func() float64 { return computeMedian(typst.seconds) / computeMedian(preview.seconds) })
	return convertToTypst(built, []string{filepath.Base(markdown[0])})
}

// addPreviews prepares The Custodians and the corpus, each in its own project.
func addPreviews(s *suite) error {
	const book = "content/custodians"
	custodians, corpusProject := s.getPath("custodians"), s.getPath("watched")
	chapters, err := fs.Glob(os.DirFS(s.project), book+"/rulebook/*.md")
	err = errors.Join(err, writeProject(corpusProject, s.text.generateRulebookProject(1, s.hyphenation)))
	for _, directory := range []string{book, "templates/custodians"} {
		err = errors.Join(err,
			os.CopyFS(filepath.Join(custodians, directory), os.DirFS(filepath.Join(s.project, directory))))
	}
	if err != nil {
		return err
	}
	var corpusChapters []string
	for _, chapter := range s.text.chapters {
		corpusChapters = append(corpusChapters, "part-1/"+chapter)
	}
	return errors.Join(
		addPreviewComparison(s, "The Custodians", custodians, book, "rulebook.md", chapters),
		addPreviewComparison(s, "the corpus", corpusProject, ".", "*.md", corpusChapters))
}

package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"rulebook/internal/parallel"
)

// phoneImageCount is the number of images in the chapter that a phone loads.
const phoneImageCount = 10

// generateIllustratedBook returns a one-column book of the first count images, for Rulebook and Typst.
func generateIllustratedBook(count int, settings string) map[string][]byte {
	text := strings.Repeat(sentence, 12)
	markdown, typst := "# Plates\n\n",
		"#set page(paper: \"a4\", margin: 18mm, numbering: \"1\")\n#set text(size: 10pt)\n= Plates\n\n"
	for n := range count {
		markdown += fmt.Sprintf("%s\n\n![A plate](%s){width=100%%}\n\n", text, getImageName(n))
		typst += fmt.Sprintf("%s\n\n#image(%q, width: 100%%, alt: \"A plate\")\n\n", text, getImageName(n))
	}
	return map[string][]byte{
		"plates.md": []byte(markdown), "book.typ": []byte(typst),
		"book.toml": []byte("title = \"Plates\"\ncolumns = 1\nmargin = \"18mm\"\n" + settings),
	}
}

// writeIllustratedBook writes a project under directory, with hard links to the images there.
func writeIllustratedBook(directory, name string, count int, settings string) (string, error) {
	project := filepath.Join(directory, name)
	errs := []error{
		writeProject(project, generateIllustratedBook(count, settings)), os.Mkdir(filepath.Join(project, "art"), 0o755),
	}
	for n := range count {
		errs = append(errs, os.Link(filepath.Join(directory, getImageName(n)), filepath.Join(project, getImageName(n))))
	}
	return project, errors.Join(errs...)
}

func writeImages(directory string, count, width int) error {
	errs := make([]error, count)
	parallel.For(count, func(n int) {
		data, err := generateImage(n, width)
		errs[n] = errors.Join(err, writeProject(directory, map[string][]byte{getImageName(n): data}))
	})
	return errors.Join(errs...)
}

// addIllustratedBook adds the jobs for a book of count images.
func addIllustratedBook(s *suite, count int) error {
	screenProject, printProject := fmt.Sprint("screen", count), fmt.Sprint("print", count)
	_, screenError := writeIllustratedBook(s.directory, screenProject, count, "")
	_, printError := writeIllustratedBook(s.directory, printProject, count, "bleed = \"3mm\"\n")
	if err := errors.Join(screenError, printError); err != nil {
		return err
	}
	name := fmt.Sprintf("%d images", count)
	screen := s.addRulebookJob(name+", screen PDF", screenProject, "pdf")
	edited := s.addRulebookJob(name+", screen PDF after a text edit", screenProject, "pdf")
	forPrint := s.addRulebookJob(name+", print PDF", printProject, "pdf")
	typst := s.addTypstJob(name, screenProject)
	s.addSpeedup(name+": Typst's time over ours for the screen", screen, typst)
	s.addSpeedup(name+": Typst's time over ours for print", forPrint, typst)
	s.addSpeedup(name+": the first time over that after a text edit", edited, screen)
	edited.cacheDirectory = s.getPath(fmt.Sprint("cache", count))
	warmUp := *edited // This run fills the cache.
	edited.editedFile = "plates.md"
	return warmUp.measure()
}

// measurePhoneBytes counts the bytes that a server sends for a whole chapter, to a viewport of 390 CSS pixels with a
// device pixel ratio of 3.
func measurePhoneBytes(directory, rulebook string) (float64, error) {
	project, err := writeIllustratedBook(directory, "phone", phoneImageCount, "")
	if err != nil {
		return 0, err
	}
	site := job{
		name: "the site", directory: project,
		command: []string{rulebook, "build", "--out", outputDirectory, "--format", "html"},
	}
	if err := site.measure(); err != nil {
		return 0, err
	}
	// A window cannot be as narrow as a phone, so the page is in an iframe that is tall enough for every image.
	const frame = `<iframe src="plates.html" width="390" height="12000"></iframe>`
	var sent, imageCount atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := filepath.Join(project, outputDirectory, "phone", filepath.FromSlash(r.URL.Path))
		if r.URL.Path == "/phone" {
			_, _ = io.WriteString(w, frame)
			return
		}
		if info, err := os.Stat(file); err == nil {
			if sent.Add(info.Size()); strings.HasPrefix(r.URL.Path, "/images/") {
				imageCount.Add(1)
			}
		}
		w.Header().Set("Cache-Control", "max-age=600") // as on GitHub Pages
		http.ServeFile(w, r, file)
	}))
	defer server.Close()
	command := []string{
		"chromium", "--headless", "--user-data-dir=" + filepath.Join(directory, "browser"), "--dump-dom",
		"--force-device-scale-factor=3", "--window-size=500,12000", "--virtual-time-budget=10000",
	}
	if os.Geteuid() == 0 { // Chromium cannot start as root with its sandbox.
		command = append(command, "--no-sandbox")
	}
	_, _, err = runCommand(project, append(command, server.URL+"/phone")...)
	if err == nil && imageCount.Load() < phoneImageCount {
		err = fmt.Errorf("the phone fetched only %d images", imageCount.Load())
	}
	return float64(sent.Load()), err
}

func addImages(s *suite) error {
	if err := writeImages(s.directory, max(s.imageCount, phoneImageCount), s.imageWidth); err != nil {
		return err
	}
	for _, count := range []int{max(1, s.imageCount/growthFactor), s.imageCount} {
		if err := addIllustratedBook(s, count); err != nil {
			return err
		}
	}
	sentBytes, err := measurePhoneBytes(s.directory, s.rulebook)
	s.notes = append(s.notes,
		fmt.Sprintf("A phone is sent %.2f MB for a chapter of %d images.", sentBytes/megabyte, phoneImageCount))
	return err
}

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	// largeCopyCount is how many copies of the corpus make the large book.
	largeCopyCount = 10
	sentence       = "The road runs on past the old mill, and down to the ford. "
)

func addOnePage(s *suite) error {
	body := strings.Repeat(strings.Repeat(sentence, 8)+"\n\n", 6)
	s.addSpeedup("One page: Typst's time over ours",
		s.addRulebookJob("one page to PDF", "page", "pdf"), s.addTypstJob("one page to PDF", "page-typst"))
	return s.writeProjects(map[string]map[string][]byte{
		"page": (&corpus{files: map[string][]byte{"road.md": []byte("# Road\n\n" +
			body)}}).generateRulebookProject(1, s.hyphenation),
		"page-typst": {"book.typ": []byte(typstPreamble + "= Road\n\n" + body)},
	})
}

func addCorpus(s *suite) error {
	pdf, typst := s.addRulebookJob("PDF", "corpus", "pdf"), s.addTypstJob("PDF", "corpus-typst")
	site := s.addRulebookJob("site with search", "corpus", "html")
	mdbook := s.addJob("mdBook: site with search", "corpus-mdbook", "mdbook", "build", "--dest-dir", outputDirectory)
	hugo := s.addHugoJob("site with search", "corpus-hugo")
	allFormats := s.addRulebookJob("Markdown, site and PDF", "corpus", "md,html,pdf")
	large := s.addRulebookJob(fmt.Sprintf("PDF of %d× the corpus", largeCopyCount), "corpus-large", "pdf")

	s.addSpeedup("PDF: Typst's time over ours", pdf, typst)
	s.addRatio("PDF: Typst's memory over ours", func() float64 { return typst.getPeakBytes() / pdf.getPeakBytes() })
	s.addRatio("PDF: Typst's size over ours", func() float64 { return typst.outputBytes / pdf.outputBytes })
	s.addSpeedup("Site: the time of the faster of mdBook and Hugo over ours", site, mdbook, hugo)
	s.addSpeedup("mdBook's time over ours for Markdown, site and PDF", allFormats, mdbook)
	s.addSpeedup(fmt.Sprintf("%d× the corpus: time", largeCopyCount), pdf, large)
	s.addRatio(fmt.Sprintf("%d× the corpus: memory", largeCopyCount),
		func() float64 { return large.getPeakBytes() / pdf.getPeakBytes() })
	if err := s.writeProjects(map[string]map[string][]byte{
		"corpus":       s.text.generateRulebookProject(1, s.hyphenation),
		"corpus-large": s.text.generateRulebookProject(largeCopyCount, s.hyphenation),
		"corpus-typst": s.text.files, "corpus-mdbook": s.text.generateMdBookProject(),
		"corpus-hugo": generateHugoProject(s.text.files),
	}); err != nil {
		return err
	}
	return convertToTypst(s.getPath("corpus-typst"), s.text.chapters)
}

func addNotes(s *suite) error {
	count := s.shrinkCount(2000)
	name := fmt.Sprintf("site of %d notes", count)
	s.addSpeedup(fmt.Sprintf("%d notes: Hugo's time over ours", count),
		s.addRulebookJob(name, "notes", "html"), s.addHugoJob(name, "notes-hugo"))
	notes := generateNotes(count)
	return s.writeProjects(map[string]map[string][]byte{"notes": notes, "notes-hugo": generateHugoProject(notes)})
}

// generateNotes returns count notes of about 150 words, 50 to a directory, each with a link to another.
func generateNotes(count int) map[string][]byte {
	random := rand.New(rand.NewPCG(28, 1))
	generateWords := func(wordCount int) string {
		syllables, words := strings.Fields("an bel cor dun el far gor hal is jor kel lin mor nor or"),
			make([]string, wordCount)
		for i := range words {
			for range 1 + random.IntN(3) {
				words[i] += syllables[random.IntN(len(syllables))]
			}
		}
		return strings.Join(words, " ")
	}
	getPath := func(index int) string { return fmt.Sprintf("region-%d/note-%d.md", index/50, index) }
	notes := map[string][]byte{}
	for i := range count {
		notes[getPath(i)] = fmt.Appendf(nil,
			"---\ntitle: Note %d\n---\n\n%s **%s**. See [%s](../%s).\n\n## Details\n\n%s.\n\n- %s\n- %s\n",
			i, generateWords(60), generateWords(2), generateWords(2), getPath(random.IntN(count)),
			generateWords(70), generateWords(8), generateWords(8))
	}
	return notes
}

func (s *suite) addHugoJob(name, project string) *job {
	return s.addJob("Hugo: "+name, project, "hugo", "build", "--quiet", "--noBuildLock", "--destination",
		outputDirectory)
}

// generateHugoProject returns a site of content with a minimal theme, and a JSON search index of each page's text.
func generateHugoProject(content map[string][]byte) map[string][]byte {
	const head = `<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ .Title }}</title><h1>{{ .Title }}</h1>`
	project := map[string][]byte{
		"hugo.toml": []byte("title = 'Corpus'\ndisableKinds = ['taxonomy', 'term', 'rss', 'sitemap']\n" +
			"[outputs]\nhome = ['html', 'json']\n[markup.goldmark.renderer]\nunsafe = true\n"),
		"layouts/single.html": []byte(head + "<nav>{{ .TableOfContents }}</nav><main>{{ .Content }}</main>"),
		"layouts/list.html": []byte(head +
			`{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}`),
		"layouts/home.json": []byte(`[{{ range $i, $page := site.RegularPages }}{{ if $i }},{{ end }}` +
			`{{ dict "title" .Title "url" .RelPermalink "text" .Plain | jsonify }}{{ end }}]`),
	}
	(&corpus{files: content}).copyTo(project, "content")
	return project
}

// addRuleCalls times check on 100,000 calls of a JavaScript rule: printed as figures, and tabulated for a sentence.
func addRuleCalls(s *suite) error {
	const chapterCount, columnCount = 10, 100
	rowCount := s.shrinkCount(100)
	for _, c := range []struct{ kind, chapterFormat string }{
		{
			"printed",
			"{{ range $a := seq %d %d }}{{ range $b := seq 1 %d }}{{ hitPoints $a $b }} {{ end }}\n\n{{ end }}",
		},
		{"tabulated", `{{ explains hitPoints "a %d..%d" "b 1..%d" }}Hit points round up.`},
	} {
		files := newScriptBook("export const hitPoints = (a, b) => Math.ceil((a + b) / 2);", "# Rules")
		for i := range chapterCount {
			files[fmt.Sprint("part-", i, ".md")] =
				fmt.Appendf(nil, "# Part %c\n\n"+c.chapterFormat, 'A'+i, i*rowCount+1, (i+1)*rowCount, columnCount)
		}
		name := fmt.Sprintf("check of %d %s calls", chapterCount*rowCount*columnCount, c.kind)
		addCheck := func(label, program string) (*job, error) {
			project := label + "-" + c.kind
			j := s.addJob(label+": "+name, project, program, "check")
			j.writesOutput = false
			return j, writeAcceptedBook(s.getPath(project), files, program)
		}
		current, err := addCheck("Rulebook", s.rulebook)
		if err == nil && s.baseline != "" {
			var baseline *job
			baseline, err = addCheck("Baseline", s.baseline)
			s.addSpeedup("The baseline's time over ours for "+name, current, baseline)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newScriptBook returns the files of a book with JavaScript rules and one chapter.
func newScriptBook(rules, chapter string) map[string][]byte {
	return map[string][]byte{
		"book.toml": []byte("title = 'Rules'\nrules = 'rules.mjs'\n"), "rules.mjs": []byte(rules),
		"a.md": []byte(chapter),
	}
}

// writeAcceptedBook writes files, and their goldens as program makes them.
func writeAcceptedBook(directory string, files map[string][]byte, program string) error {
	if err := writeProject(directory, files); err != nil {
		return err
	}
	_, _, err := runCommand(directory, program, "check", "--update")
	return err
}

package pdf

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

func writeFile(tb testing.TB, directory, name string, data []byte) string {
	tb.Helper()
	path := filepath.Join(directory, name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

// runProgram also fails on a warning, because Poppler only warns about invalid syntax.
func runProgram(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command(testenv.RequireProgram(t, program), args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s %v: %v\n%s%.2000s", program, args, err, &stderr, output)
	}
	return string(output)
}

func extractText(t *testing.T, path string, options ...string) string {
	t.Helper()
	return runProgram(t, "pdftotext", append(options, "-enc", "UTF-8", path, "-")...)
}

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// rasterizeFirstPage renders page 1 at 72 DPI.
func rasterizeFirstPage(t *testing.T, path string) image.Image {
	t.Helper()
	page, err := png.Decode(strings.NewReader(runProgram(t, "pdftoppm", "-png", "-r", "72", "-singlefile", path)))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func expectContains(t *testing.T, actual string, expectedParts ...string) {
	t.Helper()
	for _, expected := range expectedParts {
		if !strings.Contains(actual, expected) {
			t.Errorf("no %q in:\n%.3000s", expected, actual)
		}
	}
}

// findViolations runs veraPDF once, and returns the PDF/UA-1 rules that each file breaks.
func findViolations(t *testing.T, paths []string) map[string][]string {
	t.Helper()
	args := append([]string{"-f", "ua1", "--format", "json"}, paths...)
	output, runErr := exec.Command(testenv.RequireProgram(t, "verapdf"), args...).Output()
	var result struct {
		Report struct {
			Jobs []struct {
				ItemDetails      struct{ Name string }
				ValidationResult []struct {
					Details struct {
						PassedRules   int
						RuleSummaries []struct {
							Description string
							Checks      []struct{ Context string }
						}
					}
				}
			}
		}
	}
	if err := json.Unmarshal(output, &result); err != nil || len(result.Report.Jobs) != len(paths) {
		t.Fatalf("veraPDF (%v) gave no report on each file: %v\n%.2000s", runErr, err, output)
	}
	violations := map[string][]string{}
	for _, job := range result.Report.Jobs {
		name := filepath.Base(job.ItemDetails.Name)
		if len(job.ValidationResult) == 0 || job.ValidationResult[0].Details.PassedRules == 0 {
			violations[name] = []string{"the file could not be read"}
			continue
		}
		for _, rule := range job.ValidationResult[0].Details.RuleSummaries {
			violations[name] = append(violations[name], rule.Description+" at "+rule.Checks[0].Context)
		}
	}
	return violations
}

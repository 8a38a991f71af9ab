package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"rulebook/internal/testenv"
)

// stepTimeout limits one browser action. It is long because a test machine may be busy.
const stepTimeout = 60 * time.Second

// Tab is a window with its own storage. Its methods fail the test on an error. The test also fails if a page logs an
// error or sends a request to another host. A subtest must open its own Tab, since its files are removed when it ends.
type Tab struct {
	tb  testing.TB
	ctx context.Context

	mu       sync.Mutex
	hosts    []string
	requests []string
	errors   []string
	// allowsFailedRequests is set by ExpectFailedRequests.
	allowsFailedRequests bool
}

// Open returns a blank desktop window in the light theme.
func Open(tb testing.TB) *Tab {
	tb.Helper()
	t := &Tab{tb: tb, hosts: []string{""}}
	ctx, cancel := chromedp.NewContext(startSharedBrowser(tb), chromedp.WithNewBrowserContext(),
		chromedp.WithListener(t.recordEvent))
	t.ctx = ctx
	tb.Cleanup(func() {
		cancel()
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, message := range t.errors {
			tb.Errorf("browser: %s", message)
		}
	})
	if err := chromedp.Do(ctx); err != nil {
		tb.Fatal(err)
	}
	callCommand(t, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.Resize(1280, 800)
	t.Emulate("screen", "light")
	return t
}

func (t *Tab) recordEvent(event any) {
	// Cleanup may remove a page's files or server before it closes the tab, and the browser fetches icons long after a
	// page has loaded.
	if t.tb.Context().Err() != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.requests = append(t.requests, e.Request.URL)
		if address, err := url.Parse(e.Request.URL); err != nil || !slices.Contains(t.hosts, address.Host) {
			t.errors = append(t.errors, "request to another host: "+e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		t.errors = append(t.errors, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		t.errors = append(t.errors, fmt.Sprintf("console.%s was called", e.Type))
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || !t.allowsFailedRequests) {
			t.errors = append(t.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

// ExpectFailedRequests ignores the errors that the browser logs for failed requests.
func (t *Tab) ExpectFailedRequests() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.allowsFailedRequests = true
}

// ListRequests returns the URLs that pages have requested.
func (t *Tab) ListRequests() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.requests)
}

func runAction[T any](t *Tab, description string, action chromedp.Action[T]) T {
	t.tb.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, stepTimeout)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		t.tb.Fatalf("%.200s: %v", description, err)
	}
	return result
}

func callCommand[P, R any](t *Tab, command cdp.Command[P, R], params P) {
	t.tb.Helper()
	if _, err := chromedp.Call(t.ctx, command, params); err != nil {
		t.tb.Fatal(err)
	}
}

// Navigate loads a page.
func (t *Tab) Navigate(address string) {
	t.tb.Helper()
	if parsed, err := url.Parse(address); err == nil {
		t.mu.Lock()
		t.hosts = append(t.hosts, parsed.Host)
		t.mu.Unlock()
	}
	runAction(t, address, chromedp.Navigate(address))
}

// Resize sets the window's size in CSS pixels.
func (t *Tab) Resize(width, height int64) {
	t.tb.Helper()
	runAction(t, "resizing", chromedp.EmulateViewport(width, height))
}

// Emulate sets the medium, "screen" or "print", and the system's theme, "light" or "dark".
func (t *Tab) Emulate(medium, theme string) {
	t.tb.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
	callCommand(t, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium, Features: features})
}

// DisableScripts stops pages' own scripts. Eval still works.
func (t *Tab) DisableScripts() {
	t.tb.Helper()
	callCommand(t, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// Click scrolls to the first element that matches, and clicks it with the mouse.
func (t *Tab) Click(selector string) {
	t.tb.Helper()
	point := Eval[[2]float64](t, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const box = element.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2] }`, selector))
	t.ClickAt(point[0], point[1])
}

// ClickAt clicks with the mouse at a point in the viewport.
func (t *Tab) ClickAt(x, y float64) {
	t.tb.Helper()
	runAction(t, "click", chromedp.MouseClickXY(x, y))
}

// TypeKeys presses a key for each character.
func (t *Tab) TypeKeys(keys string) {
	t.tb.Helper()
	runAction(t, keys, chromedp.KeyEvent(keys))
}

// Eval returns the value of a script, waiting for it if it is a promise.
func Eval[T any](t *Tab, script string) T {
	t.tb.Helper()
	return runAction(t, script, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// RunScript runs a script for its effect.
func (t *Tab) RunScript(script string) {
	t.tb.Helper()
	Eval[chromedp.Void](t, script)
}

// EvalStrings returns the value of expression, which must be an array of strings.
func (t *Tab) EvalStrings(expression string) []string {
	t.tb.Helper()
	return Eval[[]string](t, expression)
}

// ListTexts returns the text of each element that matches.
func (t *Tab) ListTexts(selector string) []string {
	t.tb.Helper()
	return Eval[[]string](t, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector))
}

// WaitUntil returns once a condition holds, even if the page changes meanwhile.
func (t *Tab) WaitUntil(condition string) {
	t.tb.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, stepTimeout)
	defer cancel()
	for {
		isTrue, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("(async () => Boolean("+condition+"))()",
			chromedp.EvalAwaitPromise))
		if isTrue {
			return
		}
		if ctx.Err() != nil {
			t.tb.Fatalf("timed out waiting for %s (%v)", condition, err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// ListViolations returns the page's accessibility violations under the given axe-core rules, or else all its default
// ones.
func (t *Tab) ListViolations(rules ...string) []string {
	t.tb.Helper()
	if !Eval[bool](t, `"axe" in window`) {
		axe, err := os.ReadFile(testenv.RequireNodeModule(t.tb, "axe-core/axe.min.js"))
		if err != nil {
			t.tb.Fatal(err)
		}
		t.RunScript(string(axe))
	}
	runOnlyOption := ""
	if len(rules) > 0 {
		runOnlyOption = `runOnly: ["` + strings.Join(rules, `", "`) + `"], `
	}
	return Eval[[]string](t, `axe.run({`+runOnlyOption+`preload: false, resultTypes: ["violations"]}).then((result) =>
		result.violations.map((v) => v.id + ": " + v.nodes[0].html.slice(0, 200) + " " + v.nodes[0].failureSummary))`)
}

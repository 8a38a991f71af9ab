// Package browser drives Chromium and Firefox for the tests of the site and the preview.
package browser

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"rulebook/internal/testenv"
)

// sharedBrowser is the single Chromium instance of a test binary.
var sharedBrowser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func startSharedBrowser(tb testing.TB) context.Context {
	tb.Helper()
	program := testenv.RequireProgram(tb, "chromium")
	sharedBrowser.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			// Starting a process for each page costs more than most tests do.
			chromedp.Flag("disable-site-isolation-trials", true), chromedp.Flag("disable-back-forward-cache", true),
			chromedp.Flag("in-process-gpu", true),
			chromedp.Flag("disable-features",
				"site-per-process,Translate,SpareRendererForSitePerProcess,RenderDocument,"+
					"ProactivelySwapBrowsingInstance,PreloadTopChromeWebUI,WebUIOmniboxPopup,"+
					"WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton"),
			// Chromium cannot start as root with its sandbox. Other users keep it.
			chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, cancel := chromedp.NewContext(allocator)
		sharedBrowser.ctx, sharedBrowser.stop = ctx, func() { cancel(); release() }
		sharedBrowser.err = chromedp.Do(ctx)
	})
	if sharedBrowser.err != nil {
		tb.Fatalf("starting %s: %v", program, sharedBrowser.err)
	}
	return sharedBrowser.ctx
}

// Stop closes the browser, if a test started it. Call it at the end of TestMain.
func Stop() {
	if sharedBrowser.stop != nil {
		sharedBrowser.stop()
	}
}

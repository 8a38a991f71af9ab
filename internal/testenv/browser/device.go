package browser

import (
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Tap sends a touch event at a point in the viewport.
func (t *Tab) Tap(x, y float64) {
	t.tb.Helper()
	callCommand(t, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	callCommand(t, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}},
	})
	callCommand(t, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: "touchEnd", TouchPoints: []*input.TouchPoint{},
	})
}

// PrintToPDF returns the page as the browser would print it, as a PDF.
func (t *Tab) PrintToPDF() []byte {
	t.tb.Helper()
	result, err := chromedp.Call(t.ctx, page.PrintToPDF, page.PrintToPDFParams{PreferCSSPageSize: new(true)})
	if err != nil {
		t.tb.Fatal(err)
	}
	return result.Data
}

package cli

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	// progressInterval is also how long a build runs before anything is shown.
	progressInterval = 250 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// showProgress displays the latest step on one terminal line, until stop erases it. It does nothing if w is not a
// terminal.
func showProgress(w io.Writer) (reportStep func(string), stop func()) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	ticker := time.NewTicker(progressInterval)
	reportStep, finish := drawProgress(w, width, ticker.C)
	return reportStep, func() {
		ticker.Stop()
		finish()
	}
}

func drawProgress(w io.Writer, width int, ticks <-chan time.Time) (reportStep func(string), stop func()) {
	var latest atomic.Pointer[string]
	latest.Store(new("reading"))
	start, done, finished := time.Now(), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		for erase := ""; ; erase = eraseLine {
			select {
			case now := <-ticks:
				fmt.Fprintf(w, "%s%.*s", eraseLine, width-1,
					fmt.Sprintf("%4.1fs  %s", now.Sub(start).Seconds(), *latest.Load()))
			case <-done:
				fmt.Fprint(w, erase)
				return
			}
		}
	}()
	return func(text string) { latest.Store(&text) }, func() {
		close(done)
		<-finished
	}
}

package cli

import (
	"strings"
	"testing"
	"time"
)

func TestProgressShowsTheLatestStepAndErasesIt(t *testing.T) {
	var screen strings.Builder
	ticks := make(chan time.Time)
	reportStep, stop := drawProgress(&screen, 20, ticks)
	reportStep("book: writing pdf and more")
	ticks <- time.Now()
	stop()
	if actual := screen.String(); !strings.HasSuffix(actual, "s  book: writin"+eraseLine) {
		t.Errorf("got %q", actual)
	}
}

func TestQuickBuildShowsNothing(t *testing.T) {
	var screen strings.Builder
	reportStep, stop := drawProgress(&screen, 80, nil)
	reportStep("book")
	if stop(); screen.Len() > 0 {
		t.Errorf("got %q", screen.String())
	}
}

package subprocess_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"rulebook/internal/app/subprocess"
)

var (
	echoMethod    = subprocess.NewMethod[string, string]("echo")
	countMethod   = subprocess.NewMethod[int, int]("countThenCrash")
	blockMethod   = subprocess.NewMethod[int, int]("block")
	failMethod    = subprocess.NewMethod[string, int]("fail")
	unknownMethod = subprocess.NewMethod[int, int]("unknown")
)

func TestMain(m *testing.M) {
	if !slices.Equal(os.Args[1:], []string{subprocess.CommandName}) {
		m.Run()
		return
	}
	fmt.Print("startup \x00 output;")
	var server subprocess.Server
	server.Handle(echoMethod, func(text string) string {
		fmt.Print("handler output;")
		return text
	})
	server.HandleStream(countMethod, func(count int, send func(int)) error {
		for i := range count {
			send(i)
		}
		os.Exit(3)
		return nil
	})
	server.HandleStream(blockMethod, func(_ int, send func(int)) error {
		send(0)
		select {}
	})
	server.HandleStream(failMethod, func(message string, _ func(int)) error { return errors.New(message) })
	if server.Serve(os.Stdin, os.Stdout) != nil {
		os.Exit(1)
	}
}

func newClient(t *testing.T) *subprocess.Client {
	t.Parallel()
	client := &subprocess.Client{Executable: os.Args[0]}
	t.Cleanup(client.Close)
	return client
}

func TestConcurrentCallsAreSeparatedFromPrintedOutput(t *testing.T) {
	client := newClient(t)
	log, err := os.Create(t.TempDir() + "/log")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	client.Log = log
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			expected := strings.Repeat("\x00rulebook\x00", i*1000)
			if actual, err := client.Call(t.Context(), echoMethod, expected); actual != expected || err != nil {
				t.Errorf("call %d returned %d bytes and %v", i, len(actual), err)
			}
		})
	}
	calls.Wait()
	logged, _ := os.ReadFile(log.Name())
	if expected := "startup  output;" + strings.Repeat("handler output;", 20); string(logged) != expected {
		t.Errorf("the log has %q, expected %q", logged, expected)
	}
}

func TestResponsesSurviveACrashAndTheNextCallRestarts(t *testing.T) {
	client := newClient(t)
	for range 2 {
		var responses []int
		err := client.Stream(t.Context(), countMethod, 3, func(i int) { responses = append(responses, i) })
		if !errors.Is(err, subprocess.ErrExited) || !slices.Equal(responses, []int{0, 1, 2}) {
			t.Errorf("got %v and %v", responses, err)
		}
	}
}

func TestCancelingStopsAHandlerThatNeverReturns(t *testing.T) {
	client := newClient(t)
	ctx, cancel := context.WithCancel(t.Context())
	if err := client.Stream(ctx, blockMethod, 0, func(int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if actual, err := client.Call(t.Context(), echoMethod, "alive"); actual != "alive" {
		t.Errorf("the next call returned %q and %v", actual, err)
	}
}

func TestErrors(t *testing.T) {
	client := newClient(t)
	if _, err := client.Call(t.Context(), failMethod, "disk full"); err == nil || err.Error() != "disk full" {
		t.Errorf("a failing handler gives %v", err)
	}
	if _, err := client.Call(t.Context(), unknownMethod, 0); err == nil || !strings.Contains(err.Error(), "unknown") {
		t.Errorf("an unknown method gives %v", err)
	}
	client.Close()
	if _, err := client.Call(t.Context(), echoMethod, ""); !errors.Is(err, subprocess.ErrExited) {
		t.Errorf("a closed client gives %v", err)
	}
}

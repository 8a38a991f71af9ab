package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rulebook/internal/testenv"
)

// Firefox is a window of a browser of its own, driven through its Marionette
// protocol. Its methods stop the test on an error.
type Firefox struct {
	tb      testing.TB
	conn    net.Conn
	replies *bufio.Reader
}

// With DNS disabled Firefox reaches no other host. Port 0 selects a free port.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("focusmanager.testmode", true);
`

// OpenFirefox starts Firefox, and ends it with the test.
func OpenFirefox(tb testing.TB) *Firefox {
	tb.Helper()
	program, profile := testenv.RequireProgram(tb, "firefox-esr"), tb.TempDir()
	testenv.WriteFiles(tb, profile, map[string]string{"user.js": firefoxPreferences})
	command := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	command.Env = append(os.Environ(), "HOME="+profile)
	if err := command.Start(); err != nil {
		tb.Fatal(err)
	}
	f := &Firefox{tb: tb}
	tb.Cleanup(func() {
		// Its child processes write to the profile until it has shut down cleanly.
		killTimer := time.AfterFunc(stepTimeout, func() { _ = command.Process.Kill() })
		defer killTimer.Stop()
		if f.conn == nil || f.sendCommand("Marionette:Quit", struct{}{}, nil) != nil {
			_ = command.Process.Kill() // It may have ended already.
		}
		_ = command.Wait() // No test depends on its exit status.
	})
	for start := time.Now(); f.conn == nil; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 2*stepTimeout {
			tb.Fatalf("%s did not start", program)
		}
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			f.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))) // The loop retries.
		}
	}
	f.replies = bufio.NewReader(f.conn)
	if _, err := f.readMessage(); err != nil { // The server sends a handshake first.
		tb.Fatal(err)
	}
	f.mustSendCommand("WebDriver:NewSession", struct{}{}, nil)
	return f
}

// readMessage returns a message, which is its length, a colon and JSON.
func (f *Firefox) readMessage() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.replies, message)
	return message, err
}

func (f *Firefox) sendCommand(name string, parameters, result any) error {
	message, err := json.Marshal([]any{0, 1, name, parameters})
	if err != nil {
		return err
	}
	_ = f.conn.SetDeadline(time.Now().Add(stepTimeout)) // A closed connection fails the write.
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return err
	}
	if message, err = f.readMessage(); err != nil {
		return err
	}
	var failure *struct{ Message string }
	reply := []any{new(int), new(int), &failure, &struct{ Value any }{result}}
	if err := json.Unmarshal(message, &reply); err != nil || failure == nil {
		return err
	}
	return fmt.Errorf("firefox: %s", failure.Message)
}

func (f *Firefox) mustSendCommand(name string, parameters, result any) {
	f.tb.Helper()
	if err := f.sendCommand(name, parameters, result); err != nil {
		f.tb.Fatalf("%s: %v", name, err)
	}
}

// Navigate loads a page.
func (f *Firefox) Navigate(address string) {
	f.tb.Helper()
	f.mustSendCommand("WebDriver:Navigate", map[string]string{"url": address}, nil)
}

// TypeKeys presses a key for each character.
func (f *Firefox) TypeKeys(keys string) {
	f.tb.Helper()
	var presses []map[string]string
	for _, key := range strings.NewReplacer("\b", "\uE003", "\t", "\uE004").Replace(keys) {
		presses = append(presses, map[string]string{"type": "keyDown", "value": string(key)},
			map[string]string{"type": "keyUp", "value": string(key)})
	}
	f.mustSendCommand("WebDriver:PerformActions",
		map[string]any{"actions": []any{map[string]any{"type": "key", "id": "keys", "actions": presses}}}, nil)
}

// EvalStrings returns the value of expression, which must be an array of strings.
func (f *Firefox) EvalStrings(expression string) (texts []string) {
	f.tb.Helper()
	f.mustSendCommand("WebDriver:ExecuteScript",
		map[string]any{"script": "return " + expression, "args": []any{}}, &texts)
	return texts
}

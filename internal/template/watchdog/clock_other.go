//go:build !unix && !windows

package watchdog

import "time"

var startTime = time.Now()

// getProcessorTime is all the time that has passed, where the system keeps no account.
func getProcessorTime() time.Duration { return time.Since(startTime) }

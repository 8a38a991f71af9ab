//go:build unix

package watchdog

import (
	"syscall"
	"time"
)

func getProcessorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // Only wrong arguments make it fail.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

package watchdog

import (
	"syscall"
	"time"
)

func getProcessorTime() time.Duration {
	// A process may always ask about itself.
	self, _ := syscall.GetCurrentProcess()
	var created, exited, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return convertFiletime(kernel) + convertFiletime(user)
}

func convertFiletime(t syscall.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
}

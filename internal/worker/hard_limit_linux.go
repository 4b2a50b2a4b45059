//go:build linux && !race

package worker

import (
	"math"
	"syscall"
)

// inherited is the memory limit that the process started with. The worker never sets a higher one.
var inherited = func() (limit syscall.Rlimit) {
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil {
		return syscall.Rlimit{Cur: math.MaxUint64, Max: math.MaxUint64}
	}
	return limit
}()

// setHardLimit makes the system refuse memory beyond so many bytes. If that fails, the periodic checks still apply.
func setHardLimit(bytes int64) {
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: min(uint64(bytes), inherited.Cur), Max: inherited.Max})
}

func liftHardLimit() { _ = syscall.Setrlimit(syscall.RLIMIT_DATA, &inherited) }

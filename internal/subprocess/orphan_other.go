//go:build !linux

package subprocess

import "syscall"

// DieWithParent does nothing, as only Linux can tie a process to its parent.
func DieWithParent(*syscall.SysProcAttr) {}

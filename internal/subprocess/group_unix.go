//go:build unix

package subprocess

import (
	"os/exec"
	"syscall"
)

// runAsGroup runs a command so that nothing it starts outlives it.
func runAsGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	DieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // This kills what the command left running, and fails if nothing is left.
	return err
}

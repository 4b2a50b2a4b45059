// Package subprocess runs another program with limits on its time and output. When the program is stopped, so is every
// process that it started.
package subprocess

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/shutdown"
)

const (
	// keptStderr is the number of bytes of a program's stderr that are kept. The rest is dropped.
	keptStderr = 64 << 10
	// pipeGrace is how long Run waits for stdout and stderr to close after the program has ended. A child of the
	// program may keep them open.
	pipeGrace = 2 * time.Second
)

// Program is a program to run once.
type Program struct {
	Path      string
	Arguments []string
	Dir       string
	// Env is added to this process's environment.
	Env []string
	// Abandon, if set, cleans up after the program had to be killed.
	Abandon func()
}

// Limits are what a program may use.
type Limits struct {
	Time        time.Duration
	OutputBytes int
}

// Exit is the result of a program that ended by itself.
type Exit struct {
	Stdout []byte
	Stderr string
	// Failure says how the program failed, such as "exit status 1". It is empty after exit code 0.
	Failure string
}

// Run runs the program with input on its stdin. It returns an error only if the program cannot start or has to be
// stopped. The program has a process group of its own and does not get the terminal's Ctrl-C, so the caller must cancel
// the context on that signal.
func (p Program) Run(ctx context.Context, input []byte, limit Limits) (Exit, error) {
	defer shutdown.Hold()()
	ctx, cancel := context.WithTimeoutCause(ctx, limit.Time,
		diag.Errorf("it was stopped at the time limit of %s; check that it can finish, or raise --exec-timeout", limit.Time))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	stdout := &boundedBuffer{limit: limit.OutputBytes, overflow: func() {
		stop(diag.Errorf("it was stopped at the limit of %d MiB of output; check it for a loop", limit.OutputBytes>>20))
	}}
	stderr := &boundedBuffer{limit: keptStderr, overflow: func() {}}
	cmd := exec.CommandContext(ctx, p.Path, p.Arguments...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), p.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), stdout, stderr
	cmd.WaitDelay = pipeGrace
	err := runAsGroup(cmd)

	if ctx.Err() != nil {
		if p.Abandon != nil {
			p.Abandon()
		}
		return Exit{}, context.Cause(ctx)
	}
	if cmd.ProcessState == nil {
		return Exit{}, diag.Errorf("it cannot be started (%w); install it, or correct its path", err)
	}
	ended := Exit{Stdout: stdout.kept, Stderr: stderr.wholeLines()}
	if failure := new(exec.ExitError); errors.As(err, &failure) {
		ended.Failure = failure.String()
	}
	return ended, nil
}

// boundedBuffer keeps the start of a stream.
type boundedBuffer struct {
	kept     []byte
	limit    int
	overflow func()
	cut      bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := min(len(data), b.limit-len(b.kept))
	b.kept = append(b.kept, data[:room]...)
	if room < len(data) {
		b.cut = true
		b.overflow()
	}
	return len(data), nil
}

// wholeLines returns the kept text without a last line that the limit has cut. That line might end in half of a
// Secret's value, which the masking of secrets would not recognise.
func (b *boundedBuffer) wholeLines() string {
	if !b.cut {
		return string(b.kept)
	}
	return string(b.kept[:bytes.LastIndexByte(b.kept, '\n')+1]) + "(the rest is left out)"
}

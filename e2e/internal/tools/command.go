package tools

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// runLimit is how long a program may run. A program that hangs then fails its own test, and the failure shows its stderr.
	runLimit = 10 * time.Minute
	// pipeGrace is how long Run waits after a program exits, if a child of that program still has stdout or stderr open.
	pipeGrace = 5 * time.Second
)

// Command describes one run of a program. Its methods return changed copies.
type Command struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // Env holds NAME=value pairs, which override the test's environment.
	Stdin string
}

// Result is what a finished program left behind.
type Result struct {
	Stdout   string
	Stderr   string
	ExitCode int // ExitCode is -1 if a signal ended the program.
}

// In sets the working directory.
func (c Command) In(dir string) Command {
	c.Dir = dir
	return c
}

// WithEnv adds NAME=value pairs to the environment.
func (c Command) WithEnv(pairs ...string) Command {
	c.Env = slices.Concat(c.Env, pairs)
	return c
}

// WithStdin sets the program's input.
func (c Command) WithStdin(text string) Command {
	c.Stdin = text
	return c
}

// String returns the command line, for messages.
func (c Command) String() string {
	return strings.Join(append([]string{c.Path}, c.Args...), " ")
}

// Run waits for the program and accepts any exit code. It fails the test only
// when the program cannot start or does not end. It works in clean-ups too.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), runLimit)
	defer cancel()

	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	cmd.WaitDelay = pipeGrace

	err := cmd.Run()
	require.NoError(t, ctx.Err(), "%s did not end within %s:\n%s", c, runLimit, &stderr)
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		require.NoError(t, err, "running %s", c)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

// MustRun is Run, and fails the test unless the program exits with 0.
func (c Command) MustRun(t testing.TB) Result {
	t.Helper()
	result := c.Run(t)
	require.Zero(t, result.ExitCode, "%s failed:\n%s%s", c, result.Stdout, result.Stderr)
	return result
}

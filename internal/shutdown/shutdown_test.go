//go:build unix

package shutdown

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/child"
)

// inChild runs a program under Run in a process of its own, and returns what it printed and how it ended.
func inChild(t *testing.T, program func(context.Context) int) (string, error) {
	t.Helper()
	if _, isChild := child.Argument(); isChild {
		signal.Ignore(syscall.SIGHUP)
		os.Exit(Run(program, func(cause error) { fmt.Print(cause) }))
	}
	printed, err := child.Command(t, "").Output()
	return string(printed), err
}

func TestAComputationIsAbandoned(t *testing.T) {
	printed, err := inChild(t, func(context.Context) int {
		_ = syscall.Kill(os.Getpid(), syscall.SIGHUP) // SIGHUP was ignored before Run started, and stays ignored.
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		time.Sleep(time.Minute)
		return 0
	})
	require.EqualError(t, err, "signal: terminated")
	assert.Equal(t, "stopped by a signal (terminated)", printed)
}

func TestARunThatHasCommittedFinishes(t *testing.T) {
	printed, err := inChild(t, func(ctx context.Context) int {
		fmt.Print(Commit(ctx))
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		<-ctx.Done()
		time.Sleep(2 * unwindTime)
		fmt.Print(" whole")
		return 0
	})
	require.NoError(t, err)
	assert.Equal(t, "<nil> whole", printed)
}

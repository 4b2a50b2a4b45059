package worker

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/workspace"
)

const (
	read Job[string, string] = "read"
	pid  Job[bool, int]      = "pid"
	grow Job[bool, int]      = "grow"
	die  Job[int, bool]      = "die"
	spin Job[string, bool]   = "spin"
)

func TestMain(m *testing.M) {
	ServeIfAsked(
		read.HandledBy(func(_ context.Context, files workspace.FS, path string) string {
			data, err := files.ReadFile(path)
			if errors.Is(err, fs.ErrNotExist) {
				return "missing"
			}
			return string(data)
		}),
		pid.HandledBy(func(context.Context, workspace.FS, bool) int { return os.Getpid() }),
		grow.HandledBy(func(ctx context.Context, _ workspace.FS, _ bool) int {
			text := "x"
			for len(text) < 1<<29 {
				text += text
			}
			<-ctx.Done()
			return len(text)
		}),
		die.HandledBy(func(_ context.Context, _ workspace.FS, code int) bool {
			os.Exit(code)
			return true
		}),
		spin.HandledBy(func(_ context.Context, files workspace.FS, path string) bool {
			_, _ = files.Stat(path)
			select {}
		}),
	)
	m.Run()
}

var onDisk = Terms{Files: workspace.Disk{}}

func newPool(t *testing.T) *Pool {
	pool := NewPool()
	t.Cleanup(pool.Close)
	return pool
}

func TestAJobReportsItsInputsEvenFromMemory(t *testing.T) {
	pool, path := newPool(t), filepath.Join(t.TempDir(), "a")
	require.NoError(t, os.WriteFile(path, []byte("text"), 0o600))
	for range cap(pool.slots) + 1 {
		for path, want := range map[string]string{path: "text", path + "b": "missing"} {
			text, inputs, err := read.Do(t.Context(), pool, onDisk, path)
			require.NoError(t, err)
			assert.Equal(t, want, text)
			assert.Equal(t, []workspace.Input{{Aspect: workspace.Content, Path: path}}, inputs)
		}
	}
}

func TestThereIsAtMostOneWorkerToACore(t *testing.T) {
	pool, cores := newPool(t), runtime.GOMAXPROCS(0)
	workers := make([]int, 8*cores)
	var jobs sync.WaitGroup
	for i := range workers {
		jobs.Go(func() {
			var err error
			workers[i], _, err = pid.Do(t.Context(), pool, onDisk, true)
			assert.NoError(t, err)
		})
	}
	jobs.Wait()
	slices.Sort(workers)
	workers = slices.Compact(workers)
	assert.LessOrEqual(t, len(workers), cores)
	assert.NotContains(t, workers, os.Getpid())
}

func TestAFailureEndsOnlyItsOwnJob(t *testing.T) {
	pool := newPool(t)
	_, _, err := grow.Do(t.Context(), pool, onDisk, true)
	require.ErrorContains(t, err, "passed its memory limit of 256 MiB")
	_, _, err = die.Do(t.Context(), pool, onDisk, 7)
	require.ErrorContains(t, err, "died (exit status 7)")
	for range cap(pool.slots) {
		_, _, err = pid.Do(t.Context(), pool, onDisk, true)
		require.NoError(t, err)
	}
}

// cancelOnStat ends a context once a job is under way.
type cancelOnStat struct {
	workspace.Disk
	cancel context.CancelFunc
}

func (c *cancelOnStat) Stat(string) (workspace.Info, error) {
	c.cancel()
	return workspace.Info{}, nil
}

func TestAJobThatNeverEndsStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, _, err := spin.Do(ctx, newPool(t), Terms{Files: &cancelOnStat{cancel: cancel}}, "any")
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTheTimeLimitGrowsWithTheInput(t *testing.T) {
	var l limits
	assert.Empty(t, l.check(baseTime, 0))
	assert.Contains(t, l.check(baseTime+1, 0), "passed its time limit")
	l.bytesRead.Store(40 << 10)
	assert.Empty(t, l.check(baseTime+1, 0))
	assert.Contains(t, l.check(2*baseTime, 0), "passed its time limit")
}

func TestAMessageNamesTheHigherLimitsOfAJobThatMayStartPrograms(t *testing.T) {
	plain, withPrograms := limits{}, limits{programTime: 5 * time.Minute}
	assert.Equal(t, outOfMemory, plain.check(0, baseMemory+1))
	assert.Empty(t, withPrograms.check(baseTime+5*time.Minute, baseMemory+4<<30))
	assert.Contains(t, withPrograms.check(0, baseMemory+4<<30+1), "256 MiB plus 500 times the size of its files, plus 4 GiB")
	assert.Contains(t, withPrograms.check(time.Hour, 0), "30 seconds plus 1 for each 4 KiB of its files, plus 5m0s")
}

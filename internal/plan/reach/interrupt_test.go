package reach_test

import (
	"context"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/plan/sides"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/worker"
)

// interrupter is a progress bar that cancels the run, as Ctrl-C would, once it has advanced a set number of times.
type interrupter struct {
	stepsLeft atomic.Int64
	cancel    context.CancelFunc
}

func (*interrupter) Start(string, int) {}

func (i *interrupter) Advance(int) {
	if i.stepsLeft.Add(-1) == 0 {
		i.cancel()
	}
}

// An interrupt leaves some units with neither a build nor an outline. The plan must stop before it looks at those.
func TestAPlanThatIsInterruptedAtAnyStepDoesNotPanic(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // On one core, the units are taken one after another.
	dir, workers := t.TempDir(), worker.NewPool()
	defer workers.Close()
	for _, unit := range []string{"before/a", "before/b", "before/c", "after/a", "after/b", "after/c"} {
		testfile.WriteAll(t, filepath.Join(dir, unit), map[string]string{
			"kustomization.yaml": "resources: [object.yaml]\n", "object.yaml": shorthand.Object("v1 ConfigMap", filepath.Base(unit), "data: {}"),
		})
	}
	for steps := int64(1); ; steps++ {
		ctx, cancel := context.WithCancel(t.Context())
		progress := &interrupter{cancel: cancel}
		progress.stepsLeft.Store(steps)
		reader := sides.Reader{Options: source.Options{Catalog: functions.All(), Workers: workers, Progress: progress}}
		_, err := reader.Paths(ctx, filepath.Join(dir, "before"), filepath.Join(dir, "after"))
		cancel()
		if progress.stepsLeft.Load() > 0 { // The plan ended before the interrupt, so every step has been tried.
			require.NoError(t, err)
			require.Greater(t, steps, int64(3), "each unit must advance the progress bar")
			return
		}
		require.ErrorIs(t, err, context.Canceled, "after %d steps", steps)
	}
}

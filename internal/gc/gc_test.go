package gc

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/child"
)

const pacePercent, collections = "/gc/gogc:percent", "/gc/cycles/total:gc-cycles"

func metric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// inNewProcess runs a check in a process of its own, since the collector is idle only once in the life of a process.
func inNewProcess(t *testing.T, gogc string, check func()) {
	t.Helper()
	if _, isChild := child.Argument(); isChild {
		check()
		return
	}
	command := child.Command(t, "")
	command.Env = append(command.Env, "GOGC="+gogc, "GOMEMLIMIT=off")
	printed, err := command.CombinedOutput()
	require.NoError(t, err, "%s", printed)
}

func allocate(bytes int) { runtime.KeepAlive(make([]byte, bytes)) }

func requireStartsAt(t *testing.T, percent uint64) {
	t.Helper()
	allocate(idleBytes)
	require.Eventually(t, func() bool { return metric(pacePercent) == percent }, time.Minute, time.Millisecond)
}

func TestTheCollectorIsIdleAtFirstAndThenRunsAtTheChosenPace(t *testing.T) {
	inNewProcess(t, "", func() {
		SetPercent(250)
		allocate(idleBytes * 2 / 3) // At this pace, Go would first collect at 10 MiB.
		time.Sleep(3 * checkEvery)
		require.Zero(t, metric(collections))
		require.NotEqualValues(t, 250, metric(pacePercent))

		requireStartsAt(t, 250)
		SetPercent(400)
		assert.EqualValues(t, 400, metric(pacePercent))
	})
}

func TestTheUsersGOGCWins(t *testing.T) {
	inNewProcess(t, "150", func() {
		SetPercent(250)
		requireStartsAt(t, 150)
	})
}

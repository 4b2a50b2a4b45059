package remote

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/diag"
)

var chart = Ref{Kind: Chart, URL: "oci://user:hunter2@charts.example.com/stable/", Name: "db", Version: "1.x"}

func writeChart(folder *os.Root) error { return folder.WriteFile("Chart.yaml", nil, 0o444) }

func TestAMissIsRememberedUntilItIsStored(t *testing.T) {
	cache := &Cache{Dir: filepath.Join(t.TempDir(), "new")}
	_, err := cache.Open(chart)
	assert.Equal(t, diag.UnavailableAt(diag.Position{}, "the chart oci://charts.example.com/stable/db is not in the cache; run kascade fetch").OfVersion("1.x"), err)
	assert.NoDirExists(t, cache.Dir)
	require.Len(t, cache.Misses(), 1)

	require.NoError(t, cache.Store(cache.Misses()[0], Resolution{Identity: "a"}, writeChart))
	assert.Empty(t, cache.Misses())
	dir, err := (&Cache{Dir: cache.Dir}).Open(chart)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "Chart.yaml"))
	record, err := os.ReadFile(cache.recordPath(chart.canonical()))
	require.NoError(t, err)
	assert.NotContains(t, string(record), "hunter2")
}

func TestAFailedStoreLeavesNothing(t *testing.T) {
	cache, cut := &Cache{Dir: t.TempDir()}, errors.New("cut short")
	require.ErrorIs(t, cache.Store(chart, Resolution{Identity: "a"}, func(folder *os.Root) error { return errors.Join(writeChart(folder), cut) }), cut)
	left, err := filepath.Glob(cache.path("*", "*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestOnlyWhatMovesIsRefreshed(t *testing.T) {
	for _, moves := range []bool{false, true} {
		dir := t.TempDir()
		require.NoError(t, (&Cache{Dir: dir}).Store(chart, Resolution{Identity: "a", Moves: moves}, writeChart))
		_, err := (&Cache{Dir: dir, Refresh: true}).Open(chart)
		assert.Equal(t, moves, err != nil)
	}
}

func TestARunKeepsWhatItHasOpened(t *testing.T) {
	writer := &Cache{Dir: t.TempDir()}
	require.NoError(t, writer.Store(chart, Resolution{Identity: "a"}, writeChart))
	reader := &Cache{Dir: writer.Dir}
	first, err := reader.Open(chart)
	require.NoError(t, err)
	require.NoError(t, writer.Store(chart, Resolution{Identity: "b"}, writeChart))
	second, err := reader.Open(chart)
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

func TestALinkInPlaceOfContentIsAMissUntilItIsStored(t *testing.T) {
	cache, resolution := &Cache{Dir: t.TempDir()}, Resolution{Identity: "a"}
	require.NoError(t, cache.Store(chart, resolution, writeChart))
	require.NoError(t, os.RemoveAll(cache.contentPath(resolution)))
	require.NoError(t, os.Symlink(t.TempDir(), cache.contentPath(resolution)))
	_, err := (&Cache{Dir: cache.Dir}).Open(chart)
	require.ErrorContains(t, err, "not in the cache")

	require.NoError(t, cache.Store(chart, resolution, writeChart))
	dir, err := (&Cache{Dir: cache.Dir}).Open(chart)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "Chart.yaml"))
}

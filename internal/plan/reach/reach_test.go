package reach_test

import (
	"context"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/sides"
	"github.com/kascade/kascade/internal/report"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/worker"
)

var (
	seeds     = flag.Uint64("seeds", 60, "how many random repositories to plan")
	firstSeed = flag.Uint64("first-seed", 480, "the seed of the first")
)

func TestMain(m *testing.M) {
	source.ServeIfWorker(functions.All)
	m.Run()
}

func TestAPlanEqualsOneThatBuildsEverything(t *testing.T) {
	remotetest.Isolate(t)
	workers := worker.NewPool()
	defer workers.Close()
	options := source.Options{Catalog: functions.All(), Workers: workers, LoadRestrictor: kustomize.Unrestricted}
	var unbuilt, withChanges uint64
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		repository, dir := newMonorepo(seed), t.TempDir()
		before, after := filepath.Join(dir, "before"), filepath.Join(dir, "after")
		if seed%2 == 1 {
			repository.addArgoCD()
		}
		repository.write(t, before)
		isRevision := seed%3 == 0
		if isRevision {
			clone := testgit.NewRepository(t, before)
			clone.Commit(nil)
			clone.Git("rm", "-qr", ".")
			after = before
		}
		for range 1 + repository.IntN(2) {
			repository.change()
		}
		repository.write(t, after)

		makePlan := func(buildAll bool) (*plan.Plan, string, int) {
			reader := sides.Reader{Options: options, BuildAll: buildAll}
			read := reader.Paths
			if isRevision {
				read = func(ctx context.Context, _, path string) (*sides.Sides, error) {
					return reader.Revision(ctx, "HEAD", path)
				}
			}
			input, err := read(t.Context(), before, after)
			require.NoError(t, err, "seed %d", seed)
			result := plan.Compare(input.Before, input.After, "")
			var text strings.Builder
			require.NoError(t, report.Plan{Plan: result}.Write(&text, "json"))
			if seed%2 == 0 && !isRevision {
				return result, text.String(), input.Unbuilt
			}
			// The two plans may name an unchanged file under different sides' folders, as with the ApplicationSet of a deleted unit.
			// Both folder names are therefore removed before the plans are compared.
			return result, strings.NewReplacer(filepath.ToSlash(before)+"/", "", filepath.ToSlash(after)+"/", "").Replace(text.String()), input.Unbuilt
		}
		full, want, _ := makePlan(true)
		short, got, skipped := makePlan(false)
		require.Equal(t, want, got, "seed %d", seed)
		require.Equal(t, full.Problems, short.Problems, "seed %d", seed)
		if short.Uncounted {
			require.LessOrEqual(t, short.Unchanged, full.Unchanged, "seed %d", seed)
		} else {
			require.Equal(t, full.Unchanged, short.Unchanged, "seed %d", seed)
		}
		if len(full.Changes) > 0 {
			withChanges, unbuilt = withChanges+1, unbuilt+uint64(skipped)
		}
	}
	assert.Greater(t, withChanges, *seeds/2, "most changes must show in their plan")
	assert.Greater(t, unbuilt, withChanges, "those plans must leave units unbuilt")
}

package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/objects"
)

// Writing the same amount in other units, such as 1024Mi for 1Gi, can change the stored text. Only the controllers can say
// whether that is a restart.
func TestPlanAgreesWithTheControllers(t *testing.T) {
	suites := readSuites(t, "testdata/rollouts/*.yaml")
	c := startCluster(t, suites, "deployment", "statefulset", "daemonset")
	var pairs []pair
	for _, s := range suites {
		for _, p := range s.writtenPairs() {
			// The pair's own edit may leave metadata.generation as it is. This extra edit always raises it, so
			// the test can wait for the controller to observe the update.
			p.after = overlay(p.after, object{"spec": object{"revisionHistoryLimit": 20}}).(object)
			pairs = append(pairs, p.numbered(t, len(pairs)+1))
		}
	}
	before, after := sidesOf(pairs)
	for _, side := range [][]object{before, after} {
		c.mustApply(t, side)
		for _, manifest := range side {
			c.await(t, manifest, func(o object) bool {
				return objects.Get(o, "status", "observedGeneration") == objects.Get(o, "metadata", "generation")
			})
		}
	}
	planned, revisions := c.runPlan(t, nil, before, after), c.revisions(t)
	for _, p := range pairs {
		want := map[int]string{1: "update", 2: "restart"}[revisions[p.name()]]
		require.NotEmpty(t, want, "%s has neither one revision nor two", p.title)
		assert.Equal(t, want, planned[p.name()].Effect, "%s has %d revisions", p.title, revisions[p.name()])
	}
}

// revisions counts the templates that each workload has had, by its name.
func (c cluster) revisions(t *testing.T) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, path := range []string{"/apis/apps/v1/replicasets", "/apis/apps/v1/controllerrevisions"} {
		for _, revision := range apiserver.List[object](t, c.Server, path) {
			counts[objects.Text(revision, "metadata", "ownerReferences", "0", "name")]++
		}
	}
	return counts
}

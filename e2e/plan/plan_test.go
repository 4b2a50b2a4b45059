// Package plan checks kascade plan against what a real API server does with the same changes.
package plan

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/e2e/internal/reports"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func TestPlanAgreesWithTheServer(t *testing.T) {
	suites := readSuites(t, "testdata/*.yaml")
	c := startCluster(t, suites, "persistentvolume-binder")
	var given []object
	var written []pair
	for _, s := range suites {
		given = append(given, s.Given...)
		for _, p := range s.writtenPairs() {
			written = append(written, p.numbered(t, len(written)+1))
		}
	}
	t.Run("written", func(t *testing.T) {
		before, _ := sidesOf(written)
		c.mustApply(t, before)
		for _, d := range compare(t, c, given, written) {
			t.Error(d.text)
		}
	})
	t.Run("slips", func(t *testing.T) { testSlips(t, c) })
}

// disagreement is a pair on which the plan and the server differ.
type disagreement struct {
	text           string
	isFalseRefusal bool
}

// compare applies each pair's after side, and returns the pairs on which the plan and the server disagree. The
// before sides must be stored already. Under client-side apply, it also checks plans that start from the
// stored objects, as when a user gives plan the output of kubectl get.
func compare(t *testing.T, c cluster, given []object, pairs []pair) (found []disagreement) {
	t.Helper()
	outcomes := c.try(t, pairs)
	before, after := sidesOf(pairs)
	planned := c.runPlan(t, given, before, after)
	fromLive, atRest := planned, map[string]reports.Change{}
	if !c.isServerSide {
		var live []object
		for _, o := range outcomes {
			live = append(live, o.before)
		}
		fromLive, atRest = c.runPlan(t, given, live, after), c.runPlan(t, given, live, before)
	}
	counts := map[string]int{}
	for i, p := range pairs {
		want, name := outcomes[i].verdict(), p.name()
		counts[want]++
		disagree := func(from string, got reports.Change, want string) {
			text := fmt.Sprintf("%s %s: the server's verdict is %s, and from %s the plan has %v", name, p.title, want, from, got)
			if want == rejected {
				text += fmt.Sprintf("\n%.500s", c.reason(t, p))
			}
			found = append(found, disagreement{text, got.Effect == rejected})
		}
		switch {
		case !agrees(planned[name], want):
			disagree("the manifest", planned[name], want)
		case atRest[name].Effect != "":
			disagree("the stored object to its own manifest", atRest[name], unchanged)
		case !agrees(fromLive[name], want):
			disagree("the stored object", fromLive[name], want)
		}
	}
	t.Logf("kube-apiserver %s, %d pairs: %v", c.Version(t), len(pairs), counts)
	for _, verdict := range []string{rejected, restart, updated, unchanged} {
		assert.GreaterOrEqual(t, counts[verdict], len(pairs)/50, "too few pairs are %s for the comparison to mean much", verdict)
	}
	return found
}

// A verdict says what the server did with a pair.
const (
	rejected  = "rejected"
	restart   = "restart"
	updated   = "updated"
	unchanged = "unchanged"
)

func (o outcome) verdict() string {
	switch {
	case o.refused:
		return rejected
	case o.restarted():
		return restart
	case o.changed():
		return updated
	default:
		return unchanged
	}
}

func agrees(c reports.Change, verdict string) bool {
	switch verdict {
	case updated:
		return c.Effect == "update" || c.Effect == "exposure"
	case unchanged:
		// The server accepts some edits and then ignores them. plan may list such an edit as an update, if it adds a note.
		return c.Effect == "" || c.Effect == "update" && len(c.Notes) > 0
	default:
		return c.Effect == verdict
	}
}

// runPlan runs kascade plan from before to after, with the given objects on both sides. It returns the changes by object name.
func (c cluster) runPlan(t *testing.T, given, before, after []object) map[string]reports.Change {
	t.Helper()
	config := filepath.Join(t.TempDir(), "config.yaml")
	mode := map[bool]string{false: "client-side", true: "server-side"}[c.isServerSide]
	testfile.Write(t, config, "{apiVersion: kascade.dev/v1alpha1, kind: Config, apply: "+mode+"}")
	changes := reports.Plan(t, ".", "--fail-on=none", "--config="+config, "--kubernetes-version="+c.Version(t),
		writeStream(t, slices.Concat(given, before)), writeStream(t, slices.Concat(given, after)))
	byName := map[string]reports.Change{}
	for _, planned := range changes {
		byName[planned.Resource.Name] = planned
	}
	return byName
}

// Package controllers compares plan's predictions with what Kubernetes' own controllers and scheduler do with the same changes.
package controllers

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/reports"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// outcome is something that a change brings about in its namespace.
type outcome string

const (
	restarts      outcome = "a workload rolls out a new template"
	endpointsLost outcome = "a port of a Service loses all its endpoints"
	podsRefused   outcome = "a controller cannot create a pod"
	podsPending   outcome = "a pod cannot be scheduled"
	claimsDeleted outcome = "a claim is deleted"
	workloadLost  outcome = "a workload that is still wanted is deleted"
	budgetEmpty   outcome = "a disruption budget covers no pod"
)

func replicasFall(from, to string) outcome { return outcome(from + " replicas fall to " + to) }

// scenario is one change, in a namespace of its own.
type scenario struct {
	title string
	// In the manifests, <a|b> stands for "a" before the change and for "b" after it. NS stands for the namespace's name.
	manifests []string
	want      []outcome
	namespace string
}

func (s scenario) text(side shorthand.Side) string {
	text := strings.Join(s.manifests, "\n") + "\n"
	if !strings.Contains(text, "kind: Namespace") {
		text = namespace + "\n" + text
	}
	return strings.ReplaceAll(side.Of(text), "NS", s.namespace)
}

func (s scenario) objects(t *testing.T, side shorthand.Side) objects.Set {
	t.Helper()
	return objects.Parse(t, s.text(side))
}

// All scenarios go through each step together, so that the test waits for the controllers only three times.
func TestPlanAgreesWithTheControllers(t *testing.T) {
	scenarios := slices.Concat(
		endpointScenarios(), revisionScenarios(), admissionScenarios(), policyScenarios(),
		schedulingScenarios(), replicaScenarios(), deletionScenarios(),
	)
	for i := range scenarios {
		scenarios[i].namespace = fmt.Sprint("s", i+1)
	}
	c := startCluster(t)
	c.apply(t, scenarios, shorthand.Before)
	earlier, isUp := c.settle(t, func(now snapshot) bool { return len(now.unready()) == 0 })
	require.True(t, isUp, "these did not come up: %v", earlier.unready())

	c.apply(t, scenarios, shorthand.After)
	c.prune(t, scenarios)
	changed, _ := c.settle(t, snapshot.isObserved)
	c.evict(t, changed)
	later, _ := c.settle(t, func(now snapshot) bool {
		return !slices.ContainsFunc(scenarios, func(s scenario) bool { return !slices.Equal(distinct(s.want), observe(t, s, earlier, now)) })
	})

	confirmed := map[outcome]int{}
	for _, s := range scenarios {
		t.Run(s.title, func(t *testing.T) {
			observed := observe(t, s, earlier, later)
			require.Equal(t, distinct(s.want), observed, "what the cluster did")
			predicted, hasOutage, report := predict(t, s)
			require.Equal(t, observed, predicted, report)
			assert.Equal(t, slices.ContainsFunc(observed, outcome.isOutage), hasOutage, report)
			for _, o := range observed {
				confirmed[o]++
			}
		})
	}
	t.Logf("Kubernetes %s, %d changes: %v", c.Version(t), len(scenarios), confirmed)
}

func (o outcome) isOutage() bool { return o != restarts && o != claimsDeleted && o != budgetEmpty }

func distinct(outcomes []outcome) []outcome {
	return slices.Compact(slices.Sorted(slices.Values(outcomes)))
}

var (
	// phrases maps each outcome to the words with which a note in the plan predicts it.
	phrases = map[outcome]*regexp.Regexp{
		endpointsLost: regexp.MustCompile(`has no endpoints left`),
		podsRefused:   regexp.MustCompile(`new pods are refused|refuses its pods|ResourceQuota has (no )?room|the next ones of`),
		podsPending:   regexp.MustCompile(`new pods cannot start|stay pending|cannot share .* so it hangs`),
		claimsDeleted: regexp.MustCompile(`data loss`),
		workloadLost:  regexp.MustCompile(`that are still wanted`),
		budgetEmpty:   regexp.MustCompile(`protects nothing`),
	}
	fall = regexp.MustCompile(`(\d+) replicas fall to (\d+)`)
)

// predict runs kascade plan on a scenario. It returns the outcomes that the plan predicts, and whether any
// change has the risk "outage". report is the plan's changes as JSON, for a failure message.
func predict(t *testing.T, s scenario) (outcomes []outcome, hasOutage bool, report string) {
	t.Helper()
	dir := t.TempDir()
	for name, side := range map[string]shorthand.Side{"before.yaml": shorthand.Before, "after.yaml": shorthand.After} {
		testfile.Write(t, filepath.Join(dir, name), s.text(side))
	}
	changes := reports.Plan(t, dir, "before.yaml", "after.yaml")
	for _, change := range changes {
		hasOutage = hasOutage || slices.Contains(change.Risks, "outage")
		if change.Effect == "restart" {
			outcomes = append(outcomes, restarts)
		}
		notes := strings.Join(change.Notes, "\n")
		for o, phrase := range phrases {
			if phrase.MatchString(notes) {
				outcomes = append(outcomes, o)
			}
		}
		for _, counts := range fall.FindAllStringSubmatch(notes, -1) {
			outcomes = append(outcomes, replicasFall(counts[1], counts[2]))
		}
	}
	return distinct(outcomes), hasOutage, objects.JSON(t, changes)
}

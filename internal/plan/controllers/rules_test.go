package controllers

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

//go:generate env KASCADE_UPDATE=1 go test -count=1 -run TestTheReferenceIsCurrent .

func TestEveryRuleNamesItsSourceAndSaysSomething(t *testing.T) {
	for _, controller := range append(All(), *unknownControlPlane, *unknownTemplate) {
		require.NotEmpty(t, controller.Rules, controller.Kinds)
		for i, rule := range controller.Rules {
			name := fmt.Sprint(controller.Kinds, " rule ", i)
			assert.Regexp(t, `^[\w-]+/[\w-]+$`, rule.Source.Repository, name)
			assert.Regexp(t, `v\d+\.\d+\.\d+|^[0-9a-f]{10}$`, rule.Source.Version, name)
			assert.Regexp(t, `^[\w./-]+\.(go|yaml)$`, rule.Source.File, name)
			assert.NotEmpty(t, slices.Concat(rule.Fields, rule.Annotations), name)
			if slices.Contains(list(Accepts, Refuses, RefusesBySchema, RefusesAsInvalid, UpdatesLive, RestartsControlPlane, NotKnown), rule.Does) {
				assert.True(t, rule.Note != "" || rule.Harm != nil, "%s tells the reader nothing", name)
			}
		}
	}
}

func TestNoKindHasTwoControllers(t *testing.T) {
	seen := map[manifest.GroupKind]bool{}
	for _, controller := range All() {
		for _, kind := range controller.Kinds {
			assert.False(t, seen[kind], kind)
			seen[kind] = true
		}
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	golden.ComparePage(t, "controller-rules.md", "internal/plan/controllers", reference())
}

// reference returns the tables of docs/controller-rules.md, one for each upstream release. Kinds that share a rule share a
// row.
func reference() string {
	lines, kindsOf := map[string][]string{}, map[string][]string{}
	for _, controller := range All() {
		for _, rule := range controller.Rules {
			release, line := rule.Source.Repository+" "+rule.Source.Version, describe(rule)
			if kindsOf[line] == nil {
				lines[release] = append(lines[release], line)
			}
			for _, kind := range controller.Kinds {
				kindsOf[line] = append(kindsOf[line], kind.Kind)
			}
		}
	}
	var text strings.Builder
	for _, release := range slices.Sorted(maps.Keys(lines)) {
		fmt.Fprintf(&text, "\n## %s\n\n| Kind | A change to | Result | Source |\n|---|---|---|---|\n", release)
		for _, line := range lines[release] {
			fmt.Fprintf(&text, "| %s | %s |\n", strings.Join(slices.Compact(kindsOf[line]), ", "), line)
		}
	}
	return text.String()
}

var actionWords = map[Action]string{
	Refuses: "Rejected", RefusesBySchema: "Rejected by the CRD", RefusesAsInvalid: "Rejected",
	ChangesPods: "Restarts the pods", Restarts: "Restarts the pods", UpdatesLive: "Reaches the running VM",
	ReplacesMachines: "Replaces its machines", ReplacesPoolMachines: "Replaces its MachinePool's machines",
	ReplacesClassMachines: "Replaces machines where a ClusterClass gives them other templates",
	ReconfiguresNodePools: "Rolls every NodePool", ReplacesNodePools: "Rolls every NodePool that is not `InPlace`",
	RestartsControlPlane: "Restarts control-plane pods",
}

func describe(rule Rule) string {
	var changes, conditions []string
	if len(rule.Fields) > 0 {
		changes = append(changes, golden.CodeList(rule.Fields))
	}
	if len(rule.Except) > 0 {
		changes = append(changes, "but not "+golden.CodeList(rule.Except))
	}
	if len(rule.Annotations) > 0 {
		changes = append(changes, "annotation "+golden.CodeList(rule.Annotations))
	}
	if rule.Reads != nil && rule.Reads.Key != "" {
		changes = append(changes, fmt.Sprintf("the key `%s` of a %s named there", rule.Reads.Key, rule.Reads.Kind.Kind))
	}
	for _, condition := range rule.If {
		conditions = append(conditions, condition.Text)
	}
	if len(conditions) > 0 {
		changes = append(changes, "if "+strings.Join(conditions, ", and "))
	}
	result := actionWords[rule.Does]
	switch {
	case rule.Harm != nil && rule.Harm.Risk == effect.DataLoss:
		result = "Data loss: " + rule.Harm.Cause
	case rule.Harm != nil:
		result = "Outage: " + rule.Harm.Cause
	case rule.Does == Accepts:
		result = "A note: " + rule.Note
	}
	s := rule.Source
	return fmt.Sprintf("%s | %s | [%s](https://github.com/%s/blob/%s/%s)", strings.Join(changes, "; "), result, path.Base(s.File), s.Repository, s.Version, s.File)
}

package plan_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/syncpolicy"
)

var (
	flux   = syncpolicy.Policy{Tool: syncpolicy.Flux, Prunes: true, Cascades: true}
	helm   = syncpolicy.Policy{Tool: syncpolicy.FluxHelm, Prunes: true, Cascades: true, Release: "a", SkipsCRDUpgrades: true}
	argoCD = syncpolicy.Policy{Tool: syncpolicy.ArgoCD, Prunes: true, Cascades: true}

	ownerTypes = map[syncpolicy.Tool]string{
		syncpolicy.Flux:     "kustomize.toolkit.fluxcd.io/v1 Kustomization",
		syncpolicy.FluxHelm: "helm.toolkit.fluxcd.io/v2 HelmRelease",
		syncpolicy.ArgoCD:   "argoproj.io/v1alpha1 Application",
	}
)

func with(policy syncpolicy.Policy, change func(*syncpolicy.Policy)) syncpolicy.Policy {
	change(&policy)
	return policy
}

// parsed makes an object from YAML in flow style. typeName is an API version and a kind, such as "v1 ConfigMap".
func parsed(typeName, name, annotations, spec string) *manifest.Object {
	file, err := manifest.ParseFile(name+".yaml", []byte(annotated(typeName, name, annotations, spec)))
	if err != nil {
		panic(err)
	}
	return file.Objects[0]
}

func web(image string) *manifest.Object {
	return parsed(deployment, "web", "", "replicas: 2, template: {spec: {containers: [{name: app, image: "+image+"}]}}")
}

func disk(annotations string) *manifest.Object {
	return parsed(claim, "disk", annotations, "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}")
}

// owned returns a unit that a Kustomization, HelmRelease or Application in the top folder deploys.
func owned(name string, policy syncpolicy.Policy, objects ...*manifest.Object) plan.Unit {
	return plan.Unit{Name: name, Root: ".", Parent: ".", Policy: &policy, Objects: objects, Owner: parsed(ownerTypes[policy.Tool], name, "", "")}
}

func on(cluster string, unit plan.Unit) plan.Unit {
	unit.Cluster = cluster
	return unit
}

// tree returns a side that has the given units and a unit for the top folder. It adds each unit's owner, or the
// ApplicationSet that generates the owner, to the objects of the parent unit.
func tree(units ...plan.Unit) plan.Side {
	units = append([]plan.Unit{{Name: ".", Root: "."}}, units...)
	places := map[string]int{}
	for i, unit := range units {
		places[unit.Name] = i
	}
	added := map[*manifest.Object]bool{nil: true}
	for _, unit := range slices.Clone(units) {
		source := unit.Owner
		if unit.Generator != nil {
			source = unit.Generator
		}
		if parent := &units[places[unit.Parent]]; !added[source] {
			parent.Objects, added[source] = append(parent.Objects, source), true
		}
	}
	return plan.Side{Units: units}
}

// expectPlan compares two sides. The plan's changes, as withRisks describes them, must equal want. Its notes must contain
// each of the given texts.
func expectPlan(t *testing.T, before, after plan.Side, want []string, notes ...string) *plan.Plan {
	t.Helper()
	p := plan.Compare(before, after, "")
	assert.ElementsMatch(t, want, describeAll(p, withRisks))
	for _, note := range notes {
		assert.Contains(t, remarksOf(p), note)
	}
	return p
}

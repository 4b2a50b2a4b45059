package cause

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// operational lists the fields of a Kustomization, HelmRelease or Application that control when and how it applies its
// objects. These fields cannot change the objects themselves.
var operational = []string{
	"spec.interval", "spec.retryInterval", "spec.timeout", "spec.suspend", "spec.dependsOn", "spec.wait", "spec.prune",
	"spec.force", "spec.deletionPolicy", "spec.healthChecks", "spec.healthCheckExprs", "spec.chart.spec.interval",
	"spec.install.remediation", "spec.upgrade.remediation", "spec.rollback", "spec.uninstall", "spec.maxHistory",
	"spec.driftDetection", "spec.syncPolicy", "spec.ignoreDifferences", "spec.revisionHistoryLimit", "spec.info",
}

// traceOwners makes the change to an owner the cause of the changes in what the owner deploys. An owner is a Kustomization,
// HelmRelease or Application, or the ApplicationSet that generates one. An edit to a ConfigMap or Secret from which the
// owner reads values or variables is such a cause too.
func (t *tracer) traceOwners() {
	byUnit := map[*match.Deployment]*Cause{}
	for _, c := range t.Changes {
		if t.causes[c] == nil {
			t.causes[c] = t.ownerCause(t.DeploymentOf(c.Pair.Latest().In), byUnit)
		}
	}
}

// ownerCause returns the cause of the changes in what one owner deploys, or nil if the owner does not account for them. If
// the owner's change has a cause of its own, ownerCause returns that deeper cause.
func (t *tracer) ownerCause(d *match.Deployment, byUnit map[*match.Deployment]*Cause) *Cause {
	if cause, known := byUnit[d]; known || d == nil {
		return cause
	}
	byUnit[d] = nil // This ends the recursion for an owner that deploys itself.
	source := t.ChangeOf(d.Source)
	if source == nil || !deploysOtherObjects(d) {
		inputs := t.config.EditedInputs(d)
		if len(inputs) == 0 {
			return nil
		}
		source = inputs[0]
	}
	if t.causes[source] == nil {
		t.causes[source] = t.ownerCause(t.DeploymentOf(source.Pair.Latest().In), byUnit)
	}
	if t.causes[source] == nil {
		t.causes[source] = causeAt(source)
		t.causes[source].IsOwner = source.Pair == d.Source
	}
	byUnit[d] = t.causes[source]
	return byUnit[d]
}

func deploysOtherObjects(d *match.Deployment) bool {
	return d.Before == nil || d.After == nil || slices.ContainsFunc(apply.Difference(d.Before.Owner, d.After.Owner),
		func(f fields.Change) bool { return f.Under("spec") && !f.Under(operational...) })
}

package cause

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// operational are the fields of an owner that control when and how it applies its objects. They cannot change the objects
// themselves.
var operational = []string{
	"spec.interval", "spec.retryInterval", "spec.timeout", "spec.suspend", "spec.dependsOn", "spec.wait", "spec.prune",
	"spec.force", "spec.deletionPolicy", "spec.healthChecks", "spec.healthCheckExprs", "spec.chart.spec.interval",
	"spec.install.remediation", "spec.upgrade.remediation", "spec.rollback", "spec.uninstall", "spec.maxHistory",
	"spec.driftDetection", "spec.syncPolicy", "spec.ignoreDifferences", "spec.revisionHistoryLimit", "spec.info",
}

// traceOwners makes the change to a Kustomization, HelmRelease, Application or generator the cause of the
// changes in what it deploys. An edit to the values or variables that it reads is such a cause too.
func (t *tracer) traceOwners() {
	byUnit := map[*match.Deployment]*Cause{}
	for _, c := range t.Changes {
		if t.causes[c] == nil {
			t.causes[c] = t.ownerCause(t.DeploymentOf(c.Pair.Latest().In), byUnit)
		}
	}
}

// ownerCause returns the cause of the changes in a unit, or nil if its owner does not account for them.
// If the owner's own change follows from another, that one is the cause.
func (t *tracer) ownerCause(d *match.Deployment, byUnit map[*match.Deployment]*Cause) *Cause {
	if cause, known := byUnit[d]; known || d == nil {
		return cause
	}
	byUnit[d] = nil // An owner may deploy itself.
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

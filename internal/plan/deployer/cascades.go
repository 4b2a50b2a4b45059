package deployer

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/dataloss"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// howToSpare returns the advice on how to keep a unit's objects when its [match.Unit.Owner] is deleted.
func howToSpare(unit *match.Unit) string {
	switch {
	case unit.Generator != nil && unit.Generator.Node().Get("spec", "template", "metadata", "finalizers").Len() > 0:
		return "to keep its objects, take the resources finalizer out of its template and set preserveResourcesOnDeletion, in an earlier change"
	case unit.Generator != nil:
		return "to keep its objects, set preserveResourcesOnDeletion in an earlier change"
	case unit.Deployer() == syncpolicy.ArgoCD:
		return "to keep its objects, remove its resources finalizer in an earlier change"
	case unit.Deployer() == syncpolicy.FluxHelm:
		return "to keep its objects, suspend it in an earlier change"
	default:
		return "to keep its objects, set deletionPolicy to Orphan in an earlier change"
	}
}

// loseUnknown adds the risk data-loss to an owner's change if the owner's unit could not be built. The unit's objects are
// then unknown, so they have no changes of their own to carry the risk. A chart gets the risk only if its values ask for
// storage.
func (x *Deployers) loseUnknown(c *change.Change, d *match.Deployment, remedy string) {
	if d.Before.Unbuilt && (!isChart(d.Before) || dataloss.AsksForStorage(d.Before.Owner.Node().Get("spec"))) {
		c.Raise(effect.Harm{Risk: effect.DataLoss, Cause: "its objects are not known, and any claim among them loses its data", Remedy: remedy})
	}
}

// loseManaged adds the risk data-loss to an owner's change if deleting the owner deletes objects that hold data. Those
// objects stay in Git, so they have no changes of their own to carry the risk.
func (x *Deployers) loseManaged(c *change.Change, d *match.Deployment) {
	var lost []manifest.ID
	for _, object := range d.Before.Objects {
		gone := match.Definition{Object: object, In: d.Before, AppliedWith: d.Before.Name, Unit: d.Before.Name}
		if kinds.LossOf(object) != "" && whySpared(gone) == "" && !x.losses.IsRetained(gone) {
			lost = append(lost, x.Resolve(gone, object.ID()))
		}
	}
	if len(lost) > 0 {
		c.Raise(effect.Harm{Risk: effect.DataLoss, Cause: "objects that hold data are deleted with it", Affected: lost, Remedy: howToSpare(d.Before)})
	}
}

// isChart reports whether a unit is a Helm chart. A chart's values are in the spec of its HelmRelease or Application.
func isChart(unit *match.Unit) bool {
	spec := unit.Owner.Node().Get("spec")
	for _, source := range spec.Get("sources").Items() {
		if source.Get("chart") == nil && source.Get("path") != nil { // A source with no path only lends values files.
			return false
		}
	}
	return unit.Deployer() == syncpolicy.FluxHelm || spec.Get("source", "chart") != nil || spec.Get("sources").Len() > 0
}

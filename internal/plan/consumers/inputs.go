package consumers

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/match"
)

// EditedInputs returns the edits to the ConfigMaps and Secrets that a HelmRelease takes its values from, or that a
// Kustomization takes its variables from.
func (x *Config) EditedInputs(d *match.Deployment) (edits []*change.Change) {
	if d.Source == nil || d.Source.After.Object == nil {
		return nil
	}
	spec := d.Source.After.Object.Node().Get("spec")
	for _, references := range []*manifest.Node{spec.Get("valuesFrom"), spec.Get("postBuild", "substituteFrom")} {
		for _, reference := range references.Items() {
			kind := manifest.GroupKind{Kind: reference.Get("kind").Text()}
			id := manifest.ID{GroupKind: kind, Namespace: d.Source.ID.Namespace, Name: reference.Get("name").Text()}
			if c := x.ChangeOf(x.Find(d.Source.After, id)); c != nil && len(changedKeys(c)) > 0 {
				edits = append(edits, c)
			}
		}
	}
	return edits
}

// Package dataloss tells whether stored data is lost when an object is deleted or scaled down.
package dataloss

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// Finder knows which volumes of the input outlive their claims. It is safe for concurrent use.
type Finder struct {
	*change.Set
	volumes volumeIndex
}

// Destroy adds the risk data-loss to the change if the deleted object holds data. If the input shows that the object's
// volumes are retained, it adds only a note.
func (f *Finder) Destroy(c *change.Change, gone match.Definition, remedy string) {
	switch loss := kinds.LossOf(gone.Object); {
	case loss == "":
	case f.IsRetained(gone):
		c.Note("its data stays, as the reclaim policy is Retain; a new claim gets the volume only once its claimRef is cleared")
	default:
		c.Raise(effect.Harm{Risk: effect.DataLoss, Cause: loss, Remedy: remedy})
	}
}

// IsRetained reports whether all of an object's data is in volumes that stay when their claims are deleted.
func (f *Finder) IsRetained(gone match.Definition) bool {
	find := func(kind manifest.GroupKind, name string) (before, after *manifest.Node) {
		return f.BothSides(gone, manifest.ID{GroupKind: kind, Name: name})
	}
	// The reclaim policy defaults to Retain in a hand-written PersistentVolume, and to Delete in a StorageClass.
	retains := func(volume *manifest.Node) bool {
		return cmp.Or(volume.Get("spec", "persistentVolumeReclaimPolicy").Text(), "Retain") == "Retain"
	}
	claims := kinds.ClaimsOf(gone.Object)
	for _, claim := range claims {
		volume, later := find(kinds.PersistentVolume, cmp.Or(claim.Get("volumeName").Text(), f.reservedVolume(gone)))
		class, _ := find(kinds.StorageClass, cmp.Or(claim.Get("storageClassName"), claim.Get("storageClass")).Text())
		isKept := class.Get("reclaimPolicy").Text() == "Retain"
		if volume != nil {
			// An edit to the volume may be applied before or after the claim is deleted, so the old and the new policy must
			// both be Retain.
			isKept = retains(volume) && retains(later)
		}
		if !isKept {
			return false
		}
	}
	return len(claims) > 0
}

// volumeIndex has the PersistentVolumes before the change, by the claim that each is for.
type volumeIndex struct {
	once sync.Once
	// byClaim has the volumes that have a claimRef, keyed by the claim.
	// byClass has the other volumes, keyed by their file and their storageClassName.
	byClaim map[manifest.ID][]*match.Pair
	byClass map[[2]string]*match.Pair
}

// reservedVolume returns the name of the volume that a claim with no volumeName is bound to. It returns "" if the input does
// not show the volume.
func (f *Finder) reservedVolume(claim match.Definition) string {
	if claim.Object.GroupKind() != kinds.PersistentVolumeClaim {
		return ""
	}
	x := &f.volumes
	x.once.Do(func() {
		x.byClaim, x.byClass = map[manifest.ID][]*match.Pair{}, map[[2]string]*match.Pair{}
		for _, p := range f.Pairs {
			if p.ID.GroupKind != kinds.PersistentVolume || p.Before.Object == nil {
				continue
			}
			spec := p.Before.Object.Node().Get("spec")
			if ref := spec.Get("claimRef"); ref != nil {
				id := manifest.ID{GroupKind: kinds.PersistentVolumeClaim, Namespace: ref.Get("namespace").Text(), Name: ref.Get("name").Text()}
				x.byClaim[id] = append(x.byClaim[id], p)
			} else if class := spec.Get("storageClassName").Text(); class != "" {
				x.byClass[[2]string{p.Before.File, class}] = p
			}
		}
	})
	for _, p := range x.byClaim[f.Resolve(claim, claim.Object.ID())] {
		if f.Find(claim, p.ID) == p {
			return p.ID.Name
		}
	}
	// People often write a volume and its claim in one file, and tie them together by giving both the same storageClassName.
	if p := x.byClass[[2]string{claim.File, claim.Object.Node().Get("spec", "storageClassName").Text()}]; p != nil {
		return p.ID.Name
	}
	return ""
}

// CheckScaleDown finds a StatefulSet that deletes the claims of the replicas that it no longer has.
func (f *Finder) CheckScaleDown(c *change.Change) {
	if c.ID.GroupKind != kinds.StatefulSet || !c.Pair.Stays() || !f.WritesReplicas(c) {
		return
	}
	spec := c.Applied.Node().Get("spec")
	was, is := replicasOrOne(c.Pair.Before.Object), replicasOrOne(c.Pair.After.Object)
	if was != nil && is != nil && *is < *was && spec.Get("volumeClaimTemplates").Len() > 0 &&
		spec.Get("persistentVolumeClaimRetentionPolicy", "whenScaled").Text() == "Delete" && !f.IsRetained(c.Pair.Before) {
		c.Raise(effect.Harm{
			Risk: effect.DataLoss, Cause: fmt.Sprintf("it goes from %s to %d, and deletes the claims of those that go", phrase.Count(*was, "replica"), *is),
			Remedy: "to keep them, set persistentVolumeClaimRetentionPolicy.whenScaled to Retain",
		})
	}
}

// replicasOrOne returns a StatefulSet's spec.replicas, or nil if the value is not a number. An absent field gives 1, since
// an apply that removes the field resets it to 1.
func replicasOrOne(set *manifest.Object) *int {
	if set.Node().Get("spec", "replicas").Kind() == manifest.Null {
		return new(1)
	}
	return rolling.SpecReplicas(set)
}

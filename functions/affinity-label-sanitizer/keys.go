package affinitylabelsanitizer

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

const machineSetKey = "harvesterhci.io/machineSetName"

// opaqueKeys are the label keys that are always repaired, even if no affinity term selects on them. Each holds the name
// of an object, and the controller that sets it also hashes a name that is not a valid label value.
var opaqueKeys = []string{
	machineSetKey, "cluster.x-k8s.io/set-name", "cluster.x-k8s.io/pool-name", "cluster.x-k8s.io/control-plane-name",
}

const anyNamespace = "*"

type scopedKey struct{ namespace, key string }

// selectingObjects maps a label key to one object that uses the key in a pod affinity or topology spread term. The undo
// record names that object as the parent (the cause) of the key's repairs. A later run whose input lacks the object
// then keeps the repairs. See docs/records.md.
type selectingObjects map[scopedKey]*manifest.Object

func (s selectingObjects) add(namespace, key string, object *manifest.Object) {
	for _, at := range []scopedKey{{namespace, key}, {anyNamespace, key}} {
		// kpt, kustomize and kascade order their input differently. Taking the object that sorts first makes them all
		// record the same parent.
		if known := s[at]; known == nil || krm.ParentOf(object).Compare(krm.ParentOf(known)) < 0 {
			s[at] = object
		}
	}
}

// parentOf reports whether a label's key is to be repaired, and returns the parent to record the repair under.
func (r *repairer) parentOf(l label) (parent krm.Parent, asked bool) {
	if slices.Contains(opaqueKeys, l.key) {
		return krm.Literal, true
	}
	if object := cmp.Or(r.selectedBy[scopedKey{l.namespace, l.key}], r.selectedBy[scopedKey{anyNamespace, l.key}]); object != nil {
		return krm.ParentOf(object), true
	}
	return krm.Literal, r.spec.Keys.Match(l.key)
}

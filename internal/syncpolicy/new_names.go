package syncpolicy

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// NamedPerUpgrade is attached to a Job or Pod whose chart names it by the release's revision, the time or a random text.
// kascade renders all three as fixed values, so the name only seems to stay the same.
var NamedPerUpgrade = manifest.Aside{Key: "named-per-upgrade"}

// IsNamedPerUpgrade reports whether an object has [NamedPerUpgrade].
func IsNamedPerUpgrade(object *manifest.Object) bool {
	return slices.Contains(object.Asides(), NamedPerUpgrade)
}

package hypershift

import "github.com/kascade/kascade/internal/manifest"

// PauseOf reads the field spec.pausedUntil of a HostedCluster or NodePool. isIndefinite is set if the pause lasts until
// somebody lifts it. until is set instead if the pause ends at a date, which may be past already.
func PauseOf(object *manifest.Node) (isIndefinite bool, until string) {
	until = object.Get("spec", "pausedUntil").Text()
	if until == "true" || until == "false" {
		return until == "true", ""
	}
	return false, until
}

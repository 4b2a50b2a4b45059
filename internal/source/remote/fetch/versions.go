package fetch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/kascade/kascade/internal/diag"
)

// choose picks a version as Helm does. A version that is spelled exactly like wanted wins. Otherwise wanted is read as a
// range, and the highest version in the range wins. An empty wanted picks the highest version that is not a pre-release.
func choose(wanted string, versions []string) (string, error) {
	if wanted != "" && slices.Contains(versions, wanted) {
		return wanted, nil
	}
	var chosen string
	var highest *semver.Version
	if constraint, err := semver.NewConstraint(cmp.Or(wanted, "*")); err == nil {
		for _, text := range versions {
			// An OCI tag cannot hold a plus sign, so Helm pushes an underscore for it.
			version, err := semver.NewVersion(strings.ReplaceAll(text, "_", "+"))
			if err == nil && constraint.Check(version) && (highest == nil || version.GreaterThan(highest)) {
				chosen, highest = text, version
			}
		}
	}
	if highest == nil {
		return "", diag.Errorf("it has no version that matches %q; correct the version", cmp.Or(wanted, "*"))
	}
	return chosen, nil
}

// isExact reports whether a version names one release, which by custom never changes.
func isExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

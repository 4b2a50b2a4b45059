package dataloss

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

var (
	storageKey  = regexp.MustCompile(`(?i)^(persistence|persistentVolume|storageClass(Name)?|accessModes?)$`)
	storageText = regexp.MustCompile(`(?im)^\s*(persistence|persistentVolume|storageClass(Name)?):`)
)

// AsksForStorage reports whether a chart's values show that it makes a claim. Most charts hold no data, so removing a
// chart that cannot be built counts as data loss only if this is true.
func AsksForStorage(values *manifest.Node) bool {
	for key, value := range values.Entries() {
		if strings.HasPrefix(key, "volumeClaimTemplate") {
			continue // A StatefulSet's claims outlive it, unless its retention policy says otherwise.
		}
		if key == "whenDeleted" && value.Text() == "Delete" || storageKey.MatchString(key) && isOwnStorage(value) || !isOtherStorage(value) && AsksForStorage(value) {
			return true
		}
	}
	for _, item := range values.Items() {
		if AsksForStorage(item) {
			return true
		}
	}
	return storageText.MatchString(values.Text())
}

// isOwnStorage reports whether the value of a storage key, such as persistence, asks for a new claim. It is false for a map
// that only groups other blocks, since AsksForStorage looks at each of those in turn.
func isOwnStorage(value *manifest.Node) bool {
	return !isOtherStorage(value) && (value.Kind() != manifest.Map || value.Get("enabled").IsTrue() || value.Get("size") != nil || value.Get("spec") != nil)
}

// isOtherStorage reports whether a block of values is switched off, or names an existingClaim that the chart does not make.
func isOtherStorage(block *manifest.Node) bool {
	return block.Text() == "false" || block.Get("enabled").Text() == "false" || block.Get("existingClaim").Text() != ""
}

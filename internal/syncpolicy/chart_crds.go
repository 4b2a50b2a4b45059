package syncpolicy

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// FromCRDsFolder marks an object that comes from a chart's crds folder. The object's file name is not enough to tell, since
// the chart may be an archive, and any folder above the chart may be called crds or templates.
var FromCRDsFolder = manifest.Aside{Key: "crds-folder"}

// IsInCRDsFolder reports whether an object of a chart comes from a crds folder, and not from a template.
// Helm installs such an object as it is, before the release.
func IsInCRDsFolder(object *manifest.Object) bool {
	return slices.Contains(object.Asides(), FromCRDsFolder)
}

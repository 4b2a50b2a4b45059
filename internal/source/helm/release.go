// Package helm renders Helm charts with Helm's own library, in worker processes.
package helm

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Release is a chart and what it is rendered with.
type Release struct {
	// Dir is the chart's folder.
	Dir string
	// ShownAs, if set, is what messages call that folder.
	ShownAs         string
	Name, Namespace string
	// DefaultValuesFiles, if there are any, are merged in order and take the place of the chart's values.yaml.
	DefaultValuesFiles []string
	// Values override the chart's own. Later ones win.
	Values []Values
	// KubeVersion is the version that templates see, and APIVersions are served beside those of that version.
	KubeVersion string
	APIVersions []string
	// SkipCRDs leaves out the chart's crds folder, and SkipSchema the check against values.schema.json.
	SkipCRDs, SkipSchema bool
}

// ValuesFiles returns the paths of the files that the release takes values from.
func (r Release) ValuesFiles() []string {
	paths := slices.Clone(r.DefaultValuesFiles)
	for _, values := range r.Values {
		if values.File != "" {
			paths = append(paths, values.File)
		} else if values.Read != nil {
			paths = append(paths, values.Read.Path)
		}
	}
	return paths
}

// Values is one layer of values. Exactly one field is set.
type Values struct {
	// File is the path of a values file.
	File string
	// Read is a values file that the caller has already read. It serves for a file outside the folders that the chart may
	// read.
	Read *manifest.Input
	// Tree is a map of values.
	Tree *manifest.Node
	// Set and SetString are assignments in the form that helm's flags of those names take.
	Set, SetString string
}

// literalEscapes hides all that Helm would interpret in the value of an assignment.
var literalEscapes = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`)

// Literal returns the layer that sets the value at a path to a text, exactly as it is.
func Literal(path, text string) Values {
	return Values{SetString: path + "=" + literalEscapes.Replace(text)}
}

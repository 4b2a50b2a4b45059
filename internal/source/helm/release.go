// Package helm renders Helm charts with Helm's own library, in worker processes.
package helm

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Release is a chart and what it is rendered with.
type Release struct {
	// Dir is the chart's folder, or an archive from helm package.
	Dir string
	// ShownAs, if set, is the name that messages use for Dir.
	ShownAs         string
	Name, Namespace string
	// Without has the files of Dir that the chart is rendered without, by their paths from Dir, with slashes.
	Without []string
	// DefaultValuesFiles, if there are any, are merged in order and take the place of the chart's values.yaml.
	DefaultValuesFiles []string
	// Values override the chart's own values. A later entry wins over an earlier one.
	Values []Values
	// KubeVersion is the Kubernetes version that templates see. APIVersions are added to the APIs that this version serves.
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
	// Read is a values file that the caller has already read. Use it for a file that the [Renderer] is not allowed to read,
	// such as a file in another repository.
	Read *manifest.Input
	// Tree is a map of values.
	Tree *manifest.Node
	// Set and SetString are assignments such as a.b=1, in the form that helm's --set and --set-string take.
	Set, SetString string
}

// literalEscapes escapes the characters that have a special meaning in a value for --set-string.
var literalEscapes = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`)

// Literal returns the Values that set a path, such as a.b, to exactly the given text.
func Literal(path, text string) Values {
	return Values{SetString: path + "=" + literalEscapes.Replace(text)}
}

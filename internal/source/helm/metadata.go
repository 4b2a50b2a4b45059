package helm

import (
	"path/filepath"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/workspace"
)

// ChartFile is the file that makes a folder a chart.
const ChartFile = "Chart.yaml"

// IsChart reports whether a folder holds a chart.
func IsChart(folder *workspace.Folder) bool { return folder.HasFile(ChartFile) }

// IsLibrary reports whether the chart in a folder only lends templates to others, and cannot be installed.
func IsLibrary(files *workspace.Workspace, dir string) bool {
	return metadataOf(files, dir).Type == libraryType
}

// NameOf returns the name of the chart in a folder, or "" if that cannot be read.
func NameOf(files *workspace.Workspace, dir string) string { return metadataOf(files, dir).Name }

func metadataOf(files *workspace.Workspace, dir string) (metadata chart.Metadata) {
	// Errors in reading or parsing Chart.yaml are ignored here, because rendering the chart reports them.
	data, _ := files.Read(workspace.Entry{Path: filepath.Join(dir, ChartFile)})
	_ = yaml.Unmarshal(data, &metadata)
	return metadata
}

const libraryType = "library"

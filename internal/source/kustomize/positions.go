package kustomize

import (
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// positionOf returns the position of the first string in config that equals text, or that has the form KEY=text. If no
// string matches, it returns the position of config itself.
func positionOf(config *manifest.Object, text string) diag.Position {
	matches := func(written string) bool { return written == text || strings.HasSuffix(written, "="+text) }
	if field, found := findText(config.Root(), matches); found {
		return field.Position()
	}
	return config.Root().Position()
}

// positionIn returns the position of the first matching string in a folder's kustomization. If no string matches, it
// returns the file with no line. If the build has not read the file, it returns the folder.
func (b *build) positionIn(dir string, matches func(string) bool) diag.Position {
	written := b.written[dir]
	if written == nil {
		return diag.Position{File: b.shown(dir)}
	}
	if field, found := findText(written.Root(), matches); found {
		return field.Position()
	}
	return diag.Position{File: written.File()}
}

func findText(field manifest.Field, matches func(string) bool) (manifest.Field, bool) {
	switch node := field.Node(); node.Kind() {
	case manifest.Map:
		for _, child := range field.Entries() {
			if at, found := findText(child, matches); found {
				return at, true
			}
		}
	case manifest.List:
		for _, child := range field.Items() {
			if at, found := findText(child, matches); found {
				return at, true
			}
		}
	default:
		return field, matches(node.Text())
	}
	return field, false
}

// chartPosition returns where a kustomization or a generator's config names a chart.
func chartPosition(config *manifest.Object, chart types.HelmChart) diag.Position {
	for i, entry := range config.Node().Get("helmCharts").Items() {
		if entry.Get("name").Text() == chart.Name && entry.Get("releaseName").Text() == chart.ReleaseName {
			return config.Get("helmCharts").Item(i).Get("name").Position()
		}
	}
	return positionOf(config, chart.Name)
}

package kustomize

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

func TestAnOutlineMarksTheSourceAndTargetOfAReplacement(t *testing.T) {
	const renames = "{source: {kind: ConfigMap, name: settings}, targets: [{select: {kind: Service}}]}"
	const capitals = "{Source: {Kind: ConfigMap, Name: settings}, Targets: [{Select: {Kind: Service}, FieldPaths: [metadata.name]}]}"
	for name, c := range map[string]struct{ field, file string }{
		"inline":              {"replacements: [" + renames + "]", ""},
		"another letter case": {"Replacements: [" + capitals + "]", ""},
		"a file with one":     {"replacements: [{Path: more.yaml}]", capitals},
		"a file with a list":  {"replacements: [{path: more.yaml}]", "[" + renames + "]"},
	} {
		t.Run(name, func(t *testing.T) {
			index := indexOf(t, remotetest.Files{
				"app/kustomization.yaml": "resources: [objects.yaml]\n" + c.field,
				"app/more.yaml":          c.file,
				"app/objects.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n---\n" +
					"{apiVersion: v1, kind: Service, metadata: {name: web}}",
			})
			objects := index.Outline("app").Objects
			require.Len(t, objects, 2)
			assert.True(t, objects[0].Copied && !objects[0].Uncertain, "the source: %+v", objects[0])
			assert.True(t, objects[1].Uncertain && !objects[1].Copied, "the target: %+v", objects[1])
		})
	}
}

package crdschema

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/manifest"
)

const farmAndCRD = `
apiVersion: example.com/%s
kind: Farm
metadata: {name: farm}
spec: {pools: [{}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: farms.example.com}
spec:
  group: example.com
  names: {kind: Farm}
  versions:
    - name: v1
      schema: {openAPIV3Schema: {properties: {spec: {properties: {pools: {type: array, items: %s}}}}}}
`

func TestAllows(t *testing.T) {
	for name, c := range map[string]struct {
		version, pool string
		want          bool
	}{
		"a map of strings":          {"v1", "{properties: {metadata: {properties: {labels: {additionalProperties: {type: string}}}}}}", true},
		"metadata with no fields":   {"v1", "{properties: {metadata: {type: object}}}", false},
		"no metadata":               {"v1", "{type: object}", false},
		"a map that takes no key":   {"v1", "{properties: {metadata: {properties: {labels: {type: object}}}}}", false},
		"a list in place of a map":  {"v1", "{properties: {metadata: {properties: {labels: {type: array, x-kubernetes-preserve-unknown-fields: true}}}}}", false},
		"unknown fields are kept":   {"v1", "{x-kubernetes-preserve-unknown-fields: true}", true},
		"a listed field is pruned":  {"v1", "{x-kubernetes-preserve-unknown-fields: true, properties: {metadata: {type: object}}}", false},
		"an embedded object":        {"v1", "{x-kubernetes-embedded-resource: true, properties: {metadata: {type: object}}}", true},
		"a version that it has not": {"v2", "{type: object}", true},
	} {
		t.Run(name, func(t *testing.T) {
			objects := fixture.Parse(t, fmt.Sprintf(farmAndCRD, c.version, c.pool))
			crds, farm := Among(objects), objects[0]
			assert.Equal(t, c.want, crds.Allows(farm.Get("spec", "pools").Item(0).Get("metadata", "labels", "team")))
			assert.True(t, crds.Allows(farm.Get("metadata", "labels", "team")))
		})
	}
}

func TestObjection(t *testing.T) {
	const labels = "{properties: {metadata: {%s properties: {labels: {%s additionalProperties: {type: string, %s}}}}}}"
	for name, c := range map[string]struct{ metadata, labels, value, want string }{
		"nothing against it": {"required: [labels],", "maxProperties: 2,", "maxLength: 4, pattern: '^[a-z]+$'", ""},
		"a required sibling": {"required: [name],", "", "", "requires name in spec.pools[0].metadata, which would have to be created"},
		"too many keys":      {"", "maxProperties: 1,", "", "allows at most 1 keys here"},
		"a long value":       {"", "", "maxLength: 3", "refuses the value of team"},
		"another pattern":    {"", "", "pattern: '^b'", "refuses the value of zone"},
	} {
		t.Run(name, func(t *testing.T) {
			objects := fixture.Parse(t, fmt.Sprintf(farmAndCRD, "v1", fmt.Sprintf(labels, c.metadata, c.labels, c.value)))
			entries := []manifest.Entry{{Key: "team", Value: manifest.NewString("blue")}, {Key: "zone", Value: manifest.NewString("a")}}
			assert.Equal(t, c.want, Among(objects).Objection(objects[0].Get("spec", "pools").Item(0).Get("metadata", "labels"), entries))
		})
	}
}

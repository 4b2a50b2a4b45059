package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeysThatAMergeOverridesForKubectl(t *testing.T) {
	const base = configMap + "base: &base {a: merged, b: same}\n"
	for text, want := range map[string][]string{
		"data: {a: own, <<: *base}":                 {"data.a merged"},
		"data: [{a: own, <<: [{c: d}, *base]}]":     {"data[0].a merged"},
		"data: {a: own, <<: [{a: first}, *base]}":   {"data.a first"},
		"data: {<<: {a: own, <<: *base}}":           {"data.a merged"},
		"data: {<<: *base, a: own}":                 nil,
		"data: {<<: *base, a: own, <<: {c: d}}":     nil,
		"data: {a: own, <<: {a: first}, <<: *base}": {"data.a merged"},
		"data: {b: same, c: own, <<: *base}":        nil,
		"data: {<<: {a: inner, <<: *base}, a: own}": nil,
	} {
		file, err := new(Lenient).ParseFile("a.yaml", []byte(base+text))
		require.NoError(t, err)
		object := file.Objects[0]
		object.Get("metadata", "namespace").SetString("edited")
		var got []string
		for _, key := range object.OverriddenKeys() {
			got = append(got, key.Field.Path().String()+" "+key.Merged.Text())
			assert.Equal(t, "own", key.Field.Text(), "digests are made from the key's own value")
		}
		assert.Equal(t, want, got, text)
	}
}

func TestKeysAsKubectlSendsThem(t *testing.T) {
	for text, want := range map[string]string{
		`{on: a, "off": b, list: [{1.10: c, 0x10: d}]}`: `{"true":"a","off":"b","list":[{"1.1":"c","16":"d"}]}`,
		`{+.Inf: a, -1e40: b, .NaN: c}`:                 `{".inf":"a","-.inf":"b",".nan":"c"}`,
		`{on: a, yes: b, ~: c}`:                         `{"true":"a","yes":"b","~":"c"}`,
	} {
		data := mustParse(t, configMap+"data: "+text).Objects[0].Node().Get("data")
		written := string(data.JSON())
		assert.Equal(t, want, string(data.WithSentKeys().JSON()))
		assert.Equal(t, written, string(data.JSON()), "the original has changed")
	}
	root := mustParse(t, configMap+"data: {8080: a, true: b}").Objects[0].Node()
	assert.Same(t, root, root.WithSentKeys())
}

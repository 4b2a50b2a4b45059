package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestLenientReadsRepeatedKeysAsHelmsLibraryDoes(t *testing.T) {
	for _, text := range []string{
		"a: 1\nb: 2\na: 3\n",
		"a: {b: 1}\na: {c: 2}\n",
		`{"a": [{"b": 1, "b": 2}]}`,
		"a: &first 1\na: 2\nb: *first\n",
		"a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc:\n  <<: *a\n  <<: *b\n  r: 3\n",
	} {
		_, refusal := ParseDocuments("values.yaml", []byte(text))
		var lenient Lenient
		documents, err := lenient.ParseDocuments("values.yaml", []byte(text))
		require.NoError(t, err, text)
		want, err := yaml.YAMLToJSON([]byte(text))
		require.NoError(t, err, text)
		assert.JSONEq(t, string(want), string(documents[0].Node().JSON()), text)
		require.Len(t, lenient.Repeats, 1, text)
		assert.EqualError(t, refusal, lenient.Repeats[0].Refusal.Error(), text)
	}
}

func TestSecretDataThatARepeatedKeyOverridesIsInNoExcerpt(t *testing.T) {
	// The repeated keys turn the object into a ConfigMap, so only its text shows that it held a Secret.
	const text = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: hunter2}, kind: ConfigMap, data: {}}"
	file, err := new(Lenient).ParseFile("a.yaml", []byte(text))
	require.NoError(t, err)
	var pack Pack
	ref := pack.Add(file.Objects[0])
	for _, object := range []*Object{file.Objects[0], pack.Unpack().Object(ref)} {
		_, isShown := object.SourceLine(1)
		assert.False(t, isShown)
	}
}

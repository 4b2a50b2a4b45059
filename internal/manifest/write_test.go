package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yaml11 "go.yaml.in/yaml/v2"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"
)

func named(name string) string { return strings.Replace(configMap, "name: a", "name: "+name, 1) }

func TestEditAddsAndRemovesObjects(t *testing.T) {
	file := mustParse(t, "# licence\n---\n"+named("a")+"---\n"+named("b")+"---\n# the end")
	added := NewObject(mustParse(t, named("c")).Objects[0].Node(), "test.yaml")
	edit, err := file.Edit([]*Object{added, file.Objects[1]})
	require.NoError(t, err)
	assert.Equal(t, "# licence\n---\n"+named("b")+"---\n# the end\n---\n"+named("c"), edit.After)
}

func TestRemovingADocumentKeepsItsNeighboursApart(t *testing.T) {
	jsonOf := func(name string) string {
		return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + name + "\"}}\n"
	}
	for text, want := range map[string]string{
		named("a") + "---\n" + named("b") + "...\n" + named("c"):                 named("a") + "...\n" + named("c"),
		named("a") + "---\n" + named("b") + "...\n%YAML 1.1\n---\n" + named("c"): named("a") + "...\n%YAML 1.1\n---\n" + named("c"),
		named("a") + "---\n" + named("b") + "...\n---\n" + named("c"):            named("a") + "---\n" + named("c"),
		named("a") + "--- " + jsonOf("b") + jsonOf("c"):                          named("a") + "---\n" + jsonOf("c"),
		jsonOf("a") + jsonOf("b") + jsonOf("c"):                                  jsonOf("a") + jsonOf("c"),
	} {
		file := mustParse(t, text)
		edit, err := file.Edit([]*Object{file.Objects[0], file.Objects[2]})
		require.NoError(t, err)
		assert.Equal(t, want, edit.After)
		assert.Len(t, mustParse(t, edit.After).Objects, 2)
	}
}

func TestEditAddsASecondCopyOfAListItem(t *testing.T) {
	const list = "apiVersion: v1\nkind: ConfigMapList\nitems:\n- &a {metadata: {name: a}}\n- *a\n"
	file := mustParse(t, list)
	copied := file.Objects[0].Clone()
	copied.Get("metadata", "name").SetString("c")
	edit, err := file.Edit(append(file.Objects, copied))
	require.NoError(t, err)
	assert.Equal(t, list+"---\n"+named("c"), edit.After)
}

func TestEditReachesIntoLists(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMapList\nitems:\n"
	file := mustParse(t, head+"- metadata: {name: a}\n- metadata: {name: b} # kept\n")
	file.Objects[1].Get("data", "k").SetString("v")
	edit, err := file.Edit(file.Objects[1:])
	require.NoError(t, err)
	assert.Equal(t, head+"- metadata: {name: b} # kept\n  data:\n    k: v\n", edit.After)

	var stream strings.Builder
	require.NoError(t, WriteStream(&stream, file.Objects[:1]))
	assert.Equal(t, named("a"), stream.String(), "an item on its own needs its list's type")
}

func TestAClosingBlockScalarKeepsItsValue(t *testing.T) {
	file := mustParse(t, configMap+"data:\n  a: |\n    no final newline")
	var stream strings.Builder
	require.NoError(t, WriteStream(&stream, file.Objects))
	assert.Equal(t, configMap+"data:\n  a: |\n    no final newline\n", stream.String())

	file.Objects[0].Get("data", "b").SetString("x")
	edit, err := file.Edit(file.Objects)
	require.NoError(t, err)
	assert.Equal(t, configMap+"data:\n  b: x\n  a: |\n    no final newline", edit.After)
}

// kubectlReads returns the data of a stream's first object, through the decoder that kubectl uses.
func kubectlReads(t *testing.T, text string) map[string]string {
	t.Helper()
	var object struct{ Data map[string]string }
	require.NoError(t, kubeyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), len(text)).Decode(&object))
	return object.Data
}

func TestKubectlReadsTheSameWithNoFinalNewline(t *testing.T) {
	for _, header := range []string{"|", "|+", "|-", ">", ">+", "&a |2"} {
		for _, body := range []string{"", "\n    x", "\n    x  ", "\n    x\n     ", "\n    x\n  ", "\n    x\n\n    y", "\r\n    x\r\n    y", "\n    x\n# c"} {
			text := configMap + "data:\n  a: " + header + body
			want, file := kubectlReads(t, text)["a"], mustParse(t, text)
			object := file.Objects[0]
			assert.Equal(t, want, object.Get("data", "a").Text(), "%q", text)

			object.Get("data", "b").SetString("x")
			object.Get("immutable").SetString("x")
			var stream strings.Builder
			require.NoError(t, WriteStream(&stream, file.Objects))
			assert.Equal(t, want, kubectlReads(t, stream.String())["a"], "%q", text)
			edit, err := file.Edit(append(file.Objects, mustParse(t, configMap).Objects...))
			require.NoError(t, err)
			assert.Equal(t, want, kubectlReads(t, edit.After)["a"], "%q", text)
		}
	}
}

func TestADigestIgnoresTheLineBreakThatKubectlAdds(t *testing.T) {
	open, stripped := mustParse(t, configMap+"data:\n  a: |\n    x").Objects[0], mustParse(t, configMap+"data:\n  a: x\n").Objects[0]
	assert.Equal(t, stripped.Node().Digest(), open.Node().Digest())
	assert.Equal(t, "x\n", open.Get("data", "a").Text())
}

func TestTheFallbackKeepsComments(t *testing.T) {
	file := mustParse(t, configMap+"data:\n  ? k # odd\n  : v\n")
	file.Objects[0].Get("data", "l").SetString("w")
	edit, err := file.Edit(file.Objects)
	require.NoError(t, err)
	assert.Equal(t, "# odd\n"+configMap+"data:\n  k: v\n  l: w\n", edit.After)
}

func TestTheFallbackDoesNotMoveASecretsComments(t *testing.T) {
	file := mustParse(t, "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\nstringData:\n  ? k # was hunter2\n  : v\n")
	file.Objects[0].Get("stringData", "l").SetString("w")
	_, err := file.Edit(file.Objects)
	require.ErrorContains(t, err, "look for an unusual tag or key")
}

// kubectl reads YAML with the version 2 library, which follows YAML 1.1.
func TestStringsStayStringsForKubectl(t *testing.T) {
	check := func(t require.TestingT, text string) {
		var read map[string]any
		written := NewMap(Entry{"k", NewString(text)}).YAML()
		require.NoError(t, yaml11.Unmarshal(written, &read), "%s", written)
		require.Equal(t, text, read["k"], "%s", written)
	}
	for _, text := range []string{"yes", "No", "y", "0420", "1e3", "0x1F", "1_0", ".5", "-.INF", "null", "~", "=", "<<", "", "12:30", "2030-01-02"} {
		check(t, text)
		assert.False(t, canBePlain(text, false), text)
	}
	rapid.Check(t, func(t *rapid.T) {
		check(t, rapid.OneOf(rapid.String(), rapid.StringMatching(`[-+01_.:exob #\n\t'"]{0,6}`)).Draw(t, "text"))
	})
}

func TestCanonicalJSONIsStable(t *testing.T) {
	objects, err := ParseDocuments("", []byte("{z: 0x10, b: [1.0, 2.50, yes, ~], gone: null, a: \"<é>\\t\\L\"}"))
	require.NoError(t, err)
	assert.Equal(t, `{"a":"<é>\t\u2028","b":[1,2.5,true,null],"z":16}`, string(objects[0].Node().CanonicalJSON())) //nolint:testifylint // digests depend on the exact bytes
}

func TestMalformedFieldsRefuseEditsAndAreReportedOnce(t *testing.T) {
	object := mustParse(t, configMap+"  labels: [a]\n").Objects[0]
	before := object.Node()
	assert.False(t, object.Get("metadata", "labels", "team").SetString("x"))
	assert.Same(t, before, object.Node())
	faults := object.TakeFaults()
	require.Len(t, faults, 1)
	assert.Equal(t, "metadata.labels is a list, where a map is needed; rewrite it as a map or remove it",
		faults[0].Field.Path().String()+" "+faults[0].Message())
	object.Get("metadata", "labels", "team")
	assert.Empty(t, object.TakeFaults())
}

package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const thing = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n"

// aliasing returns an object that anchors the value and has the given number of aliases of it.
func aliasing(value string, times int) string {
	return thing + "value: &v " + value + "\nuses: [" + strings.Repeat("*v, ", times) + "]\n"
}

func TestAliasesAreLimitedByValuesAndByBytes(t *testing.T) {
	for name, text := range map[string]string{
		"values": aliasing("["+strings.Repeat("x,", 200)+"]", 200),
		"bytes":  aliasing(strings.Repeat("x", 10_000), 400),
		"keys":   aliasing("{"+strings.Repeat("x", 1000)+": 1}", 2000),
	} {
		_, err := ParseFile("a.yaml", []byte(text))
		assert.ErrorContains(t, err, "a.yaml:5: "+tooMany, name)
	}
}

func TestAliasesAreLimitedAcrossDocumentsAndFiles(t *testing.T) {
	text := aliasing(strings.Repeat("x", 10_000), 190)
	_, err := ParseFile("a.yaml", []byte(text))
	require.NoError(t, err)

	stream := []byte(strings.Repeat("---\n"+text, 20))
	_, err = ParseFile("a.yaml", stream)
	require.ErrorContains(t, err, tooManyInAll)
	_, err = ParseDocuments("a.yaml", stream)
	require.ErrorContains(t, err, tooManyInAll)

	item := "- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
	_, err = ParseResourceList("stdin", []byte("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"+strings.Repeat(item, 20)))
	require.ErrorContains(t, err, tooManyInAll)

	var inputs []Input
	for i := range 20 {
		inputs = append(inputs, Input{Path: fmt.Sprint(i, ".yaml"), Data: []byte(text)})
	}
	files := Parse(inputs, nil)
	require.NoError(t, files[0].Err())
	require.ErrorContains(t, files[19].Err(), "19.yaml:1: "+tooManyInAll)
	assert.Empty(t, files[19].Objects)
}

func TestHeavyButRealUseOfAnchorsPasses(t *testing.T) {
	// One job with 40 variables and a script is the template of 500 more.
	text := thing + "jobs:\n- &job\n  script: |\n" + strings.Repeat("    echo a line of an ordinary script\n", 60) + "  env:\n"
	for i := range 40 {
		text += fmt.Sprintf("  - {name: SETTING_%d, value: something}\n", i)
	}
	for i := range 500 {
		text += fmt.Sprintf("- <<: *job\n  name: tenant-%d\n", i)
	}
	file, err := ParseFile("a.yaml", []byte(text))
	require.NoError(t, err)
	assert.Equal(t, 40, file.Objects[0].Node().Get("jobs").Item(500).Get("env").Len())
}

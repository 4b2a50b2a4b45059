package functions_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yaml "go.yaml.in/yaml/v3"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// metadata is a function's entry for catalogs.
type metadata struct {
	Name, Kind, Role, Description, Image, License string
	Tags                                          []string
}

func TestMetadataDescribesEachListedFunction(t *testing.T) {
	assert.Len(t, testfile.Glob(t, "*/metadata.yaml"), len(functions.All()), "a function's folder is missing from the list, or the reverse")
	for _, function := range functions.All() {
		decoder := yaml.NewDecoder(strings.NewReader(testfile.Read(t, function.Name(), "metadata.yaml")))
		decoder.KnownFields(true)
		var got metadata
		require.NoError(t, decoder.Decode(&got))

		assert.Equal(t, function.Name(), got.Name)
		assert.Equal(t, function.Kind(), got.Kind)
		assert.Equal(t, "localhost/kascade/"+function.Name(), got.Image)
		assert.Contains(t, []string{"mutator", "validator"}, got.Role)
		assert.NotEmpty(t, got.Description, function.Name())
	}
}

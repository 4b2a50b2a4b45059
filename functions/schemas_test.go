package functions_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/schema"
)

//go:generate env KASCADE_UPDATE=1 go test -count=1 -run TestSchemas .

func TestSchemasFollowTheConfigTypes(t *testing.T) {
	t.Chdir(testfile.Root())
	var generator schema.Generator
	for _, function := range functions.All() {
		text, err := generator.Of(function)
		require.NoError(t, err)
		golden.Compare(t, filepath.Join("schemas", function.Name()+".json"), string(text))
	}
	text, err := generator.OfFile(&config.Config{}, config.APIVersion, config.Kind,
		"What a repository's files do not show, and what its checks allow.")
	require.NoError(t, err)
	golden.Compare(t, filepath.Join("schemas", "config.json"), string(text))
	files, err := os.ReadDir("schemas")
	require.NoError(t, err)
	assert.Len(t, files, len(functions.All())+1, "a schema is neither a function's nor the config file's")
}

package examples_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/imports"
)

func TestThePageShowsTheFilesThatAreTested(t *testing.T) {
	page, err := os.ReadFile("README.md")
	require.NoError(t, err)
	for _, name := range []string{"main.go", "main_test.go", "shop/shop.yaml", "kustomization.yaml", "placer.yaml"} {
		text, err := os.ReadFile(filepath.Join("pool-placer", name))
		require.NoError(t, err)
		assert.Contains(t, string(page), string(text)+"```", "README.md differs from %s", name)
	}
}

func TestTheExamplesStayLight(t *testing.T) {
	assert.Empty(t, imports.Heavy(t, ".", "./..."), "go mod why PACKAGE shows what imports one")
}

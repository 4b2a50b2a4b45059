package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture/imports"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/mutators"
)

// In a user's module, go mod tidy also downloads what the tests of each imported package need.
func TestTheTestsOfWhatTheSDKImportsStayLight(t *testing.T) {
	own := imports.List(t, testfile.Root(), "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}", "./sdk/...")
	assert.Empty(t, imports.Heavy(t, testfile.Root(), own...), "move the test that imports one to a package of its own")
}

func TestTheMutatorsAndTheirTestsStayLight(t *testing.T) {
	packages := []string{"./cmd/kascade-fn", "./sdk/...", "./internal/mutators"}
	for _, function := range mutators.All() {
		packages = append(packages, "./functions/"+function.Name())
	}
	assert.Empty(t, imports.Heavy(t, testfile.Root(), packages...), "go mod why PACKAGE shows what imports one")
}

func TestTheFullProgramCountsAsHeavy(t *testing.T) {
	assert.Subset(t, imports.Heavy(t, testfile.Root(), "./cmd/kascade"), []string{"helm.sh/helm/v4/pkg/engine", "k8s.io/client-go/rest"})
}

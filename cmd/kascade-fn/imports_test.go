package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/mutators"
)

// heavy matches Kubernetes' server and client, Helm, kustomize's builder, and the parts of kascade that use them.
var heavy = regexp.MustCompile(`^(k8s\.io/(kubernetes|apiserver|apiextensions-apiserver|client-go)|helm\.sh|` +
	`sigs\.k8s\.io/kustomize/api/krusty|.*/kascade/internal/(apiserver|lint|plan|source))(/|$)`)

// goList returns the packages that go list prints.
func goList(t *testing.T, arguments ...string) []string {
	t.Helper()
	list := exec.Command("go", append([]string{"list"}, arguments...)...)
	var stderr strings.Builder
	list.Dir, list.Stderr = testfile.Root(), &stderr
	out, err := list.Output()
	require.NoError(t, err, stderr.String())
	return strings.Fields(string(out))
}

// heavyImports returns the heavy packages that the packages, or their tests, link.
func heavyImports(t *testing.T, packages ...string) []string {
	t.Helper()
	linked := goList(t, append([]string{"-deps", "-test"}, packages...)...)
	return slices.DeleteFunc(linked, func(name string) bool { return !heavy.MatchString(name) })
}

// In a user's module, go mod tidy also downloads what the tests of each imported package need.
func TestTheTestsOfWhatTheSDKImportsStayLight(t *testing.T) {
	own := goList(t, "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}", "./sdk/...")
	require.NotEmpty(t, own)
	assert.Empty(t, heavyImports(t, own...), "move the test that imports one to a package of its own")
}

func TestTheMutatorsAndTheirTestsStayLight(t *testing.T) {
	packages := []string{"./cmd/kascade-fn", "./sdk/...", "./internal/mutators"}
	for _, function := range mutators.All() {
		packages = append(packages, "./functions/"+function.Name())
	}
	assert.Empty(t, heavyImports(t, packages...), "go mod why PACKAGE shows what imports one")
}

func TestTheFullProgramCountsAsHeavy(t *testing.T) {
	assert.Subset(t, heavyImports(t, "./cmd/kascade"), []string{"helm.sh/helm/v4/pkg/engine", "k8s.io/client-go/rest"})
}

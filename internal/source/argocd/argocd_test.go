package argocd_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

const repoURL = "https://git.example.com/shop/deploy.git"

func TestMain(m *testing.M) {
	source.ServeIfWorker(func() krm.Catalog { return nil })
	m.Run()
}

// deployed writes a txtar archive as a repository, and returns the units that its Applications deploy. In the archive,
// $REPO stands for the repository's URL.
func deployed(t *testing.T, archive string, clusters ...deploy.Cluster) []*graph.Node {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "repo")
	require.NoError(t, txtar.Write(txtar.Parse([]byte(strings.ReplaceAll(archive, "$REPO", `"`+repoURL+`"`))), dir))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "..", "outside.yaml"), []byte("{}"), 0o600))
	t.Chdir(dir)
	// A worker keeps the working directory that it was started in, so each repository needs its own pool.
	workers := worker.NewPool()
	t.Cleanup(workers.Close)
	g, err := graph.Open(t.Context(), source.Options{
		Workers: workers, Clusters: clusters, Cache: &remote.Cache{}, Repository: source.NewRepository(workspace.Disk{}, dir, nil, func() []string { return []string{repoURL} }),
	}, []string{"."}, nil)
	require.NoError(t, err)
	require.NoError(t, g.Unread)
	return slices.DeleteFunc(g.Nodes(), func(n *graph.Node) bool { return n.Parent == nil })
}

// e2e/argocd checks the same repository against a real Argo CD.
func TestEverySourceAndGenerator(t *testing.T) {
	goldenPath := workspace.Absolute(filepath.Join("testdata", "repository.golden"))
	archive, err := os.ReadFile(filepath.Join("testdata", "repository.txtar"))
	require.NoError(t, err)
	var text strings.Builder
	for _, n := range deployed(t, string(archive)) {
		fmt.Fprintf(&text, "%s from %s\n", n.Owner().Name(), n.Deployment.Source)
		if n.Deployment.Generator != nil {
			fmt.Fprintf(&text, "  metadata: %s\n", n.Owner().Node().Get("metadata").With("name", nil).With("namespace", nil).CanonicalJSON())
		}
		if err := n.Build().Err; err != nil {
			fmt.Fprintf(&text, "  error: %v\n", err)
		}
		for _, object := range n.Build().Objects {
			fmt.Fprintf(&text, "  %s\n", object.Node().With("apiVersion", nil).CanonicalJSON())
		}
	}
	golden.Compare(t, goldenPath, text.String())
}

package cluster_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/crds"
	"github.com/kascade/kascade/e2e/internal/manual"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
)

// The examples on rulesPage show only the fields that a rule is about, so the test fills in the rest from a whole HostedCluster.
const rulesPage = "docs/rules.md"

func TestHyperShiftAcceptsEveryShippedHostedCluster(t *testing.T) {
	server := apiserver.Start(t, apiserver.Options{})
	crds.Install(t, server, crds.HostedCluster(t))
	dryRun := func(t *testing.T, cluster objects.Object) apiserver.Response {
		delete(cluster.Get("metadata").(map[string]any), "namespace")
		return server.Judge(t, cluster)
	}
	whole := hostedClustersIn(t, "fixtures/demo/clusters/edge.yaml")[0].Get("spec").(map[string]any)

	files := testgit.Run(t, testfile.Root(), "grep", "-lw", "kind: HostedCluster", "--", "*.md", "pipelines", "fixtures/demo")
	for _, file := range strings.Fields(files) {
		t.Run(file, func(t *testing.T) {
			for _, cluster := range hostedClustersIn(t, file) {
				if file == rulesPage {
					spec := maps.Clone(whole)
					maps.Copy(spec, cluster.Get("spec").(map[string]any))
					cluster["spec"] = spec
				}
				response := dryRun(t, cluster)
				assert.True(t, response.OK(), response.Message())
			}
		})
	}

	t.Run("and refuses an excerpt", func(t *testing.T) {
		assert.Contains(t, dryRun(t, hostedClustersIn(t, rulesPage)[0]).Message(), "spec.release: Required value")
	})
}

// hostedClustersIn reads a manifest file, or the YAML blocks of a manual.
func hostedClustersIn(t *testing.T, file string) objects.Set {
	t.Helper()
	var all objects.Set
	if strings.HasSuffix(file, ".md") {
		for _, block := range manual.Blocks(t, file) {
			if block.Language == "yaml" && strings.Contains(block.Text, "HostedCluster") {
				all = append(all, objects.Parse(t, block.Text)...)
			}
		}
	} else {
		all = objects.Parse(t, testfile.Read(t, testfile.Root(file)))
	}
	return slices.DeleteFunc(all, func(o objects.Object) bool { return o.Text("kind") != "HostedCluster" })
}

package lint_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/slips"
)

var slipCount = flag.Int("slips", 3200, "the number of slips in fields that are drawn from the server's OpenAPI")

// A slip is a random edit to one field; see package slips. lint must report no error for a slip that the server
// accepts. It may miss one slip in a hundred, since some refusals depend on other objects in the cluster.
func TestSlipsInAnyField(t *testing.T) {
	server := startCluster(t, decodeFile[bases](t, "testdata/bases.yaml"))
	generator := slips.New(t, server.Server, *seed)
	for _, object := range generator.Objects() {
		require.Empty(t, server.askServer(t, manifestOf(t, object)), "the server refuses a valid object")
	}
	made, manifests, kinds := make([]slips.Slip, *slipCount), make([]string, *slipCount), map[string]bool{}
	for i := range made {
		made[i] = generator.Next()
		manifests[i], kinds[made[i].Kind] = manifestOf(t, made[i].Edited), true
	}
	refused, missed := 0, 0
	for i, errors := range server.lintErrors(t, manifests) {
		rejection := server.askServer(t, manifests[i])
		if rejection == "" {
			assert.Empty(t, errors, "the server accepts %s:\n%s", made[i], manifests[i])
		} else if refused++; len(errors) == 0 {
			missed++
			t.Logf("lint misses %s: %.300s", made[i], rejection)
		}
	}
	t.Logf("kube-apiserver %s refuses %d of %d slips in %d kinds, and lint misses %d", server.Version(t), refused, len(made), len(kinds), missed)
	assert.LessOrEqual(t, missed, len(made)/100)
	assert.Greater(t, min(refused, len(made)-refused), len(made)/10, "the slips must test both verdicts")
}

// manifestOf returns an object as JSON. It first moves a Service to serviceNamespace, which is emptied after each Service is judged.
func manifestOf(t *testing.T, object slips.Object) string {
	t.Helper()
	if metadata, isMap := object["metadata"].(slips.Object); isMap && object["kind"] == "Service" {
		metadata["namespace"] = serviceNamespace
	}
	return objects.JSON(t, object)
}

package lint_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// finding holds the fields that the tests read from one finding in lint's JSON output.
type finding struct{ Rule, Severity, Message, File string }

// lintErrors lints the manifests for the cluster's Kubernetes version, and returns the errors in each
// manifest. Each manifest gets its own folder, so that lint judges it apart from the others.
func (c *cluster) lintErrors(t *testing.T, manifests []string) [][]finding {
	t.Helper()
	dir, args := t.TempDir(), []string{"lint", "--format=json", "--kubernetes-version", c.Version(t)}
	for i, manifest := range manifests {
		folder := strconv.Itoa(i)
		testfile.Write(t, filepath.Join(dir, folder, "case.yaml"), manifest)
		args = append(args, folder)
	}
	result := tools.Kascade.Command(t, args...).In(dir).Run(t)
	var report struct{ Findings []finding }
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	errors := make([][]finding, len(manifests))
	for _, f := range report.Findings {
		i, err := strconv.Atoi(filepath.Dir(f.File))
		require.NoError(t, err)
		if f.Severity == "error" {
			errors[i] = append(errors[i], f)
		}
	}
	return errors
}

// cluster is the API server that lint is compared with. Its methods askKubectl and askServer return the reason
// why a manifest is rejected, or "" if it is accepted. It is not safe for concurrent use.
type cluster struct {
	*apiserver.Server
	namespaces map[string]bool
}

// serviceNamespace holds every Service. Services are stored for real and then deleted, since a
// dry run does not ask the allocators of node ports and addresses.
const serviceNamespace = "services"

// serviceRanges are small, since the server tries every address before it refuses a Service with no name.
const serviceRanges, serversOwnAddress = "10.96.0.0/26,fd00::/121", "10.96.0.1"

func startCluster(t *testing.T, b bases) *cluster {
	t.Helper()
	c := &cluster{apiserver.Start(t, apiserver.Options{ServiceRanges: serviceRanges}), map[string]bool{}}
	definition := b.manifest(t, change{base: "CustomResourceDefinition", value: parse(t, "{}")})
	c.Kubectl(t, "create", "--filename=-").WithStdin(definition).MustRun(t)
	c.Kubectl(t, "wait", "--for=condition=Established", "--timeout=5m", "--filename=-").WithStdin(definition).MustRun(t)
	c.createNamespace(t, serviceNamespace)
	return c
}

// askKubectl sends a manifest as a user would.
func (c *cluster) askKubectl(t *testing.T, manifest string) (rejection string) {
	t.Helper()
	dryRun := "--dry-run=server"
	if c.prepare(t, manifest) {
		dryRun = "--dry-run=none"
		defer c.deleteServices(t)
	}
	result := c.Kubectl(t, "create", dryRun, "--filename=-").WithStdin(manifest).Run(t)
	if result.ExitCode == 0 || strings.Contains(result.Stderr, "(AlreadyExists)") { // The server looks for a clash only once the object is valid.
		return ""
	}
	return fmt.Sprintf("exit code %d: %s", result.ExitCode, result.Stderr)
}

// askServer sends a manifest straight to the server. That is far faster than askKubectl, which starts a program.
func (c *cluster) askServer(t *testing.T, manifest string) (rejection string) {
	t.Helper()
	send := c.DryRun
	if c.prepare(t, manifest) {
		send = c.Create
		defer c.deleteServices(t)
	}
	response, err := send(t.Context(), []byte(manifest))
	switch {
	case err != nil: // The manifest is too malformed to make a request of.
		return c.askKubectl(t, manifest)
	case response.OK() || response.StatusCode == http.StatusConflict:
		return ""
	default:
		return response.Message()
	}
}

// prepare creates the manifest's namespace. It reports whether the manifest needs a real create in place of a
// dry run, as a Service does (see serviceNamespace).
func (c *cluster) prepare(t *testing.T, manifest string) (store bool) {
	t.Helper()
	var object struct {
		Kind     string
		Metadata struct{ Namespace string }
	}
	_ = yaml.Unmarshal([]byte(manifest), &object) // A malformed manifest is left for the server to refuse.
	c.createNamespace(t, object.Metadata.Namespace)
	return object.Kind == "Service" || object.Kind == "List"
}

// createNamespace asks the server only once for each name, since thousands of manifests share a few namespaces.
func (c *cluster) createNamespace(t *testing.T, name string) {
	t.Helper()
	if !c.namespaces[name] {
		c.namespaces[name] = true
		c.EnsureNamespace(t, name)
	}
}

// deleteServices deletes the Services in serviceNamespace, and frees their IP addresses. The addresses need a
// request of their own: when the server refuses a Service's second address, it keeps the first one reserved.
func (c *cluster) deleteServices(t *testing.T) {
	t.Helper()
	for _, path := range []string{
		"/api/v1/namespaces/" + serviceNamespace + "/services",
		"/apis/networking.k8s.io/v1/ipaddresses?fieldSelector=metadata.name!=" + serversOwnAddress,
	} {
		c.MustDo(t, apiserver.Request{Method: http.MethodDelete, Path: path})
	}
}

// isAboutRanges reports whether a rejection depends on this cluster's ranges of Service addresses or node
// ports, which lint cannot know.
func isAboutRanges(rejection string) bool {
	return strings.Contains(rejection, "does not match the current range") || strings.Contains(rejection, "not in the valid range")
}

package argocd_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// source is a folder of testdata/sources.txtar, as Argo CD reads it with and without the sidecar.
type source struct {
	name, path string
	// These are the settings of the same names under an Application's spec.source.directory. An empty string
	// means that the setting is not given.
	recurse, include, exclude string
	// want lists the names of the objects that Argo CD gives without the sidecar.
	want string
	// refusal is text that the sidecar's error must contain. If it is empty, the sidecar must succeed and give
	// the same objects as Argo CD.
	refusal string
}

var sources = []source{
	{name: "flat", path: "flat", want: "top second merged json in-list hidden linked bom crlf utf-16"},
	{name: "hook", path: "hook", want: "top migrate-"},
	{name: "no-recursion", path: "nested", recurse: "false", want: "top"},
	{name: "recursion", path: "nested", recurse: "true", want: "top a deep hidden"},
	{name: "patterns", path: "nested", recurse: "true", include: "{db/*,top.*}", exclude: "*a.yaml", want: "top deep"},
	{name: "jsonnet-excluded", path: "jsonnet", exclude: "*.jsonnet", want: "top"},
	{name: "chart-as-directory", path: "chart", exclude: "Chart.yaml", recurse: "false", want: "beside"},
	{name: "json-first", path: "json-first", want: "json top"},
	{name: "kustomization", path: "overlay", want: "prod-top"},
	{name: "kustomization-without-recursion", path: "overlay", recurse: "false", want: "prod-top"},

	{name: "recursion-not-set", path: "nested", want: "top", refusal: "set the parameter kascade-recurse"},
	{name: "jsonnet", path: "jsonnet", want: "top made-up", refusal: "would evaluate this Jsonnet"},
	{name: "chart", path: "chart", want: "templated", refusal: "as a Helm chart"},
	{name: "chart-without-recursion", path: "chart", recurse: "false", want: "templated", refusal: "as a Helm chart"},
	{name: "capitals", path: "capitals", want: "top", refusal: "rename it"},
}

// testSources checks that the sidecar gives the objects that Argo CD's own source type would, or fails.
func (s site) testSources(t *testing.T) {
	repository := newSourcesRepository(t)
	var applications strings.Builder
	for _, source := range sources {
		applications.WriteString(source.applications(repository))
	}
	s.Apply(t, applications.String())

	for _, source := range sources {
		t.Run(source.name, func(t *testing.T) {
			own, err := s.Manifests(t, source.name)
			require.NoError(t, err)
			assert.ElementsMatch(t, strings.Fields(source.want), names(own))

			ours, err := s.Manifests(t, source.name+"-sidecar")
			if source.refusal != "" {
				require.ErrorContains(t, err, source.refusal)
				return
			}
			require.NoError(t, err)
			objects.RequireEqual(t, own, ours)
		})
	}
}

// applications returns two Applications: NAME for Argo CD's own tools, and NAME-sidecar.
func (s source) applications(repository argocd.Repository) string {
	const application = `---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: default}
  source: {repoURL: %q, targetRevision: main, path: %s, %s}
`
	var directory string
	parameters := "{name: kascade-pipeline, string: default}"
	for _, setting := range [][2]string{{"recurse", s.recurse}, {"include", s.include}, {"exclude", s.exclude}} {
		if name, value := setting[0], setting[1]; value != "" {
			parameters += fmt.Sprintf(", {name: kascade-%s, string: %q}", name, value)
		}
	}
	if s.recurse+s.include+s.exclude != "" {
		directory = fmt.Sprintf("directory: {recurse: %t, include: %q, exclude: %q}", s.recurse == "true", s.include, s.exclude)
	}
	return fmt.Sprintf(application, s.name, repository.URL(), s.path, directory) +
		fmt.Sprintf(application, s.name+"-sidecar", repository.URL(), s.path, "plugin: {name: kascade, parameters: ["+parameters+"]}")
}

// newSourcesRepository makes a repository of testdata/sources.txtar. It adds what a txtar archive cannot hold:
// symbolic links, and files with other encodings or line ends.
func newSourcesRepository(t *testing.T) argocd.Repository {
	t.Helper()
	dir := scenario.Unpack(t, filepath.Join("testdata", "sources.txtar"))
	configMap := func(name string) string { return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n" }
	for name, text := range map[string]string{
		"bom.yaml":    "\ufeff" + configMap("bom"),
		"crlf.yaml":   strings.ReplaceAll(configMap("crlf"), "\n", "\r\n"),
		"utf-16.yaml": shorthand.UTF16(configMap("utf-16")),
	} {
		testfile.Write(t, filepath.Join(dir, "flat", name), text)
	}
	for name, target := range map[string]string{"linked.yaml": "../shared/linked.yaml", "dangling.yaml": "gone.yaml", "folder": "../nested"} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, "flat", name)))
	}
	return argocd.NewRepository(t, dir)
}

package hosts_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// manualInputs is the folder of the objects that the snippets run on. Every snippet gets shared.yaml. A config
// also gets the file named after its kind, if there is one.
const manualInputs = "testdata/manuals"

// snippetForms are the ways in which a manual prints a config, and the test of each.
var snippetForms = map[string]struct {
	pattern *regexp.Regexp
	check   func(*testing.T, snippet)
}{
	"config object": {regexp.MustCompile(`(?m)^\{?apiVersion: "?fn\.kascade\.dev/`), checkConfig},
	"Kptfile steps": {regexp.MustCompile(`(?m)^ *- (image: localhost/kascade/|exec: kascade\b)`), checkKptSteps},
	"kpt fn eval":   {regexp.MustCompile(`^kpt fn eval `), checkKptEval},
	"kustomization": {regexp.MustCompile(`(?ms)^resources: \[\.\./app\]$.*^transformers:`), checkKustomization},
}

// TestManuals runs every config that a manual prints, exactly as printed.
func TestManuals(t *testing.T) {
	t.Parallel()
	all := snippets(t)
	for name, form := range snippetForms {
		found := false
		for _, s := range all {
			if form.pattern.MatchString(s.text) {
				found = true
				t.Run(s.name(), func(t *testing.T) {
					t.Parallel()
					form.check(t, s)
				})
			}
		}
		require.True(t, found, "no manual prints a %s, or its pattern is wrong", name)
	}
}

// A manual must print each config from its apiVersion on. A reader cannot paste a fragment, and TestManuals would skip it.
func TestManualsPrintWholeConfigs(t *testing.T) {
	t.Parallel()
	startsPartWay := regexp.MustCompile(`^(#.*\n)*(spec|kind):`)
	for _, s := range snippets(t) {
		if (strings.HasPrefix(s.page, "functions/") || s.page == "docs/config.md") && startsPartWay.MatchString(s.text) {
			t.Errorf("%s: print the whole object, from its apiVersion", s.name())
		}
	}
}

// checkConfig gives a config object to kascade render, and to the hosts.
func checkConfig(t *testing.T, s snippet) {
	config := objects.Parse(t, s.text)[0]
	input := manualInput(t, config.Text("kind"))
	plain := folderWith(t, map[string]string{"input.yaml": input, "config.yaml": s.text})
	outcomes := map[string]outcome{"kascade render --pipeline": kascade(t, plain, "--pipeline", "config.yaml", "input.yaml")}
	for _, under := range setUpsFor(s.page, config) {
		dir := folderWith(t, map[string]string{
			"input.yaml": input, "config.yaml": s.text, under.file: strings.Replace(under.text, "COMMAND", "kascade fn", 1),
		})
		outcomes[under.name], outcomes["kascade render of a "+under.file] = under.host(t, dir), kascade(t, dir)
	}
	requireWorkDone(t, config.Text("kind"), input, outcomes)
}

// setUpsFor returns the set-ups under which to run a config, which are normally kpt and kustomize. On a page about
// Argo CD, a config with no function annotation is meant for kustomize's legacy plugins, and runs only that way.
func setUpsFor(page string, config objects.Object) []setUp {
	if strings.Contains(page, "argocd") && config.Get("metadata", "annotations", "config.kubernetes.io/function") == nil {
		return []setUp{{"kustomize with plugins", kustomizeWithPlugins, "kustomization.yaml", "{resources: [input.yaml], transformers: [config.yaml]}"}}
	}
	return setUps
}

func kustomizeWithPlugins(t *testing.T, dir string, _ ...string) outcome {
	t.Helper()
	result := tools.BuildWithPlugins(t).In(dir).Run(t)
	return outcome{Result: result, objects: objects.Parse(t, result.Stdout)}
}

// checkKptSteps puts a pipeline, or a list of steps, into a Kptfile beside the kascade.yaml of pipelines/kpt.
// For the run under real kpt, withExecSteps turns each image step into an exec step. e2e/ship tests the images.
func checkKptSteps(t *testing.T, s snippet) {
	kptfile := s.text
	if !strings.Contains(kptfile, "pipeline:\n") {
		kptfile = "pipeline:\n  mutators:\n" + kptfile
	}
	if !strings.Contains(kptfile, "kind: Kptfile\n") {
		kptfile = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: manual}\n" + kptfile
	}
	kind := ""
	if !strings.Contains(kptfile, "mutators:") {
		kind = linter
	}
	input := manualInput(t, kind)
	dir := folderWith(t, map[string]string{
		"Kptfile": kptfile, "input.yaml": input, "kascade.yaml": testfile.Read(t, testfile.Root(), "pipelines/kpt/kascade.yaml"),
	})
	requireWorkDone(t, kind, input, map[string]outcome{"kpt": kpt(t, dir), "kascade render": kascade(t, dir)})
}

func checkKptEval(t *testing.T, s snippet) {
	kind := ""
	if strings.Contains(s.text, "manifest-linter") {
		kind = linter
	}
	input := manualInput(t, kind)
	dir := folderWith(t, map[string]string{"input.yaml": input})
	result := tools.Command{Path: "sh", Args: []string{"-ec", s.text}}.WithOnPath(t, tools.Kascade, tools.Kpt).In(dir).Run(t)
	requireWorkDone(t, kind, input, map[string]outcome{"kpt": {Result: result, objects: objects.Read(t, dir)}})
}

// checkKustomization builds an overlay of ../app. Its files are the page's snippets that start with "# NAME.yaml".
func checkKustomization(t *testing.T, s snippet) {
	input := manualInput(t, "")
	files := map[string]string{"app/kustomization.yaml": "resources: [input.yaml]", "app/input.yaml": input}
	fileName := regexp.MustCompile(`^# (\S+\.yaml)\n`)
	for _, other := range snippetsOf(t, s.page) {
		if match := fileName.FindStringSubmatch(other.text); match != nil {
			files["overlay/"+match[1]] = other.text
		}
	}
	files["overlay/kustomization.yaml"] = s.text
	dir := folderWith(t, files)
	requireWorkDone(t, "", input, map[string]outcome{"kustomize": kustomize(t, dir, "overlay"), "kascade render": kascade(t, dir, "overlay")})
}

const (
	linter = "ManifestLinter"
	// linterFinding is the ID of the lint rule that the linter's input breaks, as a finding shows it.
	linterFinding = "[service-selects-nothing]"
)

// requireWorkDone checks that every host changed the input, and in the same way. For the linter, it checks that all report the fault.
func requireWorkDone(t *testing.T, kind, input string, outcomes map[string]outcome) {
	t.Helper()
	names := slices.Sorted(maps.Keys(outcomes))
	first := outcomes[names[0]]
	for _, name := range names {
		got := outcomes[name]
		if kind == linter {
			require.Contains(t, got.Stderr, linterFinding, name)
			require.Equal(t, first.ExitCode == 0, got.ExitCode == 0, "the hosts disagree on whether to fail; %s said:\n%s", name, got.Stderr)
			continue
		}
		require.Zero(t, got.ExitCode, "%s failed:\n%s", name, got.Stderr)
		require.Len(t, got.objects, len(objects.Parse(t, input)), "%s gave more or fewer objects than it got; is the config marked as local?", name)
		require.NotEmpty(t, objects.Diff(t, objects.Parse(t, input), got.objects),
			"%s changed nothing; add objects for this config to e2e/hosts/%s", name, manualInputs)
		require.Empty(t, objects.Diff(t, first.objects, got.objects), "%s disagrees with %s", name, names[0])
	}
}

func manualInput(t *testing.T, kind string) string {
	t.Helper()
	return testfile.Read(t, manualInputs, "shared.yaml") + testfile.ReadOptional(t, manualInputs, kind+".yaml")
}

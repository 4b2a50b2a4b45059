package hosts_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// respelled is part of the error with which a function refuses a number or boolean whose spelling kustomize may have changed.
const respelled = "kustomize may have respelled it"

// respellings lists the cases in which the host rewrites a value in a way that a function cannot detect. The
// replacer makes the same rewrite in the expected output.
var respellings = map[string]*strings.Replacer{
	"kustomize/restart-annotator/literal": strings.NewReplacer("2030-01-02", "2030-01-02T00:00:00Z"),
}

// allowedFromSources are the cases that are errors under kpt but pass under kustomize, which builds from the sources each time.
// Under kustomize no step undoes an earlier run, so two steps may share an id. A value that already looks hashed is allowed
// too, since a step in a base may have written it.
var allowedFromSources = map[string]bool{
	"kustomize/pipeline/same-id":                                    true,
	"kustomize/affinity-label-sanitizer/collision-with-valid-value": true,
}

// midBuild is the prefix of the annotations that kustomize adds during a build. TestFixtures skips an input that
// has them, since the input imitates a build in progress. TestKustomize covers such input with real builds.
const midBuild = "internal.config.kubernetes.io/"

// TestFixtures gives every function's fixtures to each host, and to kascade render in the same form.
func TestFixtures(t *testing.T) {
	t.Parallel()
	for _, input := range testfile.Glob(t, testfile.Root("fixtures", "*", "*", "input.yaml")) {
		f := fixture{filepath.Dir(input)}
		if strings.Contains(testfile.ReadOptional(t, f.dir, "input.yaml"), midBuild) {
			continue
		}
		for _, under := range setUps {
			name := under.name + "/" + f.function() + "/" + filepath.Base(f.dir)
			t.Run(name, func(t *testing.T) { f.check(t, under, name) })
		}
	}
}

// setUp is a host, with the name and text of the file that makes the host run config.yaml on input.yaml.
type setUp struct {
	name       string
	host       host
	file, text string
}

// In a set-up's text, COMMAND stands for the command that runs the function. The kustomization has no COMMAND,
// since kustomize reads the command from an annotation in config.yaml.
var setUps = []setUp{
	{"kpt", kpt, "Kptfile", `{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: fixture},
		pipeline: {mutators: [{exec: COMMAND, configPath: config.yaml}]}}`},
	{"kustomize", kustomize, "kustomization.yaml", "{resources: [input.yaml], transformers: [config.yaml]}"},
}

// fixture is the folder of one case.
type fixture struct{ dir string }

func (f fixture) function() string { return filepath.Base(filepath.Dir(f.dir)) }

var errorResult = regexp.MustCompile(`(?m)^error: `)

func (f fixture) check(t *testing.T, under setUp, name string) {
	t.Parallel()
	dir := f.folder(t, under, "kascade", "fn", f.function())
	theirs, ours := under.host(t, dir), kascade(t, dir)
	switch {
	case theirs.ExitCode != 0 && !strings.Contains(theirs.Stderr, "error: "):
		// The host itself refuses some inputs, such as an object with no name. It must then also fail with cat as the function.
		require.NotZero(t, under.host(t, f.folder(t, under, "cat")).ExitCode, "the host takes this input from cat, and not from us:\n%s", theirs.Stderr)
	case under.name == "kustomize" && theirs.ExitCode == 0 && strings.Contains(testfile.ReadOptional(t, f.dir, "input.yaml"), `{"v":1`):
		// The input has a record, which is the annotation from which a function undoes its earlier edits.
		// Under kustomize the functions undo nothing, so the golden files do not apply.
		requireSame(t, theirs, ours)
	case allowedFromSources[name]:
		requireSame(t, theirs, ours)
	case errorResult.MatchString(testfile.ReadOptional(t, f.dir, "results.txt")):
		requireBothFailed(t, theirs, ours, "error: ")
	case theirs.ExitCode != 0 && under.name == "kustomize":
		requireBothFailed(t, theirs, ours, respelled)
	default:
		want := cmp.Or(testfile.ReadOptional(t, f.dir, "expected.yaml"), testfile.ReadOptional(t, f.dir, "input.yaml"))
		if respell := respellings[name]; respell != nil {
			want = respell.Replace(want)
		}
		requireSame(t, theirs, ours)
		objects.RequireEqual(t, objects.Parse(t, want).Applied(), ours.objects)
	}
}

// folder writes the case to a new folder, with a pipeline whose only step runs command. It returns that folder.
func (f fixture) folder(t *testing.T, under setUp, command ...string) string {
	t.Helper()
	config := yaml.MustParse(cmp.Or(testfile.ReadOptional(t, f.dir, "config.yaml"), "{apiVersion: v1, kind: ConfigMap}"))
	require.NoError(t, config.SetName("step"))
	require.NoError(t, config.SetAnnotations(map[string]string{
		"config.kubernetes.io/local-config": "true",
		"config.kubernetes.io/function":     fmt.Sprintf("exec: {path: %s, args: [%s]}", command[0], strings.Join(command[1:], ", ")),
	}))
	return folderWith(t, map[string]string{
		under.file:    strings.Replace(under.text, "COMMAND", strings.Join(command, " "), 1),
		"input.yaml":  testfile.ReadOptional(t, f.dir, "input.yaml"),
		"config.yaml": config.MustString(),
	})
}

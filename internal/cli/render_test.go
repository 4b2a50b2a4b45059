package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/manifest"
)

// These tests need input that a txtar scenario in cmd/kascade/testdata cannot hold, such as UTF-16 or a huge file.

const labelEverything = `{apiVersion: fn.kascade.dev/v1alpha1, kind: LabelPropagator, metadata: {name: all},
  spec: {labels: {tested: blue}, allResources: true}}`

// renderHere runs kascade render on the working directory, with a pipeline that labels every object. It
// requires wantCode as the exit code.
func renderHere(t *testing.T, wantCode int, flags ...string) (stdout, stderr string) {
	t.Helper()
	var out, messages bytes.Buffer
	args := append([]string{"kascade", "render", "--pipeline", "-"}, flags...)
	require.Equal(t, wantCode, Main(t.Context(), args, strings.NewReader(labelEverything), &out, &messages), "%s", &messages)
	return out.String(), messages.String()
}

func enterFolderWith(t *testing.T, name, content string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func asPowerShellSaves(text string) string { return shorthand.UTF16(withCRLF(text)) }

func TestEveryFormOfFileGetsTheLeastEdit(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "forms.txtar"))
	require.NoError(t, err)
	savedAs := map[string]func(string) string{
		"as it is":         func(text string) string { return text },
		"CRLF":             withCRLF,
		"byte order mark":  func(text string) string { return "\uFEFF" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16":           asPowerShellSaves,
	}
	for _, file := range archive.Files {
		before, after := sidesOf(string(file.Data))
		for form, save := range savedAs {
			t.Run(file.Name+"/"+form, func(t *testing.T) {
				enterFolderWith(t, file.Name, save(before))
				patch, messages := renderHere(t, 1, "--diff", "--check")
				renderHere(t, 0, "--in-place")
				require.Equal(t, save(after), testfile.Read(t, file.Name))
				assertLeftAlone(t, file.Name)

				if form == "UTF-16" {
					assert.Contains(t, patch, "tested")
					assert.Contains(t, messages, "cannot be applied as a patch")
					return
				}
				assert.NotContains(t, messages, "note:")
				enterFolderWith(t, file.Name, save(before))
				gitApply(t, patch)
				assert.Equal(t, save(after), testfile.Read(t, file.Name))
			})
		}
	}
}

// sidesOf returns the texts before and after an edit. Each line of marked starts with a space, a minus or a plus, as in a diff.
func sidesOf(marked string) (before, after string) {
	for line := range strings.Lines(marked) {
		text := line
		if line != "\n" {
			text = line[1:]
		}
		if line[0] != '+' {
			before += text
		}
		if line[0] != '-' {
			after += text
		}
	}
	return before, after
}

func gitApply(t *testing.T, patch string) {
	t.Helper()
	git := testgit.Command(".", "apply", "--whitespace=nowarn")
	git.Stdin = strings.NewReader(patch)
	said, err := git.CombinedOutput()
	require.NoError(t, err, "%s\n%s", said, patch)
}

// assertLeftAlone checks that one more run finds nothing to change, and does not even rewrite the file.
func assertLeftAlone(t *testing.T, path string) {
	t.Helper()
	before, err := os.Stat(path)
	require.NoError(t, err)
	renderHere(t, 0, "--check")
	renderHere(t, 0, "--in-place")
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.True(t, os.SameFile(before, after))
	assert.Equal(t, before.ModTime(), after.ModTime())
}

// The samples are the demo fleet, and the folder that KASCADE_CORPUS names, if any.
func TestLabellingRealManifestsOnlyAddsLines(t *testing.T) {
	samples := testfile.Glob(t, testfile.Root("fixtures", "demo", "clusters", "*.yaml"))
	if corpus := os.Getenv("KASCADE_CORPUS"); corpus != "" {
		samples = append(samples, testfile.Glob(t, filepath.Join(corpus, "*.yaml"))...)
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			before := testfile.Read(t, sample)
			enterFolderWith(t, "sample.yaml", before)
			renderHere(t, 0, "--in-place")
			require.Contains(t, testfile.Read(t, "sample.yaml"), "tested: ")
			after := strings.Split(testfile.Read(t, "sample.yaml"), "\n")
			for number, line := range strings.Split(before, "\n") {
				// A flow map gets the label on the same line, as when {a: b} becomes {a: b, tested: blue}.
				// Only the start of such a line must stay.
				start := strings.TrimSuffix(strings.TrimSuffix(line, " {}"), "}")
				at := slices.IndexFunc(after, func(l string) bool { return l == line || start != line && strings.HasPrefix(l, start) })
				require.GreaterOrEqual(t, at, 0, "line %d is gone: %s", number+1, line)
				after = after[at+1:]
			}
			assertLeftAlone(t, "sample.yaml")
		})
	}
}

func TestAnOutputFolderMayBeCheckedOutWithCRLF(t *testing.T) {
	enterFolderWith(t, "a.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: a}}")
	renderHere(t, 0, "--output", "out")
	path := filepath.Join("out", "_cluster", "namespace_a.yaml")
	require.NoError(t, os.WriteFile(path, []byte(withCRLF(testfile.Read(t, path))), 0o644))
	renderHere(t, 0, "--output", "out", "--check")
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	for limit, text := range map[string]string{
		"32 MiB":     "# " + strings.Repeat("x", manifest.MaxDocumentBytes),
		"500 levels": "a: " + strings.Repeat("[", 500) + strings.Repeat("]", 500),
		"10 values":  "a: " + shorthand.AliasTower(7),
		"2 GiB":      "",
	} {
		t.Run(limit, func(t *testing.T) {
			enterFolderWith(t, "big.yaml", head+text)
			if text == "" {
				require.NoError(t, os.Truncate("big.yaml", 2<<30)) // The file is sparse, and kascade refuses it without reading it.
			}
			stdout, stderr := renderHere(t, 2)
			assert.Empty(t, stdout)
			assert.Regexp(t, `^error: big\.yaml.* limit of `+limit, stderr)
		})
	}
}

func TestTheChecksumOfAFileWithNoFinalNewlineIsTheReleasedOne(t *testing.T) {
	enterFolderWith(t, "a.yaml", `apiVersion: apps/v1
kind: Deployment
metadata: {name: d}
spec: {template: {spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: a}}]}]}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  k: |
    x`)
	const config = "{apiVersion: fn.kascade.dev/v1alpha1, kind: RestartAnnotator, metadata: {name: r}, spec: {configChecksum: true}}"
	require.NoError(t, os.WriteFile("config", []byte(config), 0o644))
	stdout, stderr := runMain(t, "render --pipeline config")
	assert.Contains(t, stdout, "4e75ea66c2c5f438a1b52f884b463957460aaaa668c2722d83443c04c7cf572e", stderr)
}

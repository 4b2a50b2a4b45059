package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

// logCommand matches text that GitHub Actions would run as a command, and the characters that control a terminal.
const logCommand = `(?m)^\s*::|##\[|[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}]`

func runMain(t *testing.T, args string) (stdout, stderr string) {
	t.Helper()
	var out, messages bytes.Buffer
	Main(t.Context(), strings.Fields("kascade "+args), strings.NewReader(""), &out, &messages)
	return out.String(), messages.String()
}

func TestNoReportGivesACommand(t *testing.T) {
	const forged = `apiVersion: v1
kind: ConfigMap
metadata:
  name: "FORGED\n::error::##[error]\e[2J\x9b\u202e"
  labels: {a: "FORGED\r::error:: ##[error]\u202e"}
data:
  run.sh: |
    ::error::FORGED ##[error]
    v=`
	t.Chdir(t.TempDir())
	for _, side := range []string{"a", "b"} {
		require.NoError(t, os.Mkdir(side, 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(side, "##[error].yaml"), []byte(forged+side+"\n"), 0o644))
	}
	for _, args := range []string{
		"plan a b", "plan a b --format json", "plan a b --format markdown",
		"lint a", "lint a --format json", "lint a --format sarif", "lint a --format junit", "lint a --format github",
		"render a", "render a --output out --diff", "render FORGED##[error]", "explain FORGED##[error]",
	} {
		stdout, stderr := runMain(t, args)
		if strings.HasSuffix(args, "github") {
			require.True(t, strings.HasPrefix(stdout, "::error file="), stdout)
			stdout = strings.ReplaceAll("\n"+stdout, "\n::error file=", "")
		}
		assert.Contains(t, stdout+stderr, "FORGED", args)
		assert.NotRegexp(t, logCommand, stdout, args)
		assert.NotRegexp(t, logCommand, stderr, args)
	}
}

func TestRenderedYAMLKeepsItsDataAndGivesNoCommand(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a} # stays\n"
	for _, data := range []string{
		"data:\n  a: |\n    ::error::x\n    more\n  b: c\n",
		"data:\n  a: >+ # header\n    ####[error]\n\n  b: c\n",
		"data:\n  a: &x 'one\n    ::error::x'\n  b: *x\n",
		"data:\n  a: one\n    ::error::x\n",
		"data:\n  ::error: x\n  a##[b: c\n",
		"data: {a: b} ###[error]\n# ##[error]\n",
	} {
		enterFolderWith(t, "a.yaml", head+data)
		stdout, stderr := runMain(t, "render")
		require.Contains(t, stdout, "# stays", stderr)
		assert.NotRegexp(t, logCommand, stdout)
		want, err := yaml.YAMLToJSON([]byte(head + data))
		require.NoError(t, err)
		got, err := yaml.YAMLToJSON([]byte(stdout))
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got))
	}
	const harmless = head + "data:\n  a: ::/0\n  b: |\n    ## fe80::1\n"
	enterFolderWith(t, "a.yaml", harmless)
	stdout, _ := runMain(t, "render")
	assert.Equal(t, harmless, stdout)
}

func TestADiffGivesNoCommand(t *testing.T) {
	const before = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    ::error::x\nmetadata:\n  name: a\n"
	enterFolderWith(t, "a.yaml", before)
	patch, _ := renderHere(t, 0, "--diff")
	assert.Contains(t, patch, "::error::x")
	assert.NotRegexp(t, logCommand, patch)
	gitApply(t, patch)
	assert.True(t, strings.HasPrefix(testfile.Read(t, "a.yaml"), before))
	renderHere(t, 0, "--check")

	enterFolderWith(t, "a.yaml", strings.Replace(before, "::error::", "##[error]", 1))
	patch, messages := renderHere(t, 0, "--diff")
	assert.Contains(t, patch, `##\x5berror]`)
	assert.Contains(t, messages, "must not be applied as a patch")
}

func TestAFailedWriteOfStdoutIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no device that is always full")
	}
	defer func() { _ = full.Close() }()
	enterFolderWith(t, "a.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: A_}}")
	for _, args := range []string{
		"version", "--version", "--help", "help lint", "completion bash", "explain", "explain label-propagator", "fn --list",
		"fn pipeline --help", "render", "render --output out --diff", "lint", "lint --format json", "plan . .",
	} {
		var messages bytes.Buffer
		assert.Equal(t, 2, Main(t.Context(), strings.Fields("kascade "+args), strings.NewReader(""), full, &messages), args)
		assert.Contains(t, messages.String(), "standard output cannot be written (no space left on device)", args)
	}
}

func TestNothingIsPrintedAfterASignal(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var out, messages bytes.Buffer
	assert.Equal(t, 2, Main(ctx, []string{"kascade", "version"}, strings.NewReader(""), &out, &messages))
	assert.Empty(t, out.String())
}

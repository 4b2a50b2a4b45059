//go:build unix

package step

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// scriptRun is one run of a shell script as a function, over testdata/objects.yaml.
type scriptRun struct {
	dir     string
	file    *manifest.File
	after   []*manifest.Object
	session *krm.Session
	err     error
}

func try(t *testing.T, script string) scriptRun {
	t.Helper()
	runner := newRunner()
	runner.AllowExec = true
	result := scriptRun{dir: t.TempDir(), file: readObjects(t), session: runner.Session}
	d := Declaration{Exec: []string{"sh", "-c", script}, Dir: result.dir, Package: "testdata", Env: []string{"COLOUR=blue"}}
	result.after, result.err = runner.Run(t.Context(), d, result.file.Objects)
	return result
}

func (r scriptRun) edit(t *testing.T) manifest.Edit {
	t.Helper()
	require.NoError(t, r.err)
	edit, err := r.file.Edit(r.after)
	require.NoError(t, err)
	return edit
}

func TestAFunctionThatChangesNothingLeavesNoTrace(t *testing.T) {
	r := try(t, "tee input")
	assert.False(t, r.edit(t).Changed())
	assert.Equal(t, r.file.Objects, r.after)

	list, err := manifest.ParseResourceList("input", []byte(testfile.Read(t, r.dir, "input")))
	require.NoError(t, err)
	for key, want := range map[string]string{
		"internal.config.kubernetes.io/path": "objects.yaml", "config.kubernetes.io/path": "objects.yaml",
		"internal.config.kubernetes.io/index": "1", "config.kubernetes.io/index": "1",
		"internal.config.kubernetes.io/id": "1", "config.k8s.io/id": "1",
	} {
		assert.Equal(t, want, list.Items[1].Annotation(key), key)
	}
}

func TestEditsComeBackOntoTheSameText(t *testing.T) {
	for script, change := range map[string][2]string{
		`sed "s/colour: red/colour: $COLOUR/"`:  {"colour: red", "colour: blue"},
		"sed 's/name: settings/name: renamed/'": {"name: settings", "name: renamed"},
	} {
		edit := try(t, script).edit(t)
		assert.Equal(t, strings.Replace(edit.Before, change[0], change[1], 1), edit.After, script)
	}
}

func TestItemsMayBeAddedMovedAndRemoved(t *testing.T) {
	r := try(t, `echo '{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": [
		{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings", "namespace": "shop"}},
		{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "new", "namespace": "shop"}}]}'`)
	require.NoError(t, r.err)
	require.Len(t, r.after, 2)
	assert.Same(t, r.file.Objects[0], r.after[0], "an item that lost its annotations is known by its name")
	assert.Equal(t, filepath.Join("testdata", "shop", "service_new.yaml"), r.after[1].File())

	r = try(t, "sed 's/objects.yaml/moved.yaml/'")
	require.NoError(t, r.err)
	assert.Equal(t, filepath.Join("testdata", "moved.yaml"), r.after[0].File())
	assert.Empty(t, r.after[0].HostPath())
}

func TestNamesakesInTwoFilesAreNotMixedUp(t *testing.T) {
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
	root := fixture.Parse(t, object)[0].Node()
	east, west := manifest.NewObject(root, "east.yaml"), manifest.NewObject(root, "west.yaml")
	runner := newRunner()
	runner.AllowExec = true
	dropFirstItem := Declaration{Exec: []string{"awk", "/^- / { item++ } item != 1"}}
	after, err := runner.Run(t.Context(), dropFirstItem, []*manifest.Object{east, west})
	require.NoError(t, err)
	require.Len(t, after, 1)
	assert.Same(t, west, after[0], "a new object would lose the comments of its file")
}

func TestOutputThatCannotBeUsed(t *testing.T) {
	for script, want := range map[string]string{
		"true":                              "it wrote nothing",
		"echo hello":                        "make it write a ResourceList",
		"head -2":                           "has no items field",
		"sed '/name: login/d;s/: red/: x/'": "metadata.name is missing",
		"sed 's,objects.yaml,../x.yaml,;s/: red/: x/'": "outside the package",
		"yes": "MiB of output",
	} {
		r := try(t, script)
		require.ErrorContains(t, r.err, want, script)
		assert.Equal(t, "red", r.file.Objects[0].Get("data", "colour").Text())
	}
}

func TestResultsJoinTheSession(t *testing.T) {
	r := try(t, `cat; echo 'results:
- {severity: warning, message: too short, field: {path: data.password}, resourceRef: {apiVersion: v1, kind: Secret, name: login, namespace: shop}}
- {severity: error, message: hunter2 is weak}'`)
	require.NoError(t, r.err)
	require.Len(t, r.session.Results, 2)
	assert.Equal(t, "testdata/objects.yaml:10: Secret shop/login: data.password: too short", r.session.Results[0].String())
	assert.Equal(t, "*** is weak", r.session.Results[1].String())
	assert.True(t, r.session.Failed())
}

func TestAFailureIsAResultThatQuotesNoSecret(t *testing.T) {
	r := try(t, `cat >&2; printf 'hunter2 \033[2J' >&2; printf 'first-line-of-key\nsecond-line-of-key\n' | base64 >&2; exit 3`)
	assert.False(t, r.edit(t).Changed())
	require.True(t, r.session.Failed())
	message := r.session.Results[0].Text()
	assert.Contains(t, message, "sh failed with exit status 3")
	assert.Contains(t, message, "colour: red")
	for _, hidden := range []string{"hunter2", "aHVudGVyMg", "line-of-key", "Zmlyc3QtbGluZS", "\033"} {
		assert.NotContains(t, message, hidden)
	}
}

func TestASecretInUTF16MessagesIsMasked(t *testing.T) {
	r := try(t, `printf 'h\0u\0n\0t\0e\0r\0002\0' >&2; exit 3`)
	require.Len(t, r.session.Results, 1)
	assert.Equal(t, "sh failed with exit status 3:\n  ***", r.session.Results[0].Text())
}

func TestTheTimeLimitStopsAFunction(t *testing.T) {
	runner := newRunner()
	runner.AllowExec, runner.Timeout = true, 50*time.Millisecond
	_, err := runner.Run(t.Context(), Declaration{Exec: []string{"sleep", "60"}}, nil)
	require.ErrorContains(t, err, "time limit of 50ms")
}

func TestStoppingAFunctionStopsItsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	runner := newRunner()
	runner.AllowExec = true
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() {
		_, err := runner.Run(ctx, Declaration{Exec: []string{"sh", "-c", `(sleep 20; echo survived) >"$0" & wait`, pipe}}, nil)
		ended <- err
	}()
	// Opening the pipe waits for the child to start, and reading it waits for the child to end.
	child, err := os.Open(pipe)
	require.NoError(t, err)
	stop()
	said, err := io.ReadAll(child)
	require.NoError(t, errors.Join(err, child.Close()))
	assert.Empty(t, string(said))
	assert.ErrorContains(t, <-ended, "canceled")
}

func TestSomebodysScriptWithTheNameOfOurFunction(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pipeline"), []byte("#!/bin/sh\ntouch ran\ncat\n"), 0o700))
	runner, d := newRunner(), Declaration{Exec: []string{"./pipeline"}, Dir: dir}
	_, err := runner.Run(t.Context(), d, nil)
	require.ErrorContains(t, err, "--allow-exec")
	assert.NoFileExists(t, filepath.Join(dir, "ran"))

	runner.AllowExec = true
	_, err = runner.Run(t.Context(), d, nil)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "ran"))
}

func TestAMissingProgram(t *testing.T) {
	runner := newRunner()
	runner.AllowExec = true
	_, err := runner.Run(t.Context(), Declaration{Exec: []string{"./missing"}}, nil)
	assert.ErrorContains(t, err, "./missing: it cannot be started")
}

// Package hosts_test checks that real kpt and real kustomize give the same objects as kascade render. Those two
// programs are the "hosts": they run kascade's functions as exec steps, whereas kascade render runs them in process.
package hosts_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// outcome is the result of rendering a folder. A run that failed has no objects.
type outcome struct {
	tools.Result
	objects objects.Set
	// ordered is set if kascade must also print the objects in the same order as this host.
	ordered bool
}

const allowExec = "--allow-exec"

// host renders a folder, and leaves it as it was.
type host func(t *testing.T, dir string, args ...string) outcome

// kascade runs with an empty PATH, to show that it needs no other program. Under --allow-exec it keeps the PATH.
func kascade(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	command := tools.Kascade.Command(t, append([]string{"render"}, args...)...).In(dir)
	if !slices.Contains(args, allowExec) {
		command = command.WithEnv("PATH=")
	}
	result := command.Run(t)
	return outcome{Result: result, objects: objects.Parse(t, result.Stdout)}
}

func kpt(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	command := tools.Kpt.Command(t, append([]string{"fn", "render", allowExec, "--output", "unwrap"}, args...)...)
	result := command.WithOnPath(t, tools.Kascade).In(withExecSteps(t, dir)).Run(t)
	isKptfile := func(o objects.Object) bool { return o.Text("kind") == "Kptfile" }
	return outcome{Result: result, objects: slices.DeleteFunc(objects.Parse(t, result.Stdout).Applied(), isKptfile)}
}

func kustomize(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	command := tools.Kustomize.Command(t, append([]string{"build", "--enable-alpha-plugins", "--enable-exec"}, args...)...)
	command.Args = slices.DeleteFunc(command.Args, func(arg string) bool { return arg == allowExec })
	result := command.WithOnPath(t, tools.Kascade).In(withExecSteps(t, dir)).Run(t)
	return outcome{Result: result, objects: objects.Parse(t, result.Stdout), ordered: true}
}

var (
	// untracked names the large folders of a checkout that hold no manifest. withExecSteps does not copy them.
	untracked = []string{".git", ".tools", "bin", "dist"}

	kptImage       = regexp.MustCompile(`- image: localhost/kascade/([a-z-]+):\S+`)
	kustomizeImage = regexp.MustCompile(`container:\s+\{?image: localhost/kascade/([a-z-]+):[\w.]+\}?`)
)

// withExecSteps returns a copy of a folder, in which each step that names one of kascade's images runs
// "kascade fn NAME" as an exec step. The tests then need no container engine.
func withExecSteps(t *testing.T, dir string) string {
	t.Helper()
	files, source := map[string]string{}, os.DirFS(dir)
	require.NoError(t, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(untracked, path) {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(source, path)
		text = kptImage.ReplaceAll(text, []byte("- exec: kascade fn $1"))
		files[path] = kustomizeImage.ReplaceAllString(string(text), "exec: {path: kascade, args: [fn, $1]}")
		return err
	}))
	return folderWith(t, files)
}

// requireAgreement requires that a host and kascade render give the same objects for a folder, and returns those objects.
func requireAgreement(t *testing.T, other host, dir string, args ...string) objects.Set {
	t.Helper()
	ours := kascade(t, dir, args...)
	requireSame(t, other(t, dir, args...), ours)
	return ours.objects
}

func requireSame(t *testing.T, theirs, ours outcome) {
	t.Helper()
	require.Zero(t, theirs.ExitCode, "the host failed:\n%s", theirs.Stderr)
	require.Zero(t, ours.ExitCode, "kascade render failed:\n%s", ours.Stderr)
	objects.RequireEqual(t, theirs.objects, ours.objects)
	if theirs.ordered {
		require.Equal(t, theirs.objects, ours.objects, "the order differs")
	}
}

// requireBothFailed checks that both runs failed, printed no object, and showed the message.
func requireBothFailed(t *testing.T, theirs, ours outcome, message string) {
	t.Helper()
	for name, result := range map[string]outcome{"the host": theirs, "kascade render": ours} {
		require.NotZero(t, result.ExitCode, "%s did not fail:\n%s", name, result.Stderr)
		require.Empty(t, result.Stdout, name)
		require.Contains(t, result.Stderr, message, name)
	}
}

// folderWith writes files, given by path, to a new folder.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	testfile.WriteAll(t, dir, files)
	return dir
}

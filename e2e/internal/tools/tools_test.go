package tools_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func TestMissingProgramSaysHowToInstallIt(t *testing.T) {
	t.Setenv(tools.FolderVariable, "absent")

	_, err := tools.Helm.Find()

	require.ErrorContains(t, err, "helm is not in "+testfile.Root("absent", "bin"))
	require.ErrorContains(t, err, "make tools")
}

func TestRunPassesInputsAndCapturesOutputs(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GREETING", "inherited")
	script := tools.Command{Path: "sh", Args: []string{"-c", `cat; echo "$GREETING ${PWD##*/}" >&2; exit 3`}}

	result := script.In(dir).WithEnv("GREETING=hello").WithStdin("input").Run(t)

	assert.Equal(t, tools.Result{Stdout: "input", Stderr: "hello " + filepath.Base(dir) + "\n", ExitCode: 3}, result)
}

// Package compat_test checks that kascade stays compatible with its first release. The release's commands, flags,
// configs and JSON keys must keep working, and files that the release rendered must keep their meaning.
// internal/compat checks the Go API in the same way.
//
// Only the released program writes testdata/released, through `make released`. When a test here
// fails, mend kascade and not the file.
package compat_test

import (
	"debug/buildinfo"
	"flag"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

const releasedCommit = "89bc66580d4070fd65f05b066dbf6f0eec057c1c"

var releasedProgram = flag.String("released", "", "test this build of the released commit, and have it write testdata/released")

func kascade(t *testing.T, args ...string) tools.Command {
	t.Helper()
	if *releasedProgram != "" {
		return tools.Command{Path: *releasedProgram, Args: args}
	}
	return tools.Kascade.Command(t, args...)
}

// released returns the stored output of the released program. Under -released, it first stores got as that output.
func released(t *testing.T, name, got string) string {
	t.Helper()
	path := filepath.Join("testdata", "released", name)
	if *releasedProgram != "" {
		build, err := buildinfo.ReadFile(*releasedProgram)
		require.NoError(t, err)
		require.Subset(t, build.Settings, []debug.BuildSetting{{Key: "vcs.revision", Value: releasedCommit}, {Key: "vcs.modified", Value: "false"}},
			"only a clean build of the released commit may write %s", path)
		testfile.Write(t, path, got)
	}
	return testfile.Read(t, path)
}

// assertKept checks that facts has every line of the file testdata/released/NAME. A fact is one line about the
// program's behaviour, such as a flag's default. Facts that the release did not have are allowed.
func assertKept(t *testing.T, name string, facts []string) {
	t.Helper()
	facts = slices.Compact(slices.Sorted(slices.Values(facts)))
	want := released(t, name, strings.Join(facts, "\n")+"\n")
	lost := slices.DeleteFunc(strings.Split(strings.TrimSpace(want), "\n"), func(fact string) bool { return slices.Contains(facts, fact) })
	assert.Empty(t, lost, "these lines of testdata/released/%s no longer hold", name)
}

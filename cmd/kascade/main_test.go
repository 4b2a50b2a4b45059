package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kascade": main, "kascade-helm": main, "label-propagator": main, "LabelPropagator": main})
}

// TestScenarios runs testdata/*.txtar. With KASCADE_UPDATE=1 it rewrites the files that cmp expects.
func TestScenarios(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: golden.Updating(),
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": scenario.Exits, "serve": serve, "edit": edit},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", testfile.Root())
			env.Setenv("GIT_CONFIG_GLOBAL", testfile.Root("cmd", "kascade", "testdata", "gitconfig"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			return nil
		},
	})
}

// edit is the script command "edit FOLDER COPY FILE EXPRESSION". It replaces COPY with a copy of FOLDER, and
// applies the sed EXPRESSION to FILE in the copy. It fails if the expression changes nothing.
func edit(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 4 {
		ts.Fatalf("usage: edit FOLDER COPY FILE EXPRESSION")
	}
	const script = `rm -rf "$2" && cp -R "$1" "$2" && sed "$4" "$1/$3" >"$2/$3" && ! cmp -s "$1/$3" "$2/$3"`
	ts.Check(ts.Exec("sh", append([]string{"-c", script, "edit"}, args...)...))
}

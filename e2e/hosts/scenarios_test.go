package hosts_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// A scenario is a txtar archive of files to render. The files named below are not manifests, but instructions for the test.
const (
	// wantFile maps object IDs to fields that the objects must have. Without it, the host and kascade would
	// also agree if neither did any work.
	wantFile = "want"
	// errorFile replaces wantFile in a scenario that must fail. It holds text that both programs must print.
	errorFile = "error"
	// flagsFile holds flags for both programs.
	flagsFile = "flags"
)

func TestKpt(t *testing.T) {
	t.Parallel()
	runScenarios(t, kpt, "kpt")
}

func TestKustomize(t *testing.T) {
	t.Parallel()
	runScenarios(t, kustomize, "kustomize")
}

func runScenarios(t *testing.T, other host, folder string) {
	t.Helper()
	for _, path := range testfile.Glob(t, filepath.Join("testdata", folder, "*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			dir := scenario.Unpack(t, path)
			if message := testfile.ReadOptional(t, dir, errorFile); message != "" {
				requireBothFailed(t, other(t, dir), kascade(t, dir), strings.TrimSpace(message))
				return
			}
			flags := strings.Fields(testfile.ReadOptional(t, dir, flagsFile))
			assertFields(t, testfile.ReadOptional(t, dir, wantFile), requireAgreement(t, other, dir, flags...))
		})
	}
}

// assertFields checks the fields that want gives for each object ID. A null stands for an absent field.
func assertFields(t *testing.T, want string, got objects.Set) {
	t.Helper()
	parsed := objects.Parse(t, want)
	require.Len(t, parsed, 1, "the scenario must say what it wants")
	for id, fields := range parsed[0] {
		assertField(t, fields, got.Find(t, id), nil)
	}
}

func assertField(t *testing.T, want any, got objects.Object, path []string) {
	t.Helper()
	fields, isMap := want.(map[string]any)
	if !isMap {
		assert.Equal(t, want, got.Get(path...), "%s: %s", got.ID(), strings.Join(path, "."))
	}
	for key, value := range fields {
		assertField(t, value, got, slices.Concat(path, []string{key}))
	}
}

// Package fntest tests a function on cases that are kept as files.
//
// With KASCADE_UPDATE=1 in the environment, [Run] and [Schema] write the files that they would otherwise compare.
// Read those before you commit them.
package fntest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/schema"
	"github.com/kascade/kascade/sdk"
)

// Run runs each folder in dir as a subtest. A folder holds:
//
//   - input.yaml, the objects;
//   - config.yaml, the function's config, unless the defaults will do;
//   - expected.yaml, the output, unless the function changes nothing or fails;
//   - results.txt, the results, if there are any.
//
// Run also runs the function on its own output, which must change nothing. When it updates a case's files, it first
// checks that repeated runs on the input all give the same output and results.
func Run(t *testing.T, function *sdk.Function, dir string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err, "each case is a folder in %s with an input.yaml", dir)
	cases := 0
	for _, entry := range entries {
		if entry.IsDir() {
			cases++
			t.Run(entry.Name(), func(t *testing.T) { runCase(t, function, filepath.Join(dir, entry.Name())) })
		}
	}
	require.Positive(t, cases, "%s has no case; add a folder with an input.yaml", dir)
}

func runCase(t *testing.T, function *sdk.Function, dir string) {
	t.Helper()
	inputPath, expectedPath := filepath.Join(dir, "input.yaml"), filepath.Join(dir, "expected.yaml")
	require.FileExists(t, inputPath)
	config, input := testfile.ReadOptional(t, dir, "config.yaml"), testfile.ReadOptional(t, inputPath)
	if golden.Updating() {
		require.True(t, isDeterministic(t, function, config, input), "runs on one input differ; "+
			"range over slices.Sorted(maps.Keys(m)) and not over a map, and use no clock or randomness")
	}
	output, results := Apply(t, function, config, input)
	golden.Compare(t, filepath.Join(dir, "results.txt"), describe(results))
	if output == input {
		golden.Compare(t, expectedPath, "")
		return
	}
	golden.Compare(t, expectedPath, output)
	again, results := Apply(t, function, config, output)
	assert.Equal(t, output, again, "a second run changed the output")
	for _, result := range results {
		assert.NotEqual(t, sdk.Error, result.Severity, "a second run failed: %s", result)
	}
}

// isDeterministic reports whether repeated runs give the same outcome. It needs many runs, since Go iterates over a map
// of two keys in the same order seven times in eight.
func isDeterministic(t *testing.T, function *sdk.Function, config, input string) bool {
	t.Helper()
	outcome := func() string {
		output, results := Apply(t, function, config, input)
		return output + describe(results)
	}
	first := outcome()
	for range 40 {
		if outcome() != first {
			return false
		}
	}
	return true
}

func describe(results []sdk.Result) string {
	var text strings.Builder
	for _, result := range results {
		fmt.Fprintf(&text, "%s: %s\n", result.Severity, result)
	}
	return text.String()
}

// Apply runs a function on the YAML of some objects, and returns the edited text. The config is YAML too,
// or "" for the defaults. As under a real host, the output is the input if any result is an error.
func Apply(t testing.TB, function *sdk.Function, config, input string) (output string, results []sdk.Result) {
	t.Helper()
	return fixture.Apply(t, function, config, input)
}

// Schema checks that a file holds the JSON Schema of the function's config, which editors can use. The comments on the
// spec's fields become the schema's descriptions. A field is required unless its json tag has omitempty or omitzero.
func Schema(t *testing.T, function *sdk.Function, path string) {
	t.Helper()
	text, err := new(schema.Generator).Of(function)
	require.NoError(t, err)
	golden.Compare(t, path, string(text))
}

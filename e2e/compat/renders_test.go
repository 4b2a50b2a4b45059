package compat_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// TestRenders checks that files which the release rendered in place still work with today's kascade. Each archive
// in testdata/renders has a pipeline.yaml, which edits in/objects.yaml from the parent objects in the other files
// of in/. The last step puts the files under later/ in place of their namesakes. The new files no longer ask for
// the edits, so kascade must undo the edits from the annotations ("records") that the release stored.
func TestRenders(t *testing.T) {
	t.Parallel()
	for _, path := range testfile.Glob(t, "testdata/renders/*.txtar") {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := scenario.Unpack(t, path)
			input := testfile.Read(t, dir, edited)
			output := renderInPlace(t, dir, input)
			stored := released(t, name+".yaml", output)
			require.NotEqual(t, input, stored, "the case asks for no work")

			t.Run("the same input gives the same output", func(t *testing.T) {
				objects.RequireEqual(t, objects.Parse(t, stored), objects.Parse(t, output))
			})
			t.Run("the stored output stays as it is", func(t *testing.T) {
				require.Equal(t, stored, renderInPlace(t, dir, stored))
			})
			t.Run("the stored records are undone", func(t *testing.T) {
				testfile.WriteAll(t, dir, testfile.ReadAll(t, filepath.Join(dir, "later")))
				undone := renderInPlace(t, dir, stored)
				require.NotEqual(t, stored, undone, "nothing was undone")
				objects.RequireEqual(t, objects.Parse(t, released(t, name+".undone.yaml", undone)), objects.Parse(t, undone))
			})
		})
	}
}

const edited = "in/objects.yaml"

// renderInPlace writes text to in/objects.yaml, runs the case's pipeline in place, and returns the file's new text.
func renderInPlace(t *testing.T, dir, text string) string {
	t.Helper()
	testfile.Write(t, filepath.Join(dir, edited), text)
	kascade(t, "render", "--in-place", "--pipeline", "pipeline.yaml", "in").In(dir).MustRun(t)
	return testfile.Read(t, dir, edited)
}

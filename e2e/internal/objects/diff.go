package objects

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// RequireEqual fails the test, with a diff for each object, unless the sets are equal. It also fails if want
// is empty, since two programs that both print nothing would otherwise pass.
func RequireEqual(t testing.TB, want, got Set) {
	t.Helper()
	require.NotEmpty(t, want, "there are no objects to compare with")
	if diff := Diff(t, want, got); diff != "" {
		t.Fatalf("the objects differ:\n%s", diff)
	}
}

// Diff returns a unified diff for each object that differs, or "" for equal sets.
func Diff(t testing.TB, want, got Set) string {
	t.Helper()
	wantByID, gotByID := want.byID(), got.byID()
	var diff strings.Builder
	for _, id := range slices.Sorted(maps.Keys(slices.Concat(want, got).byID())) {
		diff.WriteString(udiff.Unified("want "+id, "got "+id, canonical(t, wantByID[id]), canonical(t, gotByID[id])))
	}
	return diff.String()
}

// canonical returns the objects of one ID as YAML with sorted keys. An ID can have several objects, if their
// API groups differ or an object is repeated.
func canonical(t testing.TB, set Set) string {
	t.Helper()
	documents := make([]string, len(set))
	for i, object := range set {
		text, err := yaml.Marshal(object)
		require.NoError(t, err)
		documents[i] = string(text)
	}
	slices.Sort(documents)
	return strings.Join(documents, "---\n")
}

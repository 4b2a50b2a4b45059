// Package reports runs kascade's commands, and reads their JSON.
package reports

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
)

// Unit is an entry in the report of `kascade units`.
type Unit struct {
	Name, File, Problem string
	Owner               objects.Object
	Objects             objects.Set
	// Units holds the units that this unit's Flux or Argo CD objects deploy.
	Units []Unit
}

// Units builds the units of a folder, with their objects.
func Units(t testing.TB, dir string, args ...string) []Unit {
	t.Helper()
	return run[struct{ Units []Unit }](t, dir, append([]string{"units", "--objects"}, args...)).Units
}

// Change is an entry in the report of `kascade plan`. The zero value stands for no change.
type Change struct {
	Resource                       struct{ Namespace, Name string }
	Effect                         string
	Orphaned, Unapplied, Recreated bool
	Risks, Notes                   []string
	Fields                         []struct{ Path string }
}

// Plan runs kascade plan in a folder, and returns the changes. It fails the test unless kascade exits with 0.
func Plan(t testing.TB, dir string, args ...string) []Change {
	t.Helper()
	return run[struct{ Changes []Change }](t, dir, append([]string{"plan"}, args...)).Changes
}

func run[Report any](t testing.TB, dir string, args []string) (report Report) {
	t.Helper()
	printed := tools.Kascade.Command(t, append(args, "--format=json")...).In(dir).MustRun(t).Stdout
	require.NoError(t, json.Unmarshal([]byte(printed), &report))
	return report
}

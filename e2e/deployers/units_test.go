// Package deployers compares the units that kascade builds with what helm, kustomize and flux give. A unit is
// a set of objects that are applied together, such as one overlay or chart; see docs/units.md.
package deployers

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/reports"
)

// builtUnits maps a name to each unit that kascade units lists, nested units included.
type builtUnits map[string]reports.Unit

func buildUnits(t *testing.T, dir string, args ...string) builtUnits {
	t.Helper()
	built := builtUnits{}
	built.add(reports.Units(t, dir, args...))
	return built
}

func (b builtUnits) add(units []reports.Unit) {
	for _, unit := range units {
		b[unit.Name] = unit
		b.add(unit.Units)
	}
}

// objectsOf returns the objects of the named unit. It fails the test if kascade did not build that unit.
func (b builtUnits) objectsOf(t *testing.T, name string) objects.Set {
	t.Helper()
	unit, found := b[name]
	require.True(t, found, "kascade lists no unit called %s", name)
	require.Empty(t, unit.Problem)
	return unit.Objects
}

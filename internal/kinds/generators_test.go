package kinds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// For an object that a change does not touch, a plan keeps only a stand-in, which has an ID and no fields. There is then no
// field from which to read a generated name.
func TestAStandInGeneratesNothing(t *testing.T) {
	for _, row := range kinds.BuiltIn() {
		standIn := manifest.NewStandIn(manifest.ID{GroupKind: row.Kind, Namespace: "shop", Name: "db"})
		assert.Empty(t, kinds.Table{}.Generated(standIn), row.Kind.Kind)
	}
}

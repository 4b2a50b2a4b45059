package apiserver

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// The list of cluster-scoped kinds is repeated in package kinds, since the mutators cannot import the server's code.
func TestKindsKnowsWhichHaveNoNamespace(t *testing.T) {
	for group, byKind := range strategies() {
		for kind, strategy := range byKind {
			assert.Equal(t, !strategy.NamespaceScoped(), kinds.IsClusterScoped(manifest.GroupKind{Group: group, Kind: kind}), "%s in %q", kind, group)
		}
	}
}

package flux

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/types"
)

func TestAnImageIsMergedIntoTheKustomizationsEntry(t *testing.T) {
	for override, want := range map[types.Image]types.Image{
		{Name: "web", NewName: "mirror/web"}: {Name: "web", NewName: "mirror/web", NewTag: "1"},
		{Name: "web", NewTag: "2"}:           {Name: "web", NewName: "shop/web", NewTag: "2"},
		{Name: "web", Digest: "sha256:ab"}:   {Name: "web", NewName: "shop/web", Digest: "sha256:ab"},
	} {
		file := types.Kustomization{Images: []types.Image{{Name: "web", NewName: "shop/web", NewTag: "1"}}}
		require.NoError(t, overrides{Images: []types.Image{override}}.apply(&file, nil))
		assert.Equal(t, []types.Image{want}, file.Images)
	}
}

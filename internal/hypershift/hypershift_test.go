package hypershift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func TestIndex(t *testing.T) {
	objects := fixture.Parse(t, testfile.Read(t, "testdata/fleet.yaml"))

	fleet := Index(objects, "clusters")
	require.Len(t, fleet.Clusters, 1)
	cluster := fleet.In("clusters-eu-prod")
	assert.Same(t, objects[0], cluster.Parent())
	assert.Same(t, cluster, fleet.Of(objects[2]))
	assert.Equal(t, GCP, cluster.Platform())
	assert.True(t, cluster.IsPrivate())
	assert.Equal(t, []Clash{{"clusters-eu-prod", objects[2], objects[3]}}, fleet.Clashes)

	unplaced := Index(objects[1:2], "")
	require.Len(t, unplaced.Clusters, 1)
	assert.Nil(t, unplaced.In(""), "a cluster with no namespace must not claim the objects that have none")
}

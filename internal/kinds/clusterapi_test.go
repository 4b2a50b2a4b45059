package kinds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

func TestTheNameOfAClusterInGKEIsNotThatOfItsCluster(t *testing.T) {
	assert.Empty(t, kinds.ClusterNamePath(manifest.GroupKind{Group: "infrastructure.cluster.x-k8s.io", Kind: "GCPManagedControlPlane"}))
	assert.Equal(t, "spec.clusterName", kinds.ClusterNamePath(manifest.GroupKind{Group: "cluster.x-k8s.io", Kind: "MachinePool"}))
}

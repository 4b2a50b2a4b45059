package podindex

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// withFixedLabels adds the labels that the kind's controller puts on every pod with a fixed value.
func withFixedLabels(row *kinds.Row, labels *manifest.Node) *manifest.Node {
	for _, label := range row.PodLabels {
		labels = labels.With(label.Key, manifest.NewString(label.Value))
	}
	return labels
}

func addedKeys(row *kinds.Row, workload *manifest.Object) []string {
	keys := slices.Clip(row.PodLabelKeys)
	for _, path := range row.PodLabelMaps {
		for _, labels := range workload.Clone().Root().All(path) {
			for key := range labels.Node().Entries() {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// isInjected reports whether Kubernetes or a service mesh adds labels with the given key prefix to pods, whatever their
// workload.
func isInjected(prefix string) bool {
	return slices.Contains([]string{"topology.kubernetes.io/", "security.istio.io/", "service.istio.io/", "linkerd.io/"}, prefix)
}

package kinds

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// IsThirdParty reports whether a kind is neither built in nor in a group under k8s.io. So VolumeSnapshot is
// not third-party, although a CRD defines it.
func IsThirdParty(kind manifest.GroupKind) bool {
	return strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io")
}

// IsForTool reports whether a kind belongs to a tool, such as Backstage, whose files look like manifests but are never
// sent to a cluster.
func IsForTool(kind manifest.GroupKind) bool {
	return slices.Contains([]string{"backstage.io", "scaffolder.backstage.io", "ctlptl.dev", "eksctl.io", "k3d.io"}, kind.Group)
}

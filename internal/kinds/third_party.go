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
	return slices.Contains(toolGroups, kind.Group) || kind.Group == "" && slices.Contains(toolKindsWithNoGroup, kind.Kind)
}

var (
	toolGroups = []string{
		"backstage.io", "scaffolder.backstage.io", "bootstrap.aws.infrastructure.cluster.x-k8s.io", "ctlptl.dev", "eksctl.io",
		"garden.io", "k0sctl.k0sproject.io", "k3d.io", "meta.pkg.crossplane.io", "score.dev", "zarf.dev",
	}
	// AgentConfig is read by OpenShift's installer.
	toolKindsWithNoGroup = []string{"AgentConfig", "UDSBundle", "ZarfInitConfig", "ZarfPackageConfig"}
)

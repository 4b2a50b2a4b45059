package kinds

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// toolUse says which documents of an API group are files of a tool.
type toolUse uint8

const (
	// always is for a group that no cluster serves.
	always toolUse = iota + 1
	// withoutMetadata is for a group whose documents may be real objects if they have metadata.
	withoutMetadata
)

// toolGroups has the API groups of the tools whose files look like manifests.
var toolGroups = map[string]toolUse{
	"backstage.io": always,
	"bootstrap.aws.infrastructure.cluster.x-k8s.io": always,
	"chainsaw.kyverno.io":                           withoutMetadata,
	"cli.kyverno.io":                                withoutMetadata,
	"ctlptl.dev":                                    always,
	"eksctl.io":                                     always,
	"garden.io":                                     always,
	"k0s.k0sproject.io":                             withoutMetadata,
	"k0sctl.k0sproject.io":                          always,
	"k3d.io":                                        always,
	"kbld.k14s.io":                                  withoutMetadata,
	"kuttl.dev":                                     withoutMetadata,
	"meta.pkg.crossplane.io":                        always,
	"scaffolder.backstage.io":                       always,
	"score.dev":                                     always,
	"vendir.k14s.io":                                withoutMetadata,
	"zarf.dev":                                      always,
}

// toolKindsWithNoGroup belong to OpenShift's installer, UDS and Zarf.
var toolKindsWithNoGroup = []string{"AgentConfig", "UDSBundle", "ZarfInitConfig", "ZarfPackageConfig"}

// IsForTool reports whether a kind belongs to a tool, such as Backstage, whose files look like manifests but are never
// sent to a cluster.
func IsForTool(kind manifest.GroupKind) bool {
	return toolGroups[kind.Group] == always || kind.Group == "" && slices.Contains(toolKindsWithNoGroup, kind.Kind)
}

// IsToolGroup reports whether a document in an API group is a tool's config, provided that it has no metadata.
func IsToolGroup(group string) bool { return toolGroups[group] != 0 }

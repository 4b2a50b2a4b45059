// Package syncpolicy describes how a deployer applies objects, and which objects it deletes. A deployer is Argo CD, or
// Flux's kustomize-controller or helm-controller.
package syncpolicy

import "github.com/kascade/kascade/internal/manifest"

// Tool is a deployer, as messages name it.
type Tool string

// The deployers. FluxHelm is Flux's helm-controller, which applies as Helm does.
const (
	Flux     Tool = "Flux"
	FluxHelm Tool = "Helm"
	ArgoCD   Tool = "Argo CD"
)

// Policy is what a Flux Kustomization, a HelmRelease or an Application says about applying. The comments below call that
// object the owner.
type Policy struct {
	Tool Tool
	// Prunes is set if an object that leaves the source is deleted from the cluster.
	Prunes bool
	// KeepsWhenEmpty is set if the deployer prunes nothing when the source has no objects left at all.
	KeepsWhenEmpty bool
	// Cascades is set if the objects are deleted when their owner is.
	Cascades bool
	// Suspended is set if nothing is applied until the owner is resumed. Manual is set if nothing is applied until somebody syncs.
	Suspended, Manual bool
	// Recreates is set if an object whose update is refused is deleted and created again.
	Recreates bool
	// Replaces is set if each object is sent whole, as by kubectl replace, and is not applied.
	Replaces bool
	// SkipsSynced is set if a sync passes over the objects that have not changed.
	SkipsSynced bool
	ServerSide  bool

	// Release identifies a Helm release. When it changes, the old release is uninstalled first.
	Release string
	// Chart is the name of the release's chart. It is set only if a change of that name makes the deployer uninstall the
	// release.
	Chart string
	// SkipsCRDUpgrades is set if the files in a chart's crds folder are applied only at the first install.
	SkipsCRDUpgrades bool

	// Ignored lists the fields in which a difference does not start a sync. If RespectsIgnored is set, a sync does not write
	// those fields either.
	Ignored         []IgnoreRule
	RespectsIgnored bool
}

// InEffect returns the policy by which a set of objects is applied. declared is the policy of owner, the object that deploys
// them, and either may be nil. serverSideByConfig is the config file's choice of server-side apply, which counts only if
// owner is nil.
func InEffect(declared *Policy, owner *manifest.Object, serverSideByConfig bool) (policy Policy) {
	if declared != nil {
		policy = *declared
	}
	policy.ServerSide = policy.ServerSide || owner == nil && serverSideByConfig
	return policy
}

// Waits reports whether nothing is applied until somebody resumes or syncs the owner.
func (p Policy) Waits() bool { return p.Suspended || p.Manual }

// IgnoreRule is one entry of an Application's ignoreDifferences, or of a Flux Kustomization's spec.ignore. An empty Name or
// Namespace matches any. Group and Kind are glob patterns, such as "*".
type IgnoreRule struct {
	Group, Kind, Namespace, Name string
	JSONPointers                 []string
	JQPathExpressions            []string
}

// MovesStringData reports whether the tool moves a Secret's stringData into its data before it applies the Secret. Only
// then does a key that is removed from stringData leave the cluster too.
func (t Tool) MovesStringData() bool { return t == Flux }

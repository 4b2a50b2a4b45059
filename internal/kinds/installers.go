package kinds

import (
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/manifest"
)

// Installer describes a kind, such as HelmRelease, whose controller applies manifests that are not in the input.
type Installer struct {
	// Target is the path of the field that names the namespace of those manifests.
	Target string
	// Local is set if the manifests go to the object's own namespace by default. Otherwise they may go anywhere.
	Local bool
	// Remedy, if set, says how to put labels and annotations on the pods that are installed.
	Remedy string
}

// NamespaceOf returns the namespace into which an object installs its manifests, or "" if that is unknown. own is the
// namespace of the object itself.
func (i *Installer) NamespaceOf(object *manifest.Object, own string) string {
	switch target := object.Node().At(i.Target).Text(); {
	case target == "" && i.Local:
		return own
	case len(validation.IsDNS1123Label(target)) > 0: // such as a template's {{namespace}}
		return ""
	default:
		return target
	}
}

// InstallsNothing reports whether an installer's manifest alone shows that it deploys nothing. That is so for an
// ApplicationSet whose generators give no parameters to make an Application from, because their lists of elements are empty.
func InstallsNothing(object *manifest.Object) bool {
	generators := object.Node().Get("spec", "generators")
	return object.GroupKind() == ArgoApplicationSet && generators.Kind() == manifest.List && !anyItem(generators, mayGiveParameters)
}

func mayGiveParameters(generator *manifest.Node) bool {
	if list := generator.Get("list"); list != nil {
		return list.Get("elements").Len() > 0 || list.Get("elementsYaml").Text() != ""
	}
	for _, base := range generator.Get("merge", "generators").Items() {
		return mayGiveParameters(base) // In a merge, the later generators only change what the first one gives.
	}
	return !anyItem(generator.Get("matrix", "generators"), func(factor *manifest.Node) bool { return !mayGiveParameters(factor) })
}

const (
	byValues  = "set them in the chart's values"
	bySidecar = "run this step on its source, with the Argo CD sidecar or a kustomize plugin"
)

var installerRows = []Row{
	{Kind: FluxRelease, Installs: &Installer{Target: "spec.targetNamespace", Local: true, Remedy: byValues + " or with a patch in spec.postRenderers"}},
	{Kind: FluxKustomization, Installs: &Installer{Target: "spec.targetNamespace", Remedy: "run this step on its source, or set them in spec.patches"}},
	{Kind: ArgoApplication, Installs: &Installer{Target: "spec.destination.namespace", Remedy: bySidecar}},
	{Kind: ArgoApplicationSet, Installs: &Installer{Target: "spec.template.spec.destination.namespace", Remedy: bySidecar}},
	{Kind: kind("helm.cattle.io", "HelmChart"), Installs: &Installer{Target: "spec.targetNamespace", Local: true, Remedy: byValues}},
	{Kind: kind("fleet.cattle.io", "GitRepo"), Installs: &Installer{Target: "spec.targetNamespace"}},
	{Kind: kind("helm.crossplane.io", "Release"), Installs: &Installer{Target: "spec.forProvider.namespace", Remedy: byValues}},
	{Kind: kind("kappctrl.k14s.io", "App"), Installs: &Installer{}},
	{Kind: kind("packaging.carvel.dev", "PackageInstall"), Installs: &Installer{}},
	{Kind: kind(configSyncGroup, "RootSync"), Installs: &Installer{}},
	{Kind: kind(configSyncGroup, "RepoSync"), Installs: &Installer{Local: true}},
	{Kind: kind("operators.coreos.com", "Subscription"), Installs: &Installer{Local: true}},
}

package ownerlinker

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

const (
	tanzuDomain        = ".tanzu.vmware.com"
	tkgPrefix          = "tkg" + tanzuDomain + "/"
	clusterNameLabel   = tkgPrefix + "cluster-name"
	templateAnnotation = tkgPrefix + "template-config"
	templateNamespace  = "tkg-system"
)

var (
	clusterBootstrap  = tanzuKind("run", "ClusterBootstrap")
	bootstrapTemplate = tanzuKind("run", "ClusterBootstrapTemplate")
	antrea            = tanzuKind("cni", "AntreaConfig")
	calico            = tanzuKind("cni", "CalicoConfig")
	kappController    = tanzuKind("run", "KappControllerConfig")
)

// addons maps each kind of addon config to the short names of its Tanzu packages. Such a name is part of the config's
// name, as in prod-antrea-package.
var addons = map[manifest.GroupKind][]string{
	tanzuKind("cpi", "VSphereCPIConfig"):   {"vsphere-cpi"},
	tanzuKind("cpi", "OracleCPIConfig"):    {"oracle-cpi"},
	tanzuKind("cpi", "KubevipCPIConfig"):   {"kube-vip-cloud-provider"},
	tanzuKind("csi", "VSphereCSIConfig"):   {"vsphere-csi", "vsphere-pv-csi"},
	tanzuKind("csi", "AwsEbsCSIConfig"):    {"aws-ebs-csi"},
	tanzuKind("csi", "AzureDiskCSIConfig"): {"azuredisk-csi"},
	tanzuKind("csi", "AzureFileCSIConfig"): {"azurefile-csi"},
	antrea:                                 {"antrea"},
	calico:                                 {"calico"},
	kappController:                         {"kapp-controller"},
}

func tanzuKind(group, kind string) manifest.GroupKind {
	return manifest.GroupKind{Group: group + tanzuDomain, Kind: kind}
}

// rulesByChild returns the rule for each kind of child. A rule in the step's config replaces the built-in rule for that
// kind.
func (s *Spec) rulesByChild() map[manifest.GroupKind]Rule {
	rules := map[manifest.GroupKind]Rule{}
	for kind, shortNames := range addons {
		rule := Rule{Owner: GroupKind(kinds.Cluster), Child: GroupKind(kind), Label: clusterNameLabel}
		for _, short := range shortNames {
			rule.Names = append(rule.Names, ownerVariable+"-"+short+"-package")
		}
		rules[kind] = rule
	}
	for _, rule := range s.Rules {
		rules[manifest.GroupKind(rule.Child)] = rule
	}
	return rules
}

// isTemplate reports whether the config is a template that Tanzu copies for each cluster. A template has no owner.
func isTemplate(run *krm.Run, config *manifest.Object) bool {
	kind := config.GroupKind()
	return config.Node().Get("metadata", "annotations", templateAnnotation) != nil &&
		(run.Namespace(config) == templateNamespace || kind == antrea || kind == calico || kind == kappController)
}

// bootstrapsByConfig returns, for each config, the ClusterBootstraps or ClusterBootstrapTemplates that name it.
func bootstrapsByConfig(run *krm.Run, bootstrapKind manifest.GroupKind, rules map[manifest.GroupKind]Rule) map[*manifest.Object][]*manifest.Object {
	// A reference may leave out its apiGroup, so the group is looked up by kind. If several groups have the kind, max
	// picks the same group on every run.
	groups := map[string]string{}
	for kind := range rules {
		groups[kind.Kind] = max(groups[kind.Kind], kind.Group)
	}
	bootstraps := map[*manifest.Object][]*manifest.Object{}
	for _, bootstrap := range run.OfKind(bootstrapKind) {
		for _, ref := range providerRefs(bootstrap) {
			kind := ref.Get("kind").Text()
			id := manifest.ID{
				GroupKind: manifest.GroupKind{Group: cmp.Or(ref.Get("apiGroup").Text(), groups[kind]), Kind: kind},
				Namespace: run.Namespace(bootstrap), Name: ref.Get("name").Text(),
			}
			for _, config := range run.Referents(bootstrap, id) {
				bootstraps[config] = append(bootstraps[config], bootstrap)
			}
		}
	}
	return bootstraps
}

func providerRefs(bootstrap *manifest.Object) []manifest.Field {
	var refs []manifest.Field
	for _, slot := range []string{"cni", "cpi", "csi", "kapp", "additionalPackages[]"} {
		refs = append(refs, bootstrap.Get("spec").All(slot+".valuesFrom.providerRef")...)
	}
	return slices.DeleteFunc(refs, func(ref manifest.Field) bool { return !ref.Exists() })
}

package controllers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const (
	clusterAPIGroup     = "cluster.x-k8s.io"
	infrastructureGroup = "infrastructure." + clusterAPIGroup
	controlPlaneGroup   = "controlplane." + clusterAPIGroup
	bootstrapGroup      = "bootstrap." + clusterAPIGroup
)

var (
	clusterAPI  = kinds.Project("kubernetes-sigs/cluster-api", "v1.14.0", "%s")
	machineDiff = clusterAPI("core/reconcilers/machinedeployment/mdutil/util.go")
)

func coreWebhook(kind string) kinds.Source {
	return clusterAPI("core/webhooks/admission/" + strings.ToLower(kind) + ".go")
}

// firstAt tries some paths in turn, and returns the first value that the object has. It is for a setting whose path differs
// between API versions.
func firstAt(object *manifest.Node, places []string) (value *manifest.Node) {
	for _, path := range places {
		value = cmp.Or(value, at(object, path))
	}
	return value
}

// rollsAtTime returns the rule that a new rolloutAfter time replaces all machines.
func rollsAtTime(source kinds.Source) Rule {
	places := list("spec.rolloutAfter", "spec.rollout.after")
	return Rule{Does: ReplacesMachines, Fields: places, Source: source, If: list(Condition{"it is set to a new time", func(s setting) bool {
		is := firstAt(s.After, places)
		return is != nil && !manifest.Equal(firstAt(s.Before, places), is)
	}})}
}

// rollsForTarget returns the rule that replaces machines when a reference names another template. The same reference written
// in another way does not count: with another apiVersion, at the path of another API version, or with its namespace spelled
// out.
func rollsForTarget(source kinds.Source, places ...string) Rule {
	return Rule{Does: ReplacesMachines, Fields: places, Source: source, If: list(Condition{"it names another object", func(s setting) bool {
		key := s.field.Key()
		was, is := firstAt(s.Before, places).Get(key), firstAt(s.After, places).Get(key)
		return !manifest.Equal(was, is) && (key == "name" || key == "kind" || key == "namespace" && was != nil && is != nil)
	}})}
}

func staysInCluster(kind string) Rule {
	return Rule{
		Does: Refuses, Fields: list("spec.clusterName"), If: list(wasSet), Source: coreWebhook(kind),
		Note: "Cluster API does not let an object move to another cluster; give it a new name",
	}
}

// scalesDown returns the rule for a lower count of machines.
func scalesDown(source kinds.Source) Rule {
	return Rule{Fields: spec("replicas"), If: list(shrinks), Note: "the machines beyond the new count are deleted, and their pods must fit on other nodes", Source: source}
}

var setScalesDown = scalesDown(clusterAPI("core/reconcilers/machineset/machineset_controller.go"))

// otherVersion treats 1.30.0 and v1.30.0 as the same version, since the webhooks add a missing v.
var otherVersion = Condition{"more than a leading v changes", func(s setting) bool {
	return strings.TrimPrefix(s.was.Text(), "v") != strings.TrimPrefix(s.is.Text(), "v")
}}

var splitsCluster = Rule{
	Does: RefusesAsInvalid, Fields: list("spec.template.spec.clusterName"), Source: coreWebhook("MachineDeployment"),
	Note: "the template's clusterName must be the same as spec.clusterName; restore it",
	If: list(bothSet, having("spec.clusterName"), Condition{"it differs from `spec.clusterName`", func(s setting) bool {
		return !manifest.Equal(s.is, at(s.After, "spec.clusterName"))
	}}),
}

// workerRollouts leaves out labels, taints and timeouts, since Cluster API changes those on the running machines.
var workerRollouts = []Rule{
	rollsForTarget(machineDiff, "spec.template.spec.infrastructureRef"),
	rollsForTarget(machineDiff, "spec.template.spec.bootstrap.configRef"),
	{Does: ReplacesMachines, Fields: kinds.Under("spec.template.spec", "bootstrap.dataSecretName", "failureDomain"), If: list(notEmpty), Source: machineDiff},
	{Does: ReplacesMachines, Fields: list("spec.template.spec.version"), If: list(otherVersion), Source: machineDiff},
}

var clusterAPIControllers = []Controller{
	{Kinds: list(kinds.MachineDeployment), Rules: slices.Concat(list(staysInCluster("MachineDeployment"), splitsCluster, rollsAtTime(machineDiff), setScalesDown), workerRollouts)},
	{Kinds: list(kinds.MachinePool), Rules: slices.Concat(list(staysInCluster("MachinePool")), workerRollouts)},
	{Kinds: list(kinds.MachineSet), Rules: []Rule{staysInCluster("MachineSet"), setScalesDown, {
		Fields: kinds.Under("spec.template.spec", "infrastructureRef", "bootstrap", "version", "failureDomain"), Source: machineDiff,
		Note: "running machines stay as they are; only new ones get the template",
	}}},
	{Kinds: kindsIn(clusterAPIGroup, "Machine"), Rules: list(staysInCluster("Machine"))},
	{Kinds: kindsIn(clusterAPIGroup, "MachineHealthCheck"), Rules: list(staysInCluster("MachineHealthCheck"))},
	{
		Kinds:    kindsIn("addons."+clusterAPIGroup, "ClusterResourceSet"),
		Defaults: map[string]*manifest.Node{"spec.strategy": manifest.NewString("ApplyOnce")},
		Rules: []Rule{{
			Does: Refuses, Fields: list("spec.strategy", "spec.clusterSelector"), Source: coreWebhook("ClusterResourceSet"),
			Note: "Cluster API does not let this field change; give the set a new name",
		}},
	},
	{Kinds: list(kinds.Cluster), Rules: clusterRules},
	{Kinds: list(kinds.ClusterClass), Rules: classRules},
}

var (
	unknownController = &Controller{}

	// unknownControlPlane has the rules that Cluster API's contract gives for any control plane provider. A control plane
	// with no machine template, such as a hosted one, has no machines to replace.
	unknownControlPlane = &Controller{Rules: []Rule{
		rollsAtTime(controlPlaneContract),
		rollsForTarget(controlPlaneContract, controlPlaneTemplates...),
		{Does: ReplacesMachines, Fields: list("spec.version"), Source: controlPlaneContract, If: list(Condition{"it has a machine template", func(s setting) bool {
			return firstAt(s.After, controlPlaneTemplates) != nil
		}})},
		{Does: NotKnown, Fields: list("spec"), Except: slices.Concat(spec("replicas", "version", "machineTemplate", "rolloutAfter", "rollout.after"), controlPlaneTemplates), Source: controlPlaneContract,
			Note: "the effects are not known: kascade has no rules for this provider, which may replace the machines"},
	}}
	controlPlaneContract = clusterAPI("internal/contract/controlplane.go")

	unknownTemplate = &Controller{Rules: []Rule{editsTemplate, {
		Does: NotKnown, Fields: list("spec"), Source: editsTemplate.Source,
		Note: "the effects are not known: kascade has no rules for this provider, and most refuse any edit to a machine template",
	}}}
	mutableTemplate = &Controller{Rules: list(editsTemplate)}
)

// byContract returns the rules that Cluster API's naming contract implies for a kind of an unknown provider.
func byContract(kind manifest.GroupKind) *Controller {
	switch role := kinds.ProviderRoleOf(kind); {
	case role == kinds.MachineInfrastructure:
		return unknownTemplate
	case role == kinds.MachineBootstrap:
		return mutableTemplate
	case kind.Group == controlPlaneGroup && strings.HasSuffix(kind.Kind, "ControlPlane"):
		return unknownControlPlane
	default:
		return unknownController
	}
}

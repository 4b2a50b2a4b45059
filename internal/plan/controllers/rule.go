// Package controllers holds what the controllers and webhooks of custom kinds do with an edit: what they
// refuse, restart, replace or delete. Each rule is data, and names the upstream file that it rests on.
package controllers

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

// Controller holds the rules for one kind, or for several kinds that behave alike.
type Controller struct {
	Kinds []manifest.GroupKind
	// Defaults are the values of absent fields, by dotted path. An edit that only writes a default out triggers no rule.
	Defaults map[string]*manifest.Node
	Rules    []Rule
}

// Rule says what happens when some fields change.
type Rule struct {
	Does Action
	// Fields lists the dotted paths whose change triggers the rule, and Except lists the paths within them that do not. A *
	// stands for any key or item, and a path covers all that lies below it.
	Fields, Except []string
	// Annotations lists the object's annotations whose change triggers the rule. A key that ends in "/" stands for every key
	// with that prefix.
	Annotations []string
	// If lists the conditions that must all hold for the rule to apply.
	If []Condition
	// Reads is set if the fields name ConfigMaps or Secrets.
	Reads *Content
	// Note tells the reader what happens and, after a semicolon, the remedy.
	Note string
	// Harm is what an accepted edit breaks, or nil.
	Harm *effect.Harm
	// Source is the upstream file, at one release, from which the rule was learned.
	Source kinds.Source
}

// Action is what a controller or webhook does with an edit.
type Action uint8

// These are the actions that a rule can have.
const (
	// Accepts leaves the change's effect as it is. The rule's note or harm says what follows.
	Accepts Action = iota
	// Refuses is a webhook's refusal of an update.
	Refuses
	// RefusesBySchema is a refusal by the kind's CRD. The rule is skipped if the input has that CRD, which then decides.
	RefusesBySchema
	// RefusesAsInvalid is a refusal that a new object would get too, so recreating the object does not help.
	RefusesAsInvalid
	// ChangesPods means that the controller copies the fields into the pod template. The kind's [kinds.Row] then says
	// whether and when the pods restart.
	ChangesPods
	// Restarts means that the controller ends the running pods, even if an edit to the kind's pod template would not.
	Restarts
	// UpdatesLive means that KubeVirt applies the fields to a running VM with no restart.
	UpdatesLive
	// ReplacesMachines replaces the object's own machines.
	ReplacesMachines
	// ReplacesPoolMachines replaces the machines of the MachinePool whose infrastructureRef names the object.
	ReplacesPoolMachines
	// ReplacesClassMachines replaces the machines for which a ClusterClass now produces different templates.
	ReplacesClassMachines
	// ReconfiguresNodePools rolls out every NodePool of a HostedCluster.
	ReconfiguresNodePools
	// ReplacesNodePools is like ReconfiguresNodePools, but skips the pools whose upgradeType is InPlace.
	ReplacesNodePools
	// RestartsControlPlane restarts pods of a hosted control plane.
	RestartsControlPlane
	// NotKnown means that kascade has no rule for the fields, or that a variable hides their value.
	NotKnown
)

// All returns the controllers that kascade has rules for.
func All() []Controller {
	return slices.Concat(hypershiftControllers, clusterAPIControllers, kubeadmControllers, awsControllers, azureControllers, gcpControllers,
		providerControllers, kubevirtControllers, prometheusControllers, appControllers)
}

var byKind = func() map[manifest.GroupKind]*Controller {
	index, all := map[manifest.GroupKind]*Controller{}, All()
	for i := range all {
		for _, kind := range all[i].Kinds {
			index[kind] = &all[i]
		}
	}
	return index
}()

// Of returns the controller of a kind, and never nil. A kind of an unknown Cluster API provider gets the rules that Cluster
// API's contract implies. Any other unknown kind gets no rules.
func Of(kind manifest.GroupKind) *Controller {
	if controller := byKind[kind]; controller != nil {
		return controller
	}
	return byContract(kind)
}

func kindsIn(group string, names ...string) []manifest.GroupKind {
	all := make([]manifest.GroupKind, len(names))
	for i, name := range names {
		all[i] = manifest.GroupKind{Group: group, Kind: name}
	}
	return all
}

func spec(fields ...string) []string { return kinds.Under("spec", fields...) }

func list[T any](items ...T) []T { return items }

// when returns the rule with the given conditions.
func (r Rule) when(conditions ...Condition) Rule {
	r.If = conditions
	return r
}

// restingOn returns the rule with the given source.
func (r Rule) restingOn(source kinds.Source) Rule {
	r.Source = source
	return r
}

package sdk_test

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/kio"

	labelpropagator "github.com/kascade/kascade/functions/label-propagator"
	"github.com/kascade/kascade/sdk"
)

// show runs a function with its default config. It prints the error if the run fails, and otherwise each object's kind,
// name and labels.
func show(function *sdk.Function, input string) {
	nodes, err := kio.FromBytes([]byte(input))
	if err == nil {
		_, err = function.Filter(nodes)
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, node := range nodes {
		fmt.Println(node.GetKind(), node.GetName(), node.GetLabels())
	}
}

// A child gets a label from its parent.
func ExampleRun_Find() {
	type Spec struct{ sdk.Mutation }
	function := sdk.Define(sdk.Definition[Spec]{
		Name: "team-labeller", APIVersion: "fn.example.com/v1",
		Apply: func(_ *Spec, run *sdk.Run) {
			for _, child := range run.Targets() {
				if parent, found := run.Find(sdk.GroupKind{Kind: "Namespace"}, "", child.Namespace()); found {
					run.Set(parent, child.Labels().Get("team"), parent.Labels().Get("team").Value())
				}
			}
		},
	})
	show(function, `
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: blue}}}
---
{apiVersion: v1, kind: Service, metadata: {name: cart, namespace: shop}}
---
{apiVersion: v1, kind: Service, metadata: {name: ledger, namespace: bank}}
`)
	// Output:
	// Namespace shop map[team:blue]
	// Service cart map[team:blue]
	// Service ledger map[]
}

// A validator embeds Scope, and only reports.
func ExampleDecode() {
	type Spec struct {
		sdk.Scope
		Most int `json:"most,omitempty"`
	}
	function := sdk.Define(sdk.Definition[Spec]{
		Name: "replica-limit", APIVersion: "fn.example.com/v1", Defaults: Spec{Most: 10},
		Apply: func(spec *Spec, run *sdk.Run) {
			for _, object := range run.Targets() {
				if replicas := object.Get("spec", "replicas"); sdk.Decode[int](replicas) > spec.Most {
					run.Errorf(replicas, "is more than %d; use an autoscaler", spec.Most)
				}
			}
		},
	})
	show(function, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: cart}, spec: {replicas: 50}}")
	// Output: items[0]:1: Deployment cart: spec.replicas: is more than 10; use an autoscaler
}

func ExampleProblems_Addf() {
	type Spec struct {
		sdk.Mutation
		Zones []string `json:"zones"`
	}
	function := sdk.Define(sdk.Definition[Spec]{
		Name: "zone-spreader", APIVersion: "fn.example.com/v1",
		Validate: func(spec *Spec, problems *sdk.Problems) {
			if len(spec.Zones) < 2 {
				problems.Addf("zones", "pods cannot spread over %d zone; list at least two", len(spec.Zones))
			}
		},
		Apply: func(*Spec, *sdk.Run) {},
	})
	_, err := sdk.New(function, Spec{Zones: []string{"east"}})
	fmt.Println(err)
	// Output: ZoneSpreader config: spec.zones: pods cannot spread over 1 zone; list at least two
}

// A chain may hold your functions and kascade's.
func ExampleChain() {
	platform := sdk.Chain("platform", "fn.example.com/v1", labelpropagator.Function(), prioritySetter)
	fmt.Println(platform.APIVersion(), platform.Kind())
	fmt.Println(platform.Summary())
	// Output:
	// fn.example.com/v1 Platform
	// Runs these functions in one process: label-propagator, priority-setter
}

// This is the whole of a program's main function.
func ExampleMain() {
	sdk.Main(prioritySetter)
}

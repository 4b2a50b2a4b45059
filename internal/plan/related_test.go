package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARolloutRunsThePodsOfItsWorkload(t *testing.T) {
	web := func(spec string) string { return object(deployment, "web", "spec: {"+spec+newPods+"}") }
	rollout := func(spec, ref string) string {
		return object("argoproj.io/v1alpha1 Rollout", "canary", "spec: {"+spec+"workloadRef: {apiVersion: apps/v1, kind: Deployment, "+ref+"}}")
	}
	five := rollout("replicas: 5, ", "name: web")
	checkScenes(t, withCounts, map[string]scene{
		"scaled to 0":       {[]string{web("replicas: 0, "), five}, "web restart 5", "Rollout canary"},
		"side by side":      {[]string{web("replicas: 2, "), five}, "web restart 7", ""},
		"workload paused":   {[]string{web("replicas: 2, paused: true, "), five}, "web restart 5", ""},
		"scaled down by it": {[]string{web("replicas: 2, "), rollout("replicas: 5, ", "name: web, scaleDown: onsuccess")}, "web restart 5", ""},
		"no count":          {[]string{web("replicas: 0, "), rollout("", "name: web")}, "web restart", ""},
		"Rollout paused":    {[]string{web("replicas: 0, "), rollout("replicas: 5, paused: true, ", "name: web")}, "web restart 0", "canary is paused"},
		"one of two paused": {[]string{web("paused: true, "), five, strings.Replace(rollout("paused: true, ", "name: web"), "canary", "held", 1)},
			"web restart 5", "held is paused"},
		"another workload": {[]string{web("replicas: 0, "), rollout("replicas: 5, ", "name: api")}, "web restart 0", ""},
	})
}

func TestADefinitionSaysWhetherTheNamespaceCounts(t *testing.T) {
	definition := func(scope string) string {
		return object("apiextensions.k8s.io/v1 CustomResourceDefinition", "widgets", "spec: {group: example.com, names: {kind: Widget}, scope: "+scope+"}")
	}
	widget := func(size string) string { return object("example.com/v1 Widget", "w, namespace: <a|b>", "size: "+size) }
	checkScenes(t, withCounts, map[string]scene{
		"cluster-scoped": {[]string{widget("1"), definition("Cluster")}, "", ""},
		"edited too":     {[]string{widget("<1|2>"), definition("Cluster")}, "w update", ""},
		"namespaced":     {[]string{widget("1"), definition("Namespaced")}, "w delete, w create", ""},
		"no definition":  {[]string{widget("1")}, "w delete, w create", ""},
	})
}

func TestMachinesFollowTheirClusterClass(t *testing.T) {
	const v1beta1, v1beta2 = "cluster.x-k8s.io/v1beta1 ", "cluster.x-k8s.io/v1beta2 "
	ref := func(name string) string {
		return "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AWSMachineTemplate, name: " + name + "}"
	}
	template := func(name, size string) string {
		return object("infrastructure.cluster.x-k8s.io/v1beta1 AWSMachineTemplate", name, "spec: {size: "+size+"}")
	}
	class := func(name, masters, workers string) string {
		return object(v1beta1+"ClusterClass", name, "spec: {controlPlane: {machineInfrastructure: {ref: "+ref(masters)+"}}, "+
			"workers: {machineDeployments: [{class: small, template: {infrastructure: {ref: "+ref(workers)+"}}}, {class: big}]}}")
	}
	cluster := func(name, topology string) string {
		return object(v1beta1+"Cluster", name, "spec: {topology: {"+topology+", controlPlane: {replicas: 3}, "+
			"workers: {machineDeployments: [{name: a, class: small, replicas: 10}, {name: b, class: big, replicas: 100}]}}}")
	}
	edge := cluster("edge", "class: c")
	checkScenes(t, withCounts, map[string]scene{
		"workers' template": {[]string{class("c", "m", "<a|b>"), edge, cluster("core", "class: c"), cluster("other", "class: d")}, "c replace-machines 20", "every Cluster"},
		"control plane's":   {[]string{class("c", "<a|b>", "w"), edge}, "c replace-machines 3", ""},
		"no Cluster":        {[]string{class("c", "<a|b>", "w")}, "c replace-machines", ""},
		"a copy":            {[]string{class("c", "m", "<a|b>"), edge, template("a", "1"), template("b", "1")}, "c update", ""},
		"no copy":           {[]string{class("c", "m", "<a|b>"), edge, template("a", "1"), template("b", "2")}, "c replace-machines 10", ""},
		"counted once":      {[]string{class("c", "m", "<a|b>"), edge, cluster("core", "class: c, version: <v1|v2>")}, "core replace-machines 113, c replace-machines 10", ""},
		"v1beta2": {[]string{object(v1beta2+"ClusterClass", "c", "spec: {workers: {machineDeployments: [{class: big, bootstrap: {templateRef: {name: <a|b>}}}]}}"),
			cluster("edge", "classRef: {name: c}")}, "c replace-machines 100", ""},
		"to v1beta2":         {[]string{object(v1beta2+"ClusterClass", "c", "spec: {controlPlane: {<ref|templateRef>: {name: a}}}"), edge}, "c update", ""},
		"infrastructure":     {[]string{object(v1beta1+"ClusterClass", "c", "spec: {infrastructure: {ref: {name: <a|b>}}}"), edge}, "c update", ""},
		"patches":            {[]string{object(v1beta1+"ClusterClass", "c", "spec: {patches: [{name: <a|b>}]}"), edge}, "c update", "if the patches"},
		"rebase":             {[]string{class("c", "m", "a"), class("d", "m", "b"), cluster("edge", "class: <c|d>")}, "edge replace-machines 10", ""},
		"rebase to the same": {[]string{class("c", "m", "a"), class("d", "m", "a"), cluster("edge", "class: <c|d>")}, "edge update", ""},
		"rebase, unseen":     {[]string{cluster("edge", "classRef: {name: <c|d>}")}, "edge replace-machines 113", "not in the input"},
		"class respelled":    {[]string{cluster("edge", "<class: c|classRef: {name: c}>")}, "edge update", ""},
		"a worker's class": {[]string{object(v1beta1+"Cluster", "edge",
			"spec: {topology: {class: c, workers: {machinePools: [{name: a, class: <small|big>, replicas: 4}]}}}")}, "edge replace-machines 4", ""},
	})
}

func TestMachinesFollowTheirPoolsConfig(t *testing.T) {
	config := func(name, key string) string { return object("v1 ConfigMap", name, "data: {"+key+": <a|b>}") }
	pool := func(name, spec string) string {
		return object(nodePool, name, "spec: {config: [{name: k}, {name: l}], "+spec+"}")
	}
	checkScenes(t, withCounts, map[string]scene{
		"two pools":      {[]string{config("a", "config"), config("k", "config"), pool("p", "replicas: 2"), pool("q", "replicas: 3")}, "k replace-machines 5, a update", "NodePool p, NodePool q"},
		"autoscaled":     {[]string{config("k", "config"), pool("p", "")}, "k replace-machines", ""},
		"two configs":    {[]string{config("k", "config"), config("l", "config"), pool("p", "replicas: 2")}, "k replace-machines 2, l update", ""},
		"rolling anyway": {[]string{config("k", "config"), pool("p", "replicas: 2, release: {image: <a|b>}")}, "p replace-machines 2, k update", "NodePool p"},
		"an unread key":  {[]string{config("k", "readme"), pool("p", "replicas: 2")}, "k update", ""},
	})
}

func TestAnApplicationSetWithNoRowsInstallsNothing(t *testing.T) {
	const empty, clusters = "{list: {elements: []}}", "{clusters: {}}"
	for generators, isUnknown := range map[string]bool{
		empty: false,
		"{matrix: {generators: [" + clusters + ", " + empty + "]}}": false,
		"{merge: {generators: [" + empty + ", " + clusters + "]}}":  false,
		"{merge: {generators: [" + clusters + ", " + empty + "]}}":  true,
		empty + ", " + clusters:                            true,
		"{list: {elements: [], elementsYaml: '[{a: b}]'}}": true,
		"{list: {elements: [<{a: b}|>]}}":                  true,
	} {
		p := planOf(t, object("argoproj.io/v1alpha1 ApplicationSet", "set", "spec: {generators: ["+generators+"], template: {spec: {project: <a|b>}}}"))
		assert.Equal(t, isUnknown, len(p.Unknown) > 0, generators)
	}
}

package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/plan/controllers"
)

const (
	hostedCluster  = "hypershift.openshift.io/v1beta1 HostedCluster"
	capiCluster    = "cluster.x-k8s.io/v1beta2 Cluster"
	eksPlane       = "controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane"
	virtualMachine = "kubevirt.io/v1 VirtualMachine"
	prometheus     = "monitoring.coreos.com/v1 Prometheus"
	alertmanager   = "monitoring.coreos.com/v1 Alertmanager"
	scaledJob      = "keda.sh/v1alpha1 ScaledJob"
	scaledObject   = "keda.sh/v1alpha1 ScaledObject"
	knativeService = "serving.knative.dev/v1 Service"
	argoRollout    = "argoproj.io/v1alpha1 Rollout"
)

func TestHyperShiftRules(t *testing.T) {
	const inPlace = "management: {upgradeType: InPlace}, "
	checkEdits(t, map[string]edit{
		"infrastructure ID":     {hostedCluster, "", "infraID: <a|b>", "rejected", "create a new cluster"},
		"ID from a variable":    {hostedCluster, "", "infraID: <a|'${id}'>", "update", "a variable hides"},
		"beside a variable":     {hostedCluster, "", "infraID: <a|'${id}'>, clusterID: <a|b>", "rejected", ""},
		"generated ID":          {hostedCluster, "", "<|infraID: a>", "update", "has generated this ID"},
		"FIPS switched on":      {hostedCluster, "", "<|fips: true>", "rejected", ""},
		"default written out":   {hostedCluster, "", "infraID: a<|, fips: false, controllerAvailabilityPolicy: HighlyAvailable>", "update", ""},
		"default left":          {hostedCluster, "", "infraID: a<|, controllerAvailabilityPolicy: SingleReplica>", "rejected", ""},
		"pod network":           {hostedCluster, "", "networking: {clusterNetwork: [{cidr: <10.0.0.0/14|10.4.0.0/14>}]}", "rejected", ""},
		"services":              {hostedCluster, "", "services: [{service: <a|b>}]", "rejected", ""},
		"IBM Cloud's services":  {hostedCluster, "", "platform: {type: IBMCloud}, services: [{service: <a|b>}]", "update", ""},
		"encryption removed":    {hostedCluster, "", "<secretEncryption: {type: aescbc}|>", "rejected", "be removed"},
		"no pool in the input":  {hostedCluster, "", "pullSecret: {name: <a|b>}", "replace-machines", "none is in the input"},
		"no machines at all":    {hostedCluster, "", "platform: {type: None}, pullSecret: {name: <a|b>}", "update", ""},
		"release":               {hostedCluster, "", "release: {image: <a|b>}", "restart", "whole control plane"},
		"paused release":        {hostedCluster, "", "pausedUntil: 'true', release: {image: <a|b>}", "update", "it is paused"},
		"OAuth":                 {hostedCluster, "", "configuration: {oauth: {tokenConfig: {a: <1|2>}}}", "restart", "the OAuth server"},
		"a request's override":  {hostedCluster, "resource-request-override.hypershift.openshift.io/etcd.etcd: <a|b>", "", "restart", "the annotation is for"},
		"pool's architecture":   {nodePool, "", "clusterName: c<|, arch: arm64>", "rejected", "add a new NodePool"},
		"pool's upgrade type":   {nodePool, "", "management: {upgradeType: <Replace|InPlace>}", "rejected", ""},
		"pool's tags":           {nodePool, "", "platform: {aws: {resourceTags: [{key: a, value: <a|b>}]}}", "update", ""},
		"pool's node labels":    {nodePool, "", "nodeLabels: {a: <a|b>}, taints: [{key: <a|b>}]", "update", ""},
		"pool's tuning":         {nodePool, "", "replicas: 2, tuningConfig: [{name: <a|b>}]", "replace-machines 2", "Node Tuning"},
		"platform, in place":    {nodePool, "", inPlace + "platform: {aws: {instanceType: <a|b>}}", "update", "only new ones"},
		"release from a mirror": {nodePool, "", "release: {image: '<a|b>.example.com/release:4.20.0'}", "update", ""},
		"configs in new order":  {nodePool, "", "config: [{name: <a|b>}, {name: <b|a>}]", "update", ""},
		"pool shrinks":          {nodePool, "", "replicas: <3|2>", "update", "are deleted"},

		"default networks written out": {hostedCluster, "", "infraID: a<|, networking: {serviceNetwork: [{cidr: 172.31.0.0/16}]}>", "update", ""},
		"default networks left":        {hostedCluster, "", "infraID: a<|, networking: {serviceNetwork: [{cidr: 10.0.0.0/16}]}>", "rejected", ""},
		"default etcd left":            {hostedCluster, "", "infraID: a<|, etcd: {managementType: Unmanaged}>", "rejected", ""},
		"default VM written out":       {nodePool, "", "platform: {kubevirt: {nodeSelector: {a: b}<|, compute: {cores: 2, memory: 8Gi}>}}", "update", ""},
		"default VM left":              {nodePool, "", "platform: {kubevirt: {nodeSelector: {a: b}<|, compute: {cores: 4, memory: 8Gi}>}}", "replace-machines", ""},
		"pool loses its size":          {nodePool, "", "clusterName: c<, replicas: 3|>", "update", "outage: a NodePool with neither"},
		"pool loses its autoscaler":    {nodePool, "", "clusterName: c<, autoScaling: {min: 1, max: 3}|>", "update", "outage: a NodePool with neither"},
		"pool with two sizes":          {nodePool, "", "replicas: 3<|, autoScaling: {min: 1, max: 3}>", "rejected", "remove one of them"},
		"pool resumed":                 {nodePool, "", "clusterName: c<, pausedUntil: 'true'|>", "update", "it is resumed"},
		"a pool's dated pause":         {nodePool, "", "clusterName: c, replicas: 2, pausedUntil: '2020-01-01T00:00:00Z', release: {image: <a|b>}", "replace-machines 2", "paused until 2020"},
		"pause with a date":            {hostedCluster, "", "pausedUntil: '2020-01-01T00:00:00Z', release: {image: <a|b>}", "restart", "paused until 2020"},
		"operator's image":             {hostedCluster, "<|hypershift.openshift.io/control-plane-operator-image: a>", "", "restart", "control plane operator"},
	})
}

func hosted(spec string) string { return object(hostedCluster, "c", "spec: {"+spec+"}") }

func hostedClusterCRD(schema string) string {
	return object("apiextensions.k8s.io/v1 CustomResourceDefinition", "hostedclusters.hypershift.openshift.io",
		"spec: {group: hypershift.openshift.io, names: {kind: HostedCluster, plural: hostedclusters}, scope: Namespaced, "+
			"versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, "+schema+"}}}]}")
}

func TestNodePoolsFollowTheirCluster(t *testing.T) {
	pool := func(name, spec string) string { return object(nodePool, name, "spec: {clusterName: c, "+spec+"}") }
	proxy := hosted("configuration: {proxy: {httpProxy: <a|b>}}")
	two, three := pool("p", "replicas: 2"), pool("q", "replicas: 3, management: {upgradeType: InPlace}")
	config := func(name, text string) string { return object("v1 ConfigMap", name, "data: {config: '"+text+"'}") }
	const kubelet = "{apiVersion: example.com/v1, kind: KubeletConfig, metadata: {name: k}}"
	checkScenes(t, withCounts, map[string]scene{
		"every pool":       {[]string{proxy, two, three}, "c replace-machines 5", "updates NodePool q in place"},
		"another's pool":   {[]string{proxy, two, object(nodePool, "r", "spec: {clusterName: d, replicas: 9}")}, "c replace-machines 2", "NodePool p"},
		"counted once":     {[]string{proxy, two, pool("q", "replicas: 3, release: {image: <a|b>}")}, "c replace-machines 2, q replace-machines 3", ""},
		"paused pool":      {[]string{proxy, pool("p", "replicas: 2, pausedUntil: 'true'")}, "c replace-machines 2", "once the pool is resumed"},
		"mirrors":          {[]string{hosted("imageContentSources: [{source: <a|b>}]"), two}, "c replace-machines 2", ""},
		"a refused edit":   {[]string{hosted("infraID: <a|b>, pullSecret: {name: <a|b>}"), two}, "c rejected", ""},
		"machine template": {[]string{hosted("platform: {openstack: {identityRef: {name: <a|b>}}}"), two, three}, "c replace-machines 2", ""},
		"new pull secret":  {[]string{hosted("pullSecret: {name: s}"), two, object("v1 Secret", "s", "stringData: {a: <a|b>}")}, "s update", "it does for a new name"},
		"new SSH key":      {[]string{hosted("sshKey: {name: s}"), two, object("v1 Secret", "s", "stringData: {id_rsa.pub: <a|b>}")}, "s replace-machines 2", ""},
		"config renamed":   {[]string{pool("p", "config: [{name: <a|b>}]"), config("a", kubelet), config("b", kubelet)}, "p update", ""},
		"config commented": {[]string{pool("p", "config: [{name: a}]"), config("a", "--- "+kubelet+"<| # why>")}, "a update", ""},
		"mirrors commented": {[]string{pool("p", "config: [{name: a}]"), config("a", "--- "+strings.Replace(kubelet, "KubeletConfig", "ImageDigestMirrorSet", 1)+"<| # why>")},
			"a replace-machines", ""},
		"made private":         {[]string{hosted("platform: {aws: {region: a<|, endpointAccess: Private>}}"), two, three}, "c replace-machines 5", "another address"},
		"private already":      {[]string{hosted("platform: {aws: {endpointAccess: <PublicAndPrivate|Private>}}"), two}, "c update", ""},
		"first API port":       {[]string{hosted("networking: {apiServer: {<|port: 443>}}"), two}, "c replace-machines 2", ""},
		"default API port":     {[]string{hosted("networking: {apiServer: {<|port: 6443>}}"), two}, "c update", ""},
		"PowerVS subnet":       {[]string{hosted("platform: {powervs: {subnet: {id: <a|b>}}}"), two, three}, "c replace-machines 2", ""},
		"the CRD is the judge": {[]string{hosted("infraID: <a|b>"), hostedClusterCRD("x-kubernetes-preserve-unknown-fields: true")}, "c update", ""},
	})
}

func TestAClusterThatItsCRDHoldsFixedIsNotToBeDeleted(t *testing.T) {
	text := hosted("infraID: <a|b>") + hostedClusterCRD("properties: {spec: {type: object, properties: "+
		"{infraID: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}}")
	changes := planOf(t, text).Changes
	require.Len(t, changes, 1)
	assert.Equal(t, []string{"its CustomResourceDefinition makes the field immutable; restore the value, " +
		"since if the object is deleted, the whole hosted cluster is destroyed"}, changes[0].Remarks())
}

func TestHyperShiftReleases(t *testing.T) {
	release := func(tag string) string { return "release: {image: 'example.com:5000/release:" + tag + "'}" }
	pool := func(tag string) string {
		return object(nodePool, "p", "spec: {clusterName: c, replicas: 2, "+release(tag)+"}")
	}
	unchecked := object(hostedCluster, "c, annotations: {hypershift.openshift.io/skip-release-image-validation: 'true'}", "spec: {}")
	upgrade, idle := release("<4.20.0|4.20.1>"), pool("4.20.0")
	const tls = ", configuration: {apiServer: {tlsSecurityProfile: {type: <Old|Modern>}}}"
	checkScenes(t, withCounts, map[string]scene{
		"earlier patch":            {[]string{pool("<4.20.3|4.20.1>-multi")}, "p replace-machines 2", ""},
		"earlier minor":            {[]string{pool("<4.20.0|4.19.9>-multi")}, "p update", "does not go back"},
		"earlier minor, unchecked": {[]string{unchecked, pool("<4.20.0|4.19.9>")}, "p replace-machines 2", ""},
		"next major":               {[]string{pool("<4.22.0|5.0.0>")}, "p replace-machines 2", ""},
		"ahead of its cluster":     {[]string{hosted(release("4.20.0")), pool("<4.20.0|4.21.0>")}, "p replace-machines 2", "upgrade the HostedCluster first"},
		"cluster goes back":        {[]string{hosted(release("<4.20.0|4.19.0>")), idle}, "c update", "restore the release"},
		"cluster goes on":          {[]string{hosted(upgrade), idle}, "c restart", ""},
		"behind a proxy":           {[]string{hosted(upgrade + ", configuration: {proxy: {httpsProxy: a}}"), idle}, "c replace-machines 2", "HTTPS proxy"},
		"proxy with exceptions":    {[]string{hosted(upgrade + ", configuration: {proxy: {httpsProxy: a, noProxy: b}}"), idle}, "c restart", "unless noProxy"},
		"private, behind a proxy":  {[]string{hosted(upgrade + ", platform: {aws: {endpointAccess: Private}}, configuration: {proxy: {httpsProxy: a}}"), idle}, "c restart", ""},
		"TLS profile":              {[]string{hosted(release("4.22.0") + tls), idle}, "c restart", "kube-apiserver"},
		"TLS profile for nodes":    {[]string{hosted(release("5.0.0") + tls), pool("5.0.0")}, "c replace-machines 2", "4.23"},
	})
}

func TestClusterAPIRules(t *testing.T) {
	kubeadm := func(config string) string { return "replicas: 3, kubeadmConfigSpec: {" + config + "}" }
	topology := func(spec string) string { return "topology: {classRef: {name: c}, " + spec + "}" }
	workers := func(spec string) string {
		return "workers: {machineDeployments: [{name: a, class: a, replicas: 5, " + spec + "}]}"
	}
	const talos = "controlplane.cluster.x-k8s.io/v1alpha3 TalosControlPlane"
	checkEdits(t, map[string]edit{
		"CoreDNS":              {controlPlane, "", kubeadm("clusterConfiguration: {dns: {imageTag: <v1.11.0|v1.12.0>}}"), "update", ""},
		"older CoreDNS":        {controlPlane, "", kubeadm("clusterConfiguration: {dns: {imageTag: <v1.12.0|v1.11.0>}}"), "rejected", "CoreDNS"},
		"default format":       {controlPlane, "", kubeadm("<|format: cloud-config>"), "update", ""},
		"another format":       {controlPlane, "", kubeadm("<|format: ignition>"), "replace-machines 3", ""},
		"discovery":            {controlPlane, "", kubeadm("joinConfiguration: {discovery: {timeout: <1m|2m>}}"), "update", ""},
		"first machine's":      {controlPlane, "", kubeadm("initConfiguration: {skipPhases: [<a|b>]}"), "update", "first machine"},
		"no taints":            {controlPlane, "", kubeadm("joinConfiguration: {nodeRegistration: {name: a<|, taints: []>}}"), "replace-machines 3", ""},
		"endpoint":             {controlPlane, "", kubeadm("clusterConfiguration: {controlPlaneEndpoint: <a|b>}"), "rejected", ""},
		"next minor":           {controlPlane, "", "version: <v1.33.9|v1.34.0>", "replace-machines", ""},
		"skipped minor":        {controlPlane, "", "version: <v1.33.9|v1.35.0>", "rejected", "one minor version at a time"},
		"version in variable":  {controlPlane, "", "version: <v1.33.9|'${v}'>", "replace-machines", ""},
		"even etcd":            {controlPlane, "", "replicas: <3|4>", "rejected", "odd number"},
		"even, external etcd":  {controlPlane, "", "replicas: <3|4>, kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {caFile: a}}}}", "update", ""},
		"version gains its v":  {controlPlane, "", "version: <1.33.0|v1.33.0>", "update", ""},
		"template's cluster":   {machineDeployment, "", "clusterName: a, template: {spec: {clusterName: <a|b>}}", "rejected", "must be the same"},
		"another cluster":      {machineDeployment, "", "clusterName: <a|b>", "rejected", "another cluster"},
		"v1beta2 rollout time": {machineDeployment, "", "<|rollout: {after: a}>", "replace-machines", ""},
		"downgrade":            {capiCluster, "", topology("version: <v1.33.0|v1.32.0>"), "rejected", "go down"},
		"unchecked downgrade":  {capiCluster, "unsafe.topology.cluster.x-k8s.io/disable-update-version-check: ''", topology("version: <v1.33.0|v1.32.0>"), "replace-machines", ""},
		"control plane's time": {capiCluster, "", topology("controlPlane: {replicas: 3<|, rollout: {after: a}>}, " + workers("")), "replace-machines 3", ""},
		"failure domain":       {capiCluster, "", topology(workers("failureDomain: <a|b>")), "replace-machines 5", ""},
		"deferred workers": {capiCluster, "", topology("version: <v1.33.0|v1.34.0>, controlPlane: {replicas: 3}, " +
			workers("metadata: {annotations: {"+controllers.DeferUpgrade+": ''}}")), "replace-machines 3", "deferred"},
		"workers removed":    {capiCluster, "", topology("workers: {machineDeployments: [{name: a}<, {name: b}|>]}"), "update", "drained and deleted"},
		"EKS upgrade":        {eksPlane, "", "version: <v1.33.0|v1.34.0>", "update", ""},
		"EKS downgrade":      {eksPlane, "", "version: <v1.34.0|v1.33.0>", "rejected", "cannot go back"},
		"AWS region":         {infrastructure + "AWSCluster", "", "region: <a|b>", "rejected", "webhook refuses"},
		"variable in a list": {infrastructure + "AWSManagedMachinePool", "", "subnetIDs: [a, <b|'${B}'>]", "update", "a variable hides"},
		"an item beside it":  {infrastructure + "AWSManagedMachinePool", "", "subnetIDs: [<a|c>, <b|'${B}'>]", "rejected", "webhook refuses"},
		"AKS pool's size":    {infrastructure + "AzureManagedMachinePool", "", "sku: <a|b>", "rejected", ""},
		"AKS zones' order":   {infrastructure + "AzureManagedMachinePool", "", "availabilityZones: [<a, b|b, a>]", "update", ""},
		"OpenStack bastion":  {infrastructure + "OpenStackCluster", "", "bastion: {enabled: <false|true>}", "update", ""},
		"OpenStack's MTU":    {infrastructure + "OpenStackCluster", "", "networkMTU: <1400|1500>", "rejected", ""},
		"another provider":   {talos, "", "replicas: 3, infrastructureTemplate: {name: a}, version: <v1|v2>", "replace-machines 3", ""},
		"its own config":     {talos, "", "controlPlaneConfig: {a: <a|b>}", "update", "not known"},
		"a hosted provider":  {"controlplane.cluster.x-k8s.io/v1alpha1 KamajiControlPlane", "", "version: <v1|v2>", "update", ""},
	})
}

func TestAnOpenStackClusterMayMoveToAnotherAPIVersion(t *testing.T) {
	const moved = "infrastructure.cluster.x-k8s.io/<v1beta1|v1beta2> OpenStackCluster"
	checkEdits(t, map[string]edit{"a field moves with it": {moved, "", "<networkMTU: 1400|managedNetwork: {mtu: 1400}>", "update", ""}})
}

func TestMachinesFollowTheirProvider(t *testing.T) {
	group := func(spec string) string { return object(infrastructure+"AWSMachinePool", "g", "spec: {"+spec+"}") }
	pool := object("cluster.x-k8s.io/v1beta2 MachinePool", "p",
		"spec: {replicas: 5, template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: g}}}}")
	const bigger, bootstrap = "awsLaunchTemplate: {instanceType: <a|b>}", "bootstrap.cluster.x-k8s.io/v1beta2"
	class := object("cluster.x-k8s.io/v1beta2 ClusterClass", "c", "spec: {workers: {machineDeployments: [{class: a, bootstrap: {templateRef: "+
		"{apiVersion: "+bootstrap+", kind: KubeadmConfigTemplate, name: t}}}]}, patches: [{name: p, definitions: [{selector: {kind: KubeadmConfigTemplate, "+
		"matchResources: {machineDeploymentClass: {names: ['*']}}}, jsonPatches: [{path: /spec/template/spec/files, valueFrom: {variable: files}}]}]}]}")
	cluster := func(variables string) string {
		return object(capiCluster, "edge", "spec: {topology: {classRef: {name: c}, variables: ["+variables+"], controlPlane: {replicas: 3}, "+
			"workers: {machineDeployments: [{name: a, class: a, replicas: 4}]}}}")
	}
	shrinking := func(classes string) string {
		return object("cluster.x-k8s.io/v1beta2 ClusterClass", "c", "spec: {workers: {machineDeployments: ["+classes+"]}}")
	}
	template := object(bootstrap+" KubeadmConfigTemplate", "t", "spec: {template: {spec: {verbosity: <1|2>}}}")
	checkScenes(t, withCounts, map[string]scene{
		"launch template":    {[]string{group(bigger), pool}, "g replace-machines 5", "MachinePool p"},
		"no refresh":         {[]string{group("refreshPreferences: {disable: true}, " + bigger), pool}, "g update", "refresh is disabled"},
		"size of the group":  {[]string{group("maxSize: <5|9>"), pool}, "g update", ""},
		"a class's template": {[]string{template, class, cluster("")}, "t replace-machines 4", "ClusterClass c"},
		"class in use":       {[]string{shrinking("<{class: a}, |>{class: b}"), cluster("")}, "c rejected", "while a Cluster uses it"},
		"its user is upgraded": {[]string{shrinking("<{class: a}, |>{class: b}"), strings.Replace(cluster(""), "variables:", "version: <v1.33.0|v1.34.0>, variables:", 1)},
			"c rejected, edge replace-machines 7", "while a Cluster uses it"},
		"class not in use": {[]string{shrinking("{class: a}<, {class: b}|>"), cluster("")}, "c update", ""},
		"a lone template":  {[]string{template}, "t update", "running machines stay"},
		"patched variable": {[]string{class, cluster("{name: files, value: <a|b>}")}, "edge replace-machines 4", ""},
		"another variable": {[]string{class, cluster("{name: region, value: <a|b>}")}, "edge update", "if its class patches"},
	})
}

func TestKubeVirtRules(t *testing.T) {
	vm := func(spec string) string { return "template: {spec: {" + spec + "}}" }
	checkEdits(t, map[string]edit{
		"more sockets":      {virtualMachine, "", vm("domain: {cpu: {sockets: <2|4>}}"), "update", "by live migration"},
		"fewer sockets":     {virtualMachine, "", vm("domain: {cpu: {sockets: <4|2>}}"), "update", "next boot"},
		"past the maximum":  {virtualMachine, "", vm("domain: {cpu: {maxSockets: 3, sockets: <2|4>}}"), "update", "next boot"},
		"sockets on ARM":    {virtualMachine, "", vm("architecture: arm64, domain: {cpu: {sockets: <2|4>}}"), "update", "next boot"},
		"more cores":        {virtualMachine, "", vm("domain: {cpu: {cores: <2|4>}}"), "update", "next boot"},
		"more memory":       {virtualMachine, "", vm("domain: {memory: {guest: <2Gi|4Gi>}}"), "update", "by live migration"},
		"node selector":     {virtualMachine, "", vm("nodeSelector: {a: <a|b>}"), "update", "no restart"},
		"hotplugged volume": {virtualMachine, "", vm("volumes: [{name: a}<|, {name: b, dataVolume: {name: b, hotpluggable: true}}>]"), "update", "hotpluggable"},
		"ordinary volume":   {virtualMachine, "", vm("volumes: [{name: a}<|, {name: b, dataVolume: {name: b}}>]"), "update", "next boot"},
		"migrated volume":   {virtualMachine, "", "updateVolumesStrategy: Migration, " + vm("volumes: [{name: a, dataVolume: {name: <a|b>}}]"), "update", "copies"},
		"new network":       {virtualMachine, "", vm("networks: [{name: a, pod: {}}<|, {name: b, multus: {networkName: b}}>]"), "update", "network with no restart"},
		"halted":            {virtualMachine, "", "runStrategy: <Always|Halted>", "update", "outage: KubeVirt shuts"},
		"an instance":       {"kubevirt.io/v1 VirtualMachineInstance", "", "hostname: <a|b>", "rejected", "through a VirtualMachine"},
		"pool's selector":   {vmPool, "", "selector: {matchLabels: {a: <a|b>}}", "rejected", "new name"},
		"pool's disks":      {vmPool, "", poolDisks("{spec: {size: <1|2>}}"), "replace-machines", "set updateStrategy to opportunistic"},
		"pool shrinks":      {vmPool, "", "replicas: <3|2>, " + poolDisks("{metadata: {name: a}}"), "update", "data loss"},
	})
}

func TestOperatorRules(t *testing.T) {
	const newJobs = "jobTargetRef: {" + newPods + "}"
	checkEdits(t, map[string]edit{
		"retention":            {prometheus, "", "replicas: 2, shards: 3, version: v3.5.0, retention: <1d|7d>", "restart 6", ""},
		"reloaded retention":   {prometheus, "", "version: v3.11.0, retention: <1d|7d>", "update", ""},
		"reloaded config":      {prometheus, "", "scrapeInterval: <30s|1m>, externalLabels: {a: <a|b>}", "update", ""},
		"sidecar":              {prometheus, "", "thanos: {image: <a|b>}", "restart", ""},
		"default log level":    {prometheus, "", "<|logLevel: info>", "update", ""},
		"paused operator":      {prometheus, "", "paused: true, image: <a|b>", "update", "it is paused"},
		"claim template":       {prometheus, "", "replicas: 2, storage: {volumeClaimTemplate: {spec: {storageClassName: <a|b>}}}", "restart 2", "outage: the operator deletes"},
		"fewer shards":         {prometheus, "", "shards: <3|2>", "update", "deletes the last shards"},
		"more Prometheuses":    {prometheus, "", "replicas: <2|3>", "update", ""},
		"more Alertmanagers":   {alertmanager, "", "replicas: <2|3>", "restart 3", ""},
		"start delay":          {alertmanager, "", "version: v0.30.0, minReadySeconds: <1|2>", "restart", ""},
		"ScaledJob's pods":     {scaledJob, "", newJobs, "restart", "outage: KEDA deletes its running Jobs"},
		"ScaledJob's limit":    {scaledJob, "", "maxReplicaCount: <1|2>", "restart", "gradual"},
		"deprecated strategy":  {scaledJob, "", "rolloutStrategy: default, rollout: {strategy: gradual}, " + newJobs, "restart", "set rolloutStrategy to"},
		"chunk encoding":       {prometheus, "", "<|tsdb: {chunkEncoding: {floats: Xor2}}>", "restart", ""},
		"late samples":         {prometheus, "", "<|tsdb: {outOfOrderTimeWindow: 1h}>", "update", ""},
		"late, with Thanos":    {prometheus, "", "thanos: {objectStorageConfigFile: a}<|, tsdb: {outOfOrderTimeWindow: 1h}>", "restart", ""},
		"gradual ScaledJob":    {scaledJob, "", "rollout: {strategy: gradual}, " + newJobs, "update", "running Jobs stay"},
		"crossed bounds":       {scaledObject, "", "minReplicaCount: <2|6>, maxReplicaCount: 5", "rejected", "no higher than"},
		"idle at zero":         {scaledObject, "", "idleReplicaCount: 0, minReplicaCount: <2|1>", "update", ""},
		"paused at a count":    {scaledObject, "<|autoscaling.keda.sh/paused-replicas: '0'>", "", "update", "holds it there"},
		"named revision":       {knativeService, "", "template: {metadata: {name: a}, spec: {hostname: <a|b>}}", "rejected", "named revision"},
		"newly named revision": {knativeService, "", "template: {metadata: {name: <a|b>}, spec: {hostname: <a|b>}}", "restart", ""},
		"Rollout's selector":   {argoRollout, "", newSelector, "rejected", "new name"},
		"restart time":         {argoRollout, "", "replicas: 3, <|restartAt: a>", "restart 3", "restartAt"},
		"restart time removed": {argoRollout, "", "replicas: 3, <restartAt: a|>", "update", ""},
	})
}

// Each case names a note that would be untrue of its edit, and checks that the plan does not give it.
func TestWhatAnEditIsNotToldOf(t *testing.T) {
	const unknown = "not known"
	for name, e := range map[string]edit{
		"a live update's boot":     {typeName: virtualMachine, spec: "template: {spec: {domain: {cpu: {sockets: <2|4>}}}}", note: "next boot"},
		"live beside a restart":    {typeName: virtualMachine, spec: "template: {spec: {domain: {cpu: {sockets: <2|4>, cores: <1|2>}}}}", note: "live migration"},
		"Jobs that are deleted":    {typeName: scaledJob, spec: "jobTargetRef: {" + newPods + "}", note: "stay as they are"},
		"a paused ScaledJob":       {typeName: scaledJob, annotations: "autoscaling.keda.sh/paused: 'true'", spec: "maxReplicaCount: <1|2>", note: "outage"},
		"disks that are kept":      {typeName: vmPool, spec: "replicas: <3|2>, scaleInStrategy: {proactive: {statePreservation: Offline}}, " + poolDisks("{}"), note: "data loss"},
		"a pool that autoscales":   {typeName: nodePool, spec: "<replicas: 3|autoScaling: {min: 1, max: 3}>", note: "outage"},
		"a built-in kind":          {typeName: deployment, spec: "minReadySeconds: <1|2>", note: unknown},
		"a route":                  {typeName: "gateway.networking.k8s.io/v1 HTTPRoute", spec: "rules: [{name: <a|b>}]", note: unknown},
		"an unknown kind's labels": {typeName: "example.com/v1 Widget", annotations: "a: <a|b>", note: unknown},
	} {
		t.Run(name, func(t *testing.T) {
			changes := planOf(t, e.text()).Changes
			require.Len(t, changes, 1)
			assert.NotContains(t, strings.Join(changes[0].Remarks(), "\n"), e.note)
		})
	}
}

func TestAnUnknownControllerIsOwnedUpTo(t *testing.T) {
	checkEdits(t, map[string]edit{
		"a stranger's kind":        {"example.com/v1 Widget", "", "size: <1|2>, colour: <a|b>", "update", controllers.UnknownEffects},
		"among kinds that we know": {"argoproj.io/v1beta1 ArgoCD", "", "version: <a|b>", "update", controllers.UnknownEffects},
	})
}

func TestAFieldThatAnOperatorsRowLacksIsUnknown(t *testing.T) {
	const (
		postgres  = "postgresql.cnpg.io/v1 Cluster"
		parameter = "postgresql: {parameters: {shared_buffers: <1GB|2GB>}}"
	)
	for name, c := range map[string]struct {
		typeName, spec string
		isUnknown      bool
	}{
		"a parameter":               {postgres, parameter, true},
		"beside a count":            {postgres, "instances: <2|3>, " + parameter, true},
		"a broker's config":         {"kafka.strimzi.io/v1 Kafka", "kafka: {config: {a: <1|2>}}", true},
		"a count":                   {postgres, "instances: <2|3>", false},
		"a group's count":           {"ray.io/v1 RayCluster", "workerGroupSpecs: [{replicas: <2|3>}]", false},
		"labels for the pods":       {postgres, "inheritedMetadata: {labels: {a: <a|b>}}", false},
		"the pods restart anyway":   {postgres, "imageName: <a|b>, " + parameter, false},
		"an operator with rules":    {prometheus, "scrapeInterval: <30s|1m>", false},
		"pods made from a template": {cloneSet, "minReadySeconds: <1|2>", false},
	} {
		p := planOf(t, annotated(c.typeName, "a", "", c.spec))
		require.Len(t, p.Changes, 1, name)
		assert.Equal(t, c.isUnknown, len(p.Unknown) == 1, name)
		assert.Equal(t, c.isUnknown, strings.Contains(remarksOf(p), controllers.UnknownFieldEffects), name)
	}
}

func TestOnlyAnUnknownControllerMakesAnEditUnknown(t *testing.T) {
	for text, want := range map[string]int{
		object("example.com/v1 Widget", "a", "spec: {size: <1|2>}"):                1,
		object("example.com/v1 Widget", "a", "size: <1|2>"):                        1,
		object("example.com/v1 Widget", "a", "status: {size: <1|2>}"):              0,
		object("example.com/v1 Widget", "a, labels: {a: <a|b>}", "spec: {}"):       0,
		object(infrastructure+"LabMachineTemplate", "a", "spec: {"+newPods+"}"):    1,
		object(infrastructure+"Metal3MachineTemplate", "a", "spec: {"+newPods+"}"): 0,
		object(nodePool, "a", "spec: {nodeLabels: {a: <a|b>}}"):                    0,
	} {
		assert.Len(t, planOf(t, text).Unknown, want, text)
	}
}

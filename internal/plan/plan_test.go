package plan_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/plan"
)

// edit is one object in flow style, in which <before|after> marks what differs.
type edit struct {
	typeName, annotations, spec string
	// want is the effect and any count of pods or machines, such as "restart 3". It is "" for no change.
	// note is text that a note must contain.
	want, note string
}

const (
	deployment        = "apps/v1 Deployment"
	statefulSet       = "apps/v1 StatefulSet"
	cloneSet          = "apps.kruise.io/v1alpha1 CloneSet"
	job               = "batch/v1 Job"
	service           = "v1 Service"
	claim             = "v1 PersistentVolumeClaim"
	machineDeployment = "cluster.x-k8s.io/v1beta1 MachineDeployment"
	controlPlane      = "controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane"
	vmPool            = "pool.kubevirt.io/v1beta1 VirtualMachinePool"
	nodePool          = "hypershift.openshift.io/v1beta1 NodePool"

	newPods        = "template: {spec: {hostname: <a|b>}}"
	newSelector    = "selector: {matchLabels: {app: <a|b>}}, template: {metadata: {labels: {app: <a|b>}}}"
	argo           = "argocd.argoproj.io/sync-options: "
	infrastructure = "infrastructure.cluster.x-k8s.io/v1beta2 "
	awsBalancer    = "service.beta.kubernetes.io/aws-load-balancer-"
)

// The immutable fields of built-in kinds are tested in e2e/plan, against a real API server.
var edits = map[string]edit{
	"pods with a count":       {deployment, "", "replicas: 3, " + newPods, "restart 3", ""},
	"pods with no count":      {deployment, "", newPods, "restart", ""},
	"paused":                  {deployment, "", "paused: true, " + newPods, "update", "it is paused"},
	"resumed":                 {deployment, "", "paused: <true|false>, template: {}", "update", "it is resumed"},
	"Recreate":                {deployment, "", "strategy: {type: Recreate}, " + newPods, "restart", "all its pods stop"},
	"to Recreate":             {deployment, "", "strategy: {<|type: Recreate>}", "update", "server-side apply"},
	"OnDelete":                {statefulSet, "", "updateStrategy: {type: OnDelete}, " + newPods, "update", "OnDelete"},
	"partition":               {statefulSet, "", "replicas: 5, updateStrategy: {rollingUpdate: {partition: 3}}, " + newPods, "restart 2", "partition"},
	"partition lowered":       {statefulSet, "", "updateStrategy: {rollingUpdate: {partition: <3|1>}}, template: {}", "update", "from ordinal 1 up restart"},
	"partition removed":       {statefulSet, "", "<updateStrategy: {rollingUpdate: {partition: 3}}, |>template: {}", "update", "from ordinal 0 up restart"},
	"OnDelete ended":          {statefulSet, "", "updateStrategy: {type: <OnDelete|RollingUpdate>}, template: {}", "update", "no longer OnDelete"},
	"equal amount respelled":  {statefulSet, "", "template: {spec: {resources: {limits: {memory: <1Ki|1024>}}}}", "restart", "amounts are equal"},
	"groups of pods":          {"leaderworkerset.x-k8s.io/v1 LeaderWorkerSet", "", "replicas: 2, leaderWorkerTemplate: {size: 3, workerTemplate: {spec: {hostname: <a|b>}}}", "restart 6", ""},
	"an operator's own count": {"postgresql.cnpg.io/v1 Cluster", "", "instances: 3, imageName: <a|b>", "restart 3", ""},
	"CloneSet's partition":    {cloneSet, "", "replicas: 5, updateStrategy: {partition: 3}, " + newPods, "restart 2", "partition"},
	"CloneSet paused":         {cloneSet, "", "updateStrategy: {paused: true}, " + newPods, "update", "is paused"},
	"labels in place":         {cloneSet, "", "updateStrategy: {type: InPlaceIfPossible}, template: {metadata: {labels: {a: <b|c>}}}", "update", "in place"},
	"RayCluster":              {"ray.io/v1 RayCluster", "", "headGroupSpec: {" + newPods + "}", "update", "not Recreate"},
	"suspended JobSet":        {"jobset.x-k8s.io/v1alpha2 JobSet", "", "suspend: true, replicatedJobs: [{template: {spec: {template: {spec: {nodeSelector: {a: <b|c>}}}}}}]", "update", "suspended"},
	"cancelled TaskRun":       {"tekton.dev/v1 TaskRun", "", "taskRef: {name: a}<|, status: TaskRunCancelled>", "update", ""},
	"CronJob":                 {"batch/v1 CronJob", "", "jobTemplate: {spec: {" + newPods + "}}", "update", "the next one"},
	"ReplicaSet":              {"apps/v1 ReplicaSet", "", newPods, "update", "only new ones"},
	"VirtualMachine":          {"kubevirt.io/v1 VirtualMachine", "", newPods, "update", "next boot"},
	"Rollout":                 {"argoproj.io/v1alpha1 Rollout", "", "replicas: 2, " + newPods, "restart 2", ""},
	"Rollout's reference":     {"argoproj.io/v1alpha1 Rollout", "", "workloadRef: {name: <a|b>}", "update", "restart if the template"},
	"Prometheus":              {"monitoring.coreos.com/v1 Prometheus", "", "podMetadata: {labels: {a: <a|b>}}", "restart", ""},
	"another group's kind":    {"example.com/v1 Deployment", "", newSelector, "update", ""},
	"new API version":         {"example.com/<v1|v2> Widget", "", "", "update", ""},

	"selector":                    {deployment, "", newSelector, "rejected", "give the workload a new name"},
	"a Job's empty metadata":      {job, "", "template: {<metadata: {}, |>spec: {}}", "rejected", "write it as an empty map"},
	"a Job's null labels":         {job, "", "template: {metadata: {<|labels: null>}}", "rejected", "write it as an empty map"},
	"a Job gains metadata":        {job, "", "template: {<|metadata: {}, >spec: {}}", "", ""},
	"Argo CD forces":              {deployment, argo + "'Force=true,Replace=true'", "replicas: 2, " + newSelector, "restart 2", "Argo CD deletes it"},
	"Argo CD forces an apply":     {job, argo + "Force=true", newPods, "update", "Argo CD deletes it"},
	"Argo CD applies on a server": {job, argo + "'Force=true,ServerSideApply=true'", "parallelism: <1|2>", "rejected", "cannot force"},
	"Argo CD only replaces":       {job, argo + "Replace=true", newPods, "rejected", ""},
	"Argo CD hook":                {job, "argocd.argoproj.io/hook: PreSync", newPods, "update", "the Job runs again"},
	"Helm hook":                   {job, "helm.sh/hook: pre-upgrade", newPods, "update", "Helm deletes it"},
	"a hook that stays":           {job, "helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-failed", newPods, "rejected", "add before-hook-creation"},
	"Flux forces":                 {job, "kustomize.toolkit.fluxcd.io/force: Enabled", newPods, "update", "Flux deletes it"},
	"Flux does not force":         {job, "kustomize.toolkit.fluxcd.io/force: disabled", newPods, "rejected", ""},
	"a forced claim":              {claim, "kustomize.toolkit.fluxcd.io/force: enabled", "storageClassName: <a|b>", "delete", "data loss"},
	"a forced set with its claims": {statefulSet, argo + "Force=true",
		"serviceName: <a|b>, volumeClaimTemplates: [{}], persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}", "delete", "data loss"},
	"a forced set that keeps them": {statefulSet, argo + "Force=true", "serviceName: <a|b>, volumeClaimTemplates: [{}]", "restart", ""},
	"force is no help if invalid":  {deployment, argo + "Force=true", "selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: <a|b>}}}", "rejected", "must match"},
	"machine template":             {"infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate", "", newPods, "rejected", "machine-template-hasher"},
	"machine template's labels":    {infrastructure + "AWSMachineTemplate", "", "template: {metadata: {labels: {a: <a|b>}}}", "update", "running machines stay"},
	"unknown provider's template":  {infrastructure + "LabMachineTemplate", "", newPods, "update", "most refuse any edit"},
	"supervisor's template":        {"vmware." + infrastructure + "VSphereMachineTemplate", "", newPods, "rejected", "machine-template-hasher"},
	"Metal3's template":            {infrastructure + "Metal3MachineTemplate", "", newPods, "update", "running machines stay"},
	"OpenStack's address pairs":    {infrastructure + "OpenStackMachineTemplate", "", "template: {spec: {ports: [{allowedAddressPairs: [{ipAddress: <a|b>}]}]}}", "update", ""},
	"OpenStack's ports":            {infrastructure + "OpenStackMachineTemplate", "", "template: {spec: {ports: [{vnicType: <a|b>}]}}", "rejected", ""},
	"cluster template":             {infrastructure + "AWSClusterTemplate", "", newPods, "rejected", "update the references"},
	"kubeadm's class template":     {controlPlane + "Template", "", newPods, "rejected", "machine-template-hasher"},
	"Talos bootstrap template":     {"bootstrap.cluster.x-k8s.io/v1alpha3 TalosConfigTemplate", "", newPods, "rejected", ""},
	"EKS bootstrap template":       {"bootstrap.cluster.x-k8s.io/v1beta2 NodeadmConfigTemplate", "", newPods, "update", "running machines stay"},
	"machine template's own notes": {"infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate", "a: <a|b>", "", "update", ""},

	"VM pool's template":     {vmPool, "", "replicas: 3, virtualMachineTemplate: {spec: {" + newPods + "}}", "restart 3", ""},
	"VM pool's VM labels":    {vmPool, "", "virtualMachineTemplate: {metadata: {labels: {a: <a|b>}}, spec: {template: {}}}", "update", ""},
	"VM pool's disk label":   {vmPool, "", "replicas: 3, " + poolDisks("{metadata: {labels: {a: <a|b>}}}"), "replace-machines 3", "deletes every VM of the pool, with its disks"},
	"VM pool's first disk":   {vmPool, "", poolDisks("<|{metadata: {name: a}}>"), "replace-machines", "data loss"},
	"VM pool's disks swap":   {vmPool, "", poolDisks("{metadata: {name: <a|b>}}, {metadata: {name: <b|a>}}"), "replace-machines", "data loss"},
	"opportunistic VM pool":  {vmPool, "", "updateStrategy: {opportunistic: {}}, " + poolDisks("{spec: {size: <1|2>}}"), "update", ""},
	"unmanaged VM pool":      {vmPool, "", "updateStrategy: {unmanaged: {}}, virtualMachineTemplate: {spec: {" + newPods + "}}", "update", "leaves running VMs"},
	"worker version":         {machineDeployment, "", "replicas: 6, template: {spec: {version: <v1|v2>}}", "replace-machines 6", ""},
	"worker template":        {machineDeployment, "", "template: {spec: {infrastructureRef: {name: <a|b>}}}", "replace-machines", ""},
	"worker bootstrap":       {machineDeployment, "", "template: {spec: {bootstrap: {configRef: {name: <a|b>}}}}", "replace-machines", ""},
	"reference's version":    {machineDeployment, "", "template: {spec: {infrastructureRef: {name: a, apiVersion: <x/v1|x/v2>}}}", "update", ""},
	"worker labels":          {machineDeployment, "", "template: {metadata: {labels: {a: <a|b>}}}", "update", ""},
	"control plane version":  {controlPlane, "", "replicas: 3, version: <v1|v2>", "replace-machines 3", ""},
	"control plane template": {controlPlane, "", "machineTemplate: {infrastructureRef: {name: <a|b>}}", "replace-machines", ""},
	"reference moved down":   {controlPlane, "", "machineTemplate: <{infrastructureRef: {name: a}}|{spec: {infrastructureRef: {name: a}}}>", "update", ""},
	"reference moved up":     {controlPlane, "", "machineTemplate: <{spec: {infrastructureRef: {name: a}}}|{infrastructureRef: {name: a}}>", "update", ""},
	"moved to another kind":  {controlPlane, "", "machineTemplate: <{infrastructureRef: {kind: A}}|{spec: {infrastructureRef: {kind: B}}}>", "replace-machines", ""},
	"rollout time set":       {machineDeployment, "", "<|rolloutAfter: a>", "replace-machines", ""},
	"rollout time moved":     {machineDeployment, "", "<rolloutAfter: a|rollout: {after: a}>", "update", ""},
	"rollout time removed":   {machineDeployment, "", "<rolloutAfter: a|>", "update", ""},
	"arguments as a list":    {controlPlane, "", "kubeadmConfigSpec: {extraArgs: <{a: b, c: d}|[{name: c, value: d}, {name: a, value: b}]>}", "update", ""},
	"other arguments":        {controlPlane, "", "kubeadmConfigSpec: {extraArgs: <{a: b}|[{name: a, value: c}]>}", "replace-machines", ""},
	"empty kubeadm values":   {controlPlane, "", "kubeadmConfigSpec: {<|files: [], ntp: {}>}", "update", ""},
	"machines on delete":     {machineDeployment, "", "rollout: {strategy: {type: OnDelete}}, template: {spec: {version: <v1|v2>}}", "replace-machines", "OnDelete"},
	"paused by annotation":   {controlPlane, "cluster.x-k8s.io/paused: ''", "version: <v1|v2>", "replace-machines", "it is paused"},
	"empty pool config":      {nodePool, "", "<|config: []>", "update", ""},
	"pool config":            {nodePool, "", "replicas: 2, config: [{name: <a|b>}]", "replace-machines 2", ""},
	"pool platform":          {nodePool, "", "platform: {aws: {instanceType: <a|b>}}", "replace-machines", ""},
	"pool in place":          {nodePool, "", "management: {upgradeType: InPlace}, release: {image: <a|b>}", "replace-machines", "InPlace"},
	"pool scaled":            {nodePool, "", "replicas: <2|3>", "update", ""},

	"type":                  {service, "", "type: <LoadBalancer|ClusterIP>", "exposure", "becomes reachable only inside"},
	"source ranges":         {service, "", "type: LoadBalancer, loadBalancerSourceRanges: [<192.0.2.0/24|>]", "exposure", "open to any address"},
	"source ranges' order":  {service, "", "type: LoadBalancer, loadBalancerSourceRanges: [<a, b|b, a>]", "update", ""},
	"source annotation":     {service, "service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/<24|25>", "type: LoadBalancer", "exposure", ""},
	"internal annotation":   {service, "<networking.gke.io/load-balancer-type: Internal|>", "type: LoadBalancer", "exposure", "becomes a public"},
	"scheme overrules":      {service, awsBalancer + "internal: 'true', <|" + awsBalancer + "scheme: internet-facing>", "type: LoadBalancer", "exposure", "becomes a public"},
	"another annotation":    {service, "a: <a|b>", "type: LoadBalancer", "update", ""},
	"headless stays so":     {service, "", "<clusterIP: None|>", "update", "stays headless"},
	"a function's record":   {service, `kascade.dev/owner-linker: '{"v":<1|2>}'`, "", "", ""},
	"a spec of wrong shape": {deployment, "", "template: <[a]|{spec: {containers: 7}}>", "rejected", "a list is needed"},
}

func poolDisks(items string) string {
	return "virtualMachineTemplate: {spec: {dataVolumeTemplates: [" + items + "]}}"
}

func TestEffects(t *testing.T) { checkEdits(t, edits) }

func checkEdits(t *testing.T, cases map[string]edit) {
	t.Helper()
	scenes := map[string]scene{}
	for name, e := range cases {
		scenes[name] = scene{[]string{e.text()}, e.want, e.note}
	}
	checkScenes(t, effectOf, scenes)
}

// effectOf returns a change's effect and any count of pods or machines, such as "restart 3".
func effectOf(c *plan.Change) string {
	if count := cmp.Or(c.Pods, c.Machines); count != nil {
		return fmt.Sprint(c.Effect, " ", *count)
	}
	return string(c.Effect)
}

func TestARaisedPartitionRestartsNothing(t *testing.T) {
	set := edit{typeName: statefulSet, spec: "updateStrategy: {rollingUpdate: {partition: <1|3>}}, template: {}"}
	c := planOf(t, set.text()).Changes[0]
	assert.Equal(t, "update", effectOf(c))
	assert.Empty(t, c.Remarks())
}

func TestAVMTakesItsDisksWithIt(t *testing.T) {
	vm := edit{typeName: "kubevirt.io/v1 VirtualMachine", spec: "dataVolumeTemplates: [{}]"}
	assert.Contains(t, plan.Compare(sideOf(t, vm.text(), shorthand.Before), plan.Side{}, "").Changes[0].Remarks()[0], "data loss")
}

func TestTheSameEditIsToldOnce(t *testing.T) {
	groups := planOf(t, annotated(deployment, "a", "", newPods)+annotated(statefulSet, "a", "", newPods)).Groups
	require.Len(t, groups, 1)
	assert.Equal(t, "The same edit: spec.template.spec.hostname changed", groups[0].Cause.String())
	assert.Len(t, groups[0].Changes(), 2)
}

func nestedSecret(password string) string {
	return "{kind: Secret, metadata: {name: login}, stringData: {password: " + password + "}}"
}

func TestEditsWithHiddenValuesAreNotCalledTheSame(t *testing.T) {
	for name, spec := range map[string]func(password string) string{
		"after a visible field": func(password string) string {
			return "chart: <v1|v2>, extra: [" + nestedSecret("<old|"+password+">") + "]"
		},
		"within a new item": func(password string) string { return "extra: [<|" + nestedSecret(password) + ">]" },
	} {
		p := planOf(t, annotated("example.com/v1 Widget", "a", "", spec("one"))+annotated("example.com/v1 Widget", "b", "", spec("two")))
		require.Len(t, p.Changes, 2, name)
		assert.Nil(t, p.Changes[0].Cause, name)
	}
}

func (e edit) text() string { return annotated(e.typeName, "a", e.annotations, e.spec) }

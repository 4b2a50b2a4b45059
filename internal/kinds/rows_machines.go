package kinds

import "github.com/kascade/kascade/internal/manifest"

var instanceLabelKeys = []string{"kubevirt.io", "kubevirt.io/", "vm.kubevirt.io/", "vmi.kubevirt.io/"}

// virtualMachine returns the templates inside a VirtualMachine that stands at a path.
func virtualMachine(path string) (instance, disks TemplatePlace) {
	return TemplateAt(Pods, path+".spec.template"), TemplateAt(Disks, path+".spec.dataVolumeTemplates[]")
}

func virtualMachineTemplates() []TemplatePlace {
	instance, disks := virtualMachine("")
	return []TemplatePlace{instance, disks}
}

// nestedVirtualMachine returns the templates of a kind that makes VirtualMachines.
func nestedVirtualMachine(path string, diskEditDestroys func(*manifest.Node) string) []TemplatePlace {
	instance, disks := virtualMachine(path)
	disks.Destroys = diskEditDestroys
	return []TemplatePlace{TemplateAt(VirtualMachines, path), instance, disks}
}

// poolLeavesVMs reports whether a VirtualMachinePool's update strategy lets its VMs run on as they are.
func poolLeavesVMs(pool *manifest.Node) bool {
	strategy := pool.Get("spec", "updateStrategy")
	return strategy.Get("unmanaged").Kind() == manifest.Map || strategy.Get("opportunistic").Kind() == manifest.Map
}

// poolDiskEditDestroys says what an edit to a VirtualMachinePool's disk templates deletes, or returns "". It follows
// pkg/virt-controller/watch/pool/pool.go in KubeVirt 1.6 and later.
func poolDiskEditDestroys(pool *manifest.Node) string {
	if poolLeavesVMs(pool) {
		return ""
	}
	return "every VM of the pool, with its disks"
}

var kubevirtRows = []Row{
	{Kind: DataVolume, Workload: true},
	{Kind: VirtualMachineInstance, Workload: true, Templates: itself, PodLabelKeys: instanceLabelKeys},
	{Kind: VirtualMachine, Workload: true, Templates: virtualMachineTemplates(), OnEdit: NextBoot, PodLabelKeys: instanceLabelKeys},
	{
		Kind: VirtualMachineInstanceReplicaSet, Workload: true, Templates: podsAt("spec.template"), Selectors: ownSelector,
		OnEdit: NextBoot, PodLabelKeys: instanceLabelKeys,
	},
	{
		Kind: VirtualMachinePool, Workload: true, Templates: nestedVirtualMachine("spec.virtualMachineTemplate", poolDiskEditDestroys),
		Selectors: ownSelector, OnEdit: RestartsPods, PodLabelKeys: instanceLabelKeys,
		Holds: []Hold{{When: poolLeavesVMs, Reason: "its update strategy leaves running VMs as they are"}},
	},
}

func machinesAt(path string) []TemplatePlace {
	return []TemplatePlace{TemplateAt(Machines, path).with(ReadOnly)}
}

var clusterAPIRows = []Row{
	{Kind: MachineDeployment, Templates: machinesAt("spec.template"), Selectors: ownSelector},
	{Kind: MachineSet, Templates: machinesAt("spec.template"), Selectors: ownSelector},
	{Kind: MachinePool, Templates: machinesAt("spec.template")},
	{Kind: kubeadmControlPlane, Templates: machinesAt("spec.machineTemplate")},
	{Kind: kind(clusterAPIGroup, "MachineHealthCheck"), Selectors: []SelectorPlace{{Path: "spec.selector", Role: Other}}},
	{
		Kind: KubevirtMachineTemplate, Workload: true, Templates: nestedVirtualMachine("spec.template.spec.virtualMachineTemplate", nil),
		PodLabelKeys: append([]string{"name", "cluster.x-k8s.io/", "capk.cluster.x-k8s.io/"}, instanceLabelKeys...),
	},
}

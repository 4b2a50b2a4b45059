package controllers

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

const (
	instance = "spec.template.spec"
	// hotplugRatio is KubeVirt's default limit on hotplug: a running VM may grow to four times its sockets or memory. The VM
	// or the cluster can set another limit.
	hotplugRatio = 4
	poolVM       = "spec.virtualMachineTemplate.spec"
)

var (
	kubeVirt       = kinds.Project("kubevirt/kubevirt", "v1.9.0", "%s")
	vmController   = kubeVirt("pkg/virt-controller/watch/vm/vm.go")
	vmNetworks     = kubeVirt("pkg/network/vmliveupdate/restart.go")
	poolController = kubeVirt("pkg/virt-controller/watch/pool/pool.go")
)

func admitter(name string) kinds.Source {
	return kubeVirt("pkg/virt-api/webhooks/validating-webhook/admitters/" + name + "-admitter.go")
}

// growsFrom returns the condition under which KubeVirt can hotplug more sockets or memory. The old amount must be no less
// than the argument least, and the new amount must be larger. maximum names the VM's field that limits the new amount,
// such as cpu.maxSockets.
func growsFrom(least, maximum string) Condition {
	return Condition{"it grows from at least " + least + ", to no more than `" + maximum + "` or else four times as much", func(s setting) bool {
		was, wasAmount := apiserver.Quantity(s.was)
		is, isAmount := apiserver.Quantity(s.is)
		limit, isLimited := apiserver.Quantity(at(s.Before, instance+".domain."+maximum))
		if !isLimited {
			limit = was.DeepCopy()
			limit.Mul(hotplugRatio)
		}
		return wasAmount && isAmount && was.Cmp(resource.MustParse(least)) >= 0 && is.Cmp(was) > 0 && is.Cmp(limit) <= 0
	}}
}

var hotplugs = Condition{"a hotpluggable volume or its disk is added or removed", func(s setting) bool {
	vm, item := s.After, s.is
	if item == nil {
		vm, item = s.Before, s.was
	}
	for _, volume := range at(vm, instance+".volumes").Items() {
		if manifest.Equal(volume.Get("name"), item.Get("name")) {
			return at(volume, "dataVolume.hotpluggable").IsTrue() || at(volume, "persistentVolumeClaim.hotpluggable").IsTrue()
		}
	}
	return false
}}

func isHalted(vm *manifest.Node) bool {
	return at(vm, "spec.runStrategy").Text() == "Halted" || at(vm, "spec.running").Text() == "false"
}

var (
	halts = Condition{"the edit halts the VM", func(s setting) bool { return !isHalted(s.Before) && isHalted(s.After) }}
	runs  = Condition{"the VM is not halted", func(s setting) bool { return !isHalted(s.After) }}

	notOnARM = unless(instance+".architecture", "arm64")

	addsNetwork = Condition{"a secondary network or its interface is added", func(s setting) bool {
		return s.was == nil && s.is.Get("name") != nil && s.is.Get("pod") == nil && !s.field.Under(kinds.Under(instance, "networks.*.*", "domain.devices.interfaces.*.*")...)
	}}

	deletesDisks = Condition{"the VMs have `dataVolumeTemplates` that the scale-in strategy does not keep", func(s setting) bool {
		strategy := at(s.After, "spec.scaleInStrategy")
		preservation := at(strategy, "proactive.statePreservation").Text()
		return at(s.Before, poolVM+".dataVolumeTemplates").Len() > 0 && at(strategy, "unmanaged") == nil && at(strategy, "opportunistic") == nil &&
			(preservation == "" || preservation == "Disabled")
	}}
)

const (
	migratesLive = "KubeVirt gives this to the running VM by live migration, unless the VM cannot migrate or the cluster's vmRolloutStrategy is Stage"
	plugsNetwork = "KubeVirt changes the running VM's network with no restart, which may take a live migration"
)

var kubevirtControllers = []Controller{
	{Kinds: list(kinds.VirtualMachine), Rules: []Rule{
		{Does: UpdatesLive, Fields: list(instance + ".domain.cpu.sockets"), If: list(growsFrom("1", "cpu.maxSockets"), notOnARM, runs), Note: migratesLive, Source: vmController},
		{Does: UpdatesLive, Fields: list(instance + ".domain.memory.guest"), If: list(growsFrom("1Gi", "memory.maxGuest"), runs), Note: migratesLive, Source: vmController},
		{
			Does: UpdatesLive, Fields: kinds.Under(instance, "nodeSelector", "affinity", "tolerations"), If: list(runs), Source: vmController,
			Note: "KubeVirt gives this to the running VM with no restart, unless the cluster's vmRolloutStrategy is Stage",
		},
		{
			Does: UpdatesLive, Fields: kinds.Under(instance, "volumes.*", "domain.devices.disks.*"), If: list(hotplugs, runs), Source: vmController,
			Note: "the volume is hotpluggable, so the running VM needs no restart for it",
		},
		{
			Does: UpdatesLive, Fields: kinds.Under(instance, "volumes.*.dataVolume.name", "volumes.*.persistentVolumeClaim.claimName"),
			If: list(bothSet, where("spec.updateVolumesStrategy", "Migration"), runs), Source: vmController,
			Note: "KubeVirt copies the running VM's disk to the new volume by live migration",
		},
		{Does: UpdatesLive, Fields: kinds.Under(instance, "networks.*", "domain.devices.interfaces.*"), If: list(addsNetwork, runs), Note: plugsNetwork, Source: vmNetworks},
		{
			Does: UpdatesLive, Fields: kinds.Under(instance, "networks.*.multus.networkName", "domain.devices.interfaces.*.state"),
			If: list(runs), Note: plugsNetwork, Source: vmNetworks,
		},
		{
			Fields: spec("instancetype.name", "preference.name"), If: list(runs), Source: vmController,
			Note: "a running VM gets more sockets or memory at once, and any other difference at its next boot",
		},
		{Fields: spec("runStrategy", "running"), If: list(halts), Harm: &effect.Harm{Risk: effect.Outage, Cause: "KubeVirt shuts the VM down"}, Source: vmController},
	}},
	{Kinds: list(kinds.VirtualMachineInstance), Rules: []Rule{{
		Does: Refuses, Fields: list("spec"), If: list(notEmpty), Source: admitter("vmi-update"),
		Note: "only KubeVirt may change a running instance's spec; delete it first, or manage it through a VirtualMachine",
	}}},
	{Kinds: list(kinds.VirtualMachinePool), Rules: []Rule{
		{Does: Refuses, Fields: spec("selector"), Note: "a pool's selector is immutable; restore it, or give the pool a new name, which deletes its VMs and their disks", Source: admitter("vmpool")},
		{Fields: spec("replicas"), If: list(shrinks, deletesDisks), Source: poolController, Harm: &effect.Harm{
			Risk: effect.DataLoss, Cause: "the VMs that leave the pool are deleted with their disks",
			Remedy: "set scaleInStrategy.proactive.statePreservation to Offline first, to keep the disks",
		}},
		{
			Fields: kinds.Under(poolVM, "template", "dataVolumeTemplates"), If: list(having("spec.updateStrategy.proactive.selectionPolicy.selectors")),
			Note: "only the VMs that its selection policy picks are updated; all are counted here", Source: poolController,
		},
	}},
}

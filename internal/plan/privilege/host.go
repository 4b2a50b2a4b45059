package privilege

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// power is one kind of access that a pod has to its node.
type power struct {
	kind powerKind
	// name is the capability, the host path or the security feature, such as seccomp. It is empty for the other kinds.
	name string
}

// powerKind is a sort of power. Its value is the text that a note puts before the power's name.
type powerKind string

const (
	privileged powerKind = "a privileged container"
	processes  powerKind = "the node's processes"
	network    powerKind = "the node's network"
	memory     powerKind = "the node's shared memory"
	writes     powerKind = "write access to the node's "
	reads      powerKind = "read access to the node's "
	capability powerKind = "the capability "
	unconfined powerKind = "freedom from "
)

func (wide power) covers(narrow power) bool {
	switch narrow.kind {
	case reads, writes:
		return (wide.kind == writes || wide.kind == narrow.kind) && strings.HasPrefix(narrow.name+"/", strings.TrimSuffix(wide.name, "/")+"/")
	case capability, unconfined:
		return wide == narrow || wide.kind == privileged || wide == power{narrow.kind, "ALL"}
	default:
		return wide == narrow
	}
}

// hostGains describes the access to the node that the later pod specs have and the earlier ones lack.
func hostGains(before, after []*manifest.Node) (gains []string) {
	held, wanted := powersOf(before), powersOf(after)
	for _, p := range wanted {
		isLesser := slices.ContainsFunc(wanted, func(other power) bool { return other != p && other.covers(p) })
		if text := string(p.kind) + p.name; !isLesser && !slices.Contains(gains, text) && !slices.ContainsFunc(held, func(had power) bool { return had.covers(p) }) {
			gains = append(gains, text)
		}
	}
	return gains
}

func powersOf(specs []*manifest.Node) (powers []power) {
	for _, spec := range specs {
		containers := containersOf(spec)
		for _, owner := range append(containers, spec) {
			powers = append(powers, powersIn(owner.Get("securityContext"))...)
		}
		for _, shared := range []power{{processes, "hostPID"}, {network, "hostNetwork"}, {memory, "hostIPC"}} {
			if spec.Get(shared.name).IsTrue() {
				powers = append(powers, power{kind: shared.kind})
			}
		}
		powers = append(powers, hostPaths(spec, containers)...)
	}
	return powers
}

func containersOf(spec *manifest.Node) (containers []*manifest.Node) {
	for _, container := range kinds.InContainers(manifest.NewObject(spec, "").Root(), "") {
		containers = append(containers, container.Node())
	}
	return containers
}

// baseline lists the capabilities that the Pod Security level "baseline" lets a container add.
var baseline = []string{
	"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
}

// powersIn reads the security context of a pod or a container.
func powersIn(context *manifest.Node) (powers []power) {
	if context.Get("privileged").IsTrue() || context.Get("windowsOptions", "hostProcess").IsTrue() {
		powers = append(powers, power{kind: privileged})
	}
	for _, item := range context.Get("capabilities", "add").Items() {
		if name := strings.TrimPrefix(strings.ToUpper(item.Text()), "CAP_"); !slices.Contains(baseline, name) {
			powers = append(powers, power{capability, name})
		}
	}
	for _, guard := range []struct{ name, setting, off string }{
		{"seccomp", context.Get("seccompProfile", "type").Text(), "Unconfined"},
		{"AppArmor", context.Get("appArmorProfile", "type").Text(), "Unconfined"},
		{"SELinux", context.Get("seLinuxOptions", "type").Text(), "spc_t"},
	} {
		if guard.setting == guard.off {
			powers = append(powers, power{unconfined, guard.name})
		}
	}
	return powers
}

// clocks are the paths that pods mount to learn the node's time zone. Such a mount raises no risk, even without readOnly.
var clocks = []string{"/etc/localtime", "/etc/timezone", "/usr/share/zoneinfo"}

// hostPaths returns the access that a pod's hostPath volumes give. It leaves out a volume that no container mounts.
func hostPaths(spec *manifest.Node, containers []*manifest.Node) (powers []power) {
	paths := map[string]string{}
	for _, volume := range spec.Get("volumes").Items() {
		paths[volume.Get("name").Text()] = volume.Get("hostPath", "path").Text()
	}
	for _, container := range containers {
		for _, mount := range container.Get("volumeMounts").Items() {
			root := paths[mount.Get("name").Text()]
			if root == "" {
				continue
			}
			p := power{writes, path.Join(root, mount.Get("subPath").Text())}
			// A read-only mount of a socket counts as write access, since a program can still send to the socket.
			if mount.Get("readOnly").IsTrue() && path.Ext(p.name) != ".sock" {
				p.kind = reads
			}
			if !slices.ContainsFunc(clocks, func(clock string) bool { return power{writes, clock}.covers(p) }) {
				powers = append(powers, p)
			}
		}
	}
	return powers
}

// becomesRoot reports whether every container was kept from running as root before the change, and some container has
// runAsUser: 0 after it.
func becomesRoot(before, after []*manifest.Node) bool {
	isKeptFromRoot := func(user string, isNonRoot bool) bool { return user != "0" && (isNonRoot || user != "") }
	asksForRoot := func(user string, _ bool) bool { return user == "0" }
	kept, all := countContainers(before, isKeptFromRoot)
	roots, _ := countContainers(after, asksForRoot)
	return all > 0 && kept == all && roots > 0
}

// countContainers calls test with the runAsUser and runAsNonRoot that are in force for each container. It returns how many
// containers pass, and how many there are.
func countContainers(specs []*manifest.Node, test func(user string, isNonRoot bool) bool) (passed, all int) {
	for _, spec := range specs {
		for _, container := range containersOf(spec) {
			setting := func(key string) *manifest.Node {
				return cmp.Or(container.Get("securityContext", key), spec.Get("securityContext", key))
			}
			if all++; test(setting("runAsUser").Text(), setting("runAsNonRoot").IsTrue()) {
				passed++
			}
		}
	}
	return passed, all
}

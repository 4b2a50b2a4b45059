package reference

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// LostLabels returns the labels that a workload's pods lose. If the pods lose a port, it returns all their labels, since
// any Service that selects them may need that port.
func LostLabels(before, after []kinds.Template) (lost []kinds.Label) {
	for i, old := range before {
		var remaining *manifest.Node
		if i < len(after) && keepsPorts(old, after[i]) {
			remaining = after[i].Labels().Node()
		}
		for key, value := range old.Labels().Node().Entries() {
			if now := remaining.Get(key); now == nil || now.Text() != value.Text() {
				lost = append(lost, kinds.Label{Key: key, Value: value.Text()})
			}
		}
	}
	return lost
}

func keepsPorts(before, after kinds.Template) bool {
	remaining := PortsOf(after)
	return !slices.ContainsFunc(PortsOf(before), func(port Port) bool { return !slices.Contains(remaining, port) })
}

// Port is a port's name or number, with its protocol. A Service finds a named port only if both agree.
type Port struct{ Name, Protocol string }

// PortOf returns the Port for a name or number in an entry of a container's or a Service's ports.
func PortOf(entry, name *manifest.Node) Port {
	return Port{name.Text(), ProtocolOf(entry)}
}

// ProtocolOf returns the protocol of an entry in any list of ports.
func ProtocolOf(entry *manifest.Node) string { return cmp.Or(entry.Get("protocol").Text(), "TCP") }

// PortsOf returns, by name and by number, the ports to which a Service can send: those of the containers and sidecars.
func PortsOf(pods kinds.Template) (ports []Port) {
	for _, port := range PortEntriesOf(pods) {
		ports = append(ports, PortOf(port, port.Get("name")), PortOf(port, port.Get("containerPort")))
	}
	return slices.DeleteFunc(ports, func(port Port) bool { return port.Name == "" })
}

// PortEntriesOf returns the entries under ports in the containers that run for a pod's whole life, which include its sidecars.
func PortEntriesOf(pods kinds.Template) (entries []*manifest.Node) {
	for _, list := range []string{"containers", "initContainers"} {
		for _, container := range pods.Spec.Node().Get(list).Items() {
			if list == "initContainers" && container.Get("restartPolicy").Text() != "Always" {
				continue
			}
			for _, port := range container.Get("ports").Items() {
				entries = append(entries, port)
			}
		}
	}
	return entries
}

// ShowsAllPorts reports whether a template is known to list every port of its pods. An operator's template may not, since the
// operator adds containers and ports of its own. The result is also false for a Job and a CronJob.
func ShowsAllPorts(pods kinds.Template) bool {
	kind := pods.Object().GroupKind()
	return kind.Group == "" || kind.Group == kinds.Deployment.Group || kind == kinds.Rollout || kind == kinds.DeploymentConfig
}

// PodSelectors returns the selectors by which an object needs some pods of its namespace: those of a Service,
// a PodDisruptionBudget and a required pod affinity.
func PodSelectors(table kinds.Table, object *manifest.Object) []kinds.Selector {
	kind := object.GroupKind()
	if kind == kinds.NetworkPolicy || kind == kinds.Service && !kinds.RoutesToEndpoints(object) {
		return nil
	}
	return slices.DeleteFunc(table.Selectors(object.Clone()), func(s kinds.Selector) bool {
		term := s.Field.Parent().Node()
		isLocalAffinity := s.Role == kinds.Affinity && !s.Preferred && term.Get("namespaceSelector") == nil && term.Get("namespaces").Len() == 0
		return s.Role != kinds.Client && !isLocalAffinity || len(s.Requirements()) == 0
	})
}

// AskedLabels returns the labels that an object's PodSelectors spell out.
func AskedLabels(table kinds.Table, object *manifest.Object) (labels []kinds.Label) {
	for _, selector := range PodSelectors(table, object) {
		for _, r := range selector.Requirements() {
			for _, value := range r.Values {
				labels = append(labels, kinds.Label{Key: r.Key, Value: value.Node().Text()})
			}
		}
	}
	return labels
}

// AccountOf returns the service account that a pod spec names, or nil. The deprecated field serviceAccount counts only if
// serviceAccountName is empty.
func AccountOf(podSpec *manifest.Node) *manifest.Node {
	if name := podSpec.Get("serviceAccountName"); name.Text() != "" || podSpec.Get("serviceAccount") == nil {
		return name
	}
	return podSpec.Get("serviceAccount")
}

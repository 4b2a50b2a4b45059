package outage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
)

const (
	hostnameLabel = "kubernetes.io/hostname"
	zoneLabel     = "topology.kubernetes.io/zone"
	// usualZones is the number of availability zones in a typical cluster.
	usualZones = 3
)

// clashOverNodes finds a host port or an anti-affinity that keeps a new pod away from the old ones.
func (s *Surroundings) clashOverNodes(p *match.Pair, old, fresh kinds.Template) *clash {
	found, topology := &clash{}, hostnameLabel
	taken, wanted := hostPortsOf(old), hostPortsOf(fresh)
	if at := slices.IndexFunc(wanted, func(port string) bool { return slices.Contains(taken, port) }); at >= 0 {
		found.what = "the host port " + wanted[at]
	} else if topology = cmp.Or(repelledBy(fresh, old), repelledBy(old, fresh)); topology != "" {
		found.what = "a " + domainOf(topology) + ", by their required anti-affinity"
	} else {
		return nil
	}
	if p.ID.GroupKind == kinds.DaemonSet {
		return found
	}
	count := s.LeastReplicas(p, p.Before.Object)
	if allowed := allowedDomains(fresh, topology); allowed > 0 && allowed <= count && allowed == allowedDomains(old, topology) {
		return found
	} else if allowed > count {
		return nil
	}
	if topology == zoneLabel && count < usualZones && repelledBy(old, old) == zoneLabel && s.surgesFirst(p, p.Before.Object) {
		return nil // The cluster most likely has a spare zone, since every earlier rollout needed one too.
	}
	found.unless = fmt.Sprintf("more than %d %ss can take its pods", count, domainOf(topology))
	if count == 1 {
		found.unless = "a second " + domainOf(topology) + " can take its pods"
	}
	found.isLikely = topology == zoneLabel && count >= usualZones
	return found
}

func domainOf(topology string) string {
	switch topology {
	case hostnameLabel:
		return "node"
	case zoneLabel:
		return "zone"
	default:
		return topology + " domain"
	}
}

// hostPortsOf returns the ports that pods take on their node, such as 80/TCP.
func hostPortsOf(pods kinds.Template) (ports []string) {
	for _, port := range reference.PortEntriesOf(pods) {
		number := port.Get("hostPort").Text()
		if pods.Spec.Node().Get("hostNetwork").IsTrue() {
			number = port.Get("containerPort").Text()
		}
		if number != "" && number != "0" {
			ports = append(ports, number+"/"+reference.ProtocolOf(port))
		}
	}
	return ports
}

// repelledBy returns the topology key of a required anti-affinity by which pods must keep away from others, or "". The two
// templates are versions of the same workload.
func repelledBy(pods, others kinds.Template) (topology string) {
	if pods.Spec.Node().Get("affinity", "podAntiAffinity") == nil {
		return ""
	}
	for _, selector := range kinds.SchedulingSelectors(pods.Spec) {
		term := selector.Field.Parent().Node()
		// A term with matchLabelKeys usually names pod-template-hash, and so does not keep new pods away from old pods.
		isAboutAll := term.Get("matchLabelKeys").Len() == 0 && term.Get("namespaces").Len() == 0 && term.Get("namespaceSelector").Len() == 0
		if selector.Role == kinds.AntiAffinity && !selector.Preferred && isAboutAll && kinds.MatchesAll(selector.Requirements(), others.Labels().Node()) {
			// A free zone is harder to find than a free node, so a wider topology wins over the hostname.
			if topology == "" || topology == hostnameLabel {
				topology = term.Get("topologyKey").Text()
			}
		}
	}
	return topology
}

// allowedDomains returns the number of nodes or zones that a template restricts its pods to by naming them, or 0 if it names
// none.
func allowedDomains(pods kinds.Template, topology string) int {
	spec := pods.Spec.Node()
	if spec.Get("nodeName").Text() != "" || spec.Get("nodeSelector", topology) != nil || spec.Get("nodeSelector", hostnameLabel) != nil {
		return 1
	}
	var names []string
	for _, selector := range kinds.SchedulingSelectors(pods.Spec) {
		if selector.Form != kinds.NodeTerm || selector.Preferred {
			continue
		}
		requirements := selector.Requirements()
		at := slices.IndexFunc(requirements, func(r kinds.Requirement) bool { return r.Key == topology && r.Operator == kinds.In })
		if at < 0 {
			return 0 // A node needs to match only one term, and this term allows any node or zone.
		}
		for _, value := range requirements[at].Values {
			names = append(names, value.Node().Text())
		}
	}
	return len(slices.Compact(slices.Sorted(slices.Values(names))))
}

func isPinned(pods kinds.Template) bool { return allowedDomains(pods, hostnameLabel) == 1 }

func hasPodAffinity(pods kinds.Template) bool {
	return pods.Spec.Node().Get("affinity", "podAffinity").Len() > 0
}

package exposure

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/cidr"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/reference"
)

// direction is the ingress or egress half of a NetworkPolicy.
type direction struct{ policyType, rules, peers, words string }

var directions = []direction{{"Ingress", "ingress", "from", "traffic from"}, {"Egress", "egress", "to", "traffic to"}}

// isLimitedBy reports whether the policy isolates its pods in this direction. An isolated pod gets only the traffic that
// some policy allows.
func (d direction) isLimitedBy(policy *manifest.Node) bool {
	types := policy.Get("spec", "policyTypes")
	if types.Len() == 0 {
		return policy != nil && (d.rules == "ingress" || policy.Get("spec", "egress").Len() > 0)
	}
	return slices.ContainsFunc(itemsOf(types), func(item *manifest.Node) bool { return item.Text() == d.policyType })
}

// flow is one peer and one port that a rule allows. A nil peer means any peer, and a nil port means any port.
type flow struct{ peer, port *manifest.Node }

func (d direction) flows(policy *manifest.Node) (flows []flow) {
	if !d.isLimitedBy(policy) {
		return nil
	}
	for _, rule := range policy.Get("spec", d.rules).Items() {
		for _, peer := range itemsOf(rule.Get(d.peers)) {
			for _, port := range itemsOf(rule.Get("ports")) {
				flows = append(flows, flow{peer, port})
			}
		}
	}
	return flows
}

func (d direction) note(flows []flow) []string {
	if len(flows) == 0 {
		return nil
	}
	names := make([]string, len(flows))
	for i, f := range flows {
		names[i] = peerName(f.peer)
		if port := f.port.Get("port").Text(); port != "" {
			names[i] += " on port " + port
		}
	}
	return []string{"it now allows " + d.words + " " + phrase.ListSome(names)}
}

func podsOf(policy *manifest.Node) *manifest.Node { return policy.Get("spec", "podSelector") }

func openedPolicy(before, after *manifest.Node) (notes []string) {
	for _, d := range directions {
		flows := d.flows(after)
		switch {
		case before == nil:
			// A new policy usually restricts traffic. Judged alone, it counts as an exposure only if it allows all ingress.
			notes = append(notes, d.note(slices.DeleteFunc(flows, func(f flow) bool { return d.rules == "egress" || f != flow{} }))...)
		case !d.isLimitedBy(before):
		case !d.isLimitedBy(after):
			notes = append(notes, "it no longer limits its pods' "+d.rules)
		case !coversSelector(podsOf(after), podsOf(before)):
			notes = append(notes, "pods that it no longer selects lose its limits")
		default:
			notes = append(notes, d.note(newFlows(d.flows(before), flows))...)
		}
	}
	return slices.Compact(notes)
}

// openedBeside returns notes on the traffic that a NetworkPolicy allows, and that the earlier policies of its namespace had
// denied. It looks only at the given directions.
func openedBeside(earlier []*manifest.Node, policy *manifest.Node, judged ...direction) (notes []string) {
	for _, d := range judged {
		var allowed []flow
		isLimited := false
		for _, other := range earlier {
			if d.isLimitedBy(other) && coversSelector(podsOf(other), podsOf(policy)) {
				allowed, isLimited = append(allowed, d.flows(other)...), true
			}
		}
		if isLimited {
			notes = append(notes, d.note(newFlows(allowed, d.flows(policy)))...)
		}
	}
	return notes
}

// isLifted reports whether deleting a NetworkPolicy may leave its pods with no limits, because no remaining policy is sure
// to select them all.
func isLifted(policy *manifest.Node, remaining []*manifest.Node) bool {
	return slices.ContainsFunc(directions, func(d direction) bool {
		return d.isLimitedBy(policy) && !slices.Contains(d.flows(policy), flow{}) && !slices.ContainsFunc(remaining, func(other *manifest.Node) bool {
			return d.isLimitedBy(other) && coversSelector(podsOf(other), podsOf(policy))
		})
	})
}

// newFlows returns the later flows that the earlier flows do not allow. An ipBlock that only joins earlier blocks, such as a
// /23 in place of two /24s, is not new.
func newFlows(earlier, later []flow) []flow {
	return slices.DeleteFunc(uncovered(earlier, later, flow.covers), func(f flow) bool {
		var blocks []string
		for _, old := range earlier {
			if block := old.peer.Get("ipBlock"); block != nil && block.Get("except").Len() == 0 && coversPort(old.port, f.port) {
				blocks = append(blocks, block.Get("cidr").Text())
			}
		}
		return f.peer.Get("ipBlock") != nil && cidr.IsWithin(f.peer.Get("ipBlock", "cidr").Text(), blocks...)
	})
}

func (wide flow) covers(narrow flow) bool {
	return coversPeer(wide.peer, narrow.peer) && coversPort(wide.port, narrow.port)
}

func coversPort(wide, narrow *manifest.Node) bool {
	if wide == nil || narrow == nil {
		return wide == nil
	}
	span := func(port *manifest.Node) (first, last int64, isNumber bool) {
		first, isNumber = port.Get("port").Int()
		last, _ = port.Get("endPort").Int()
		return first, max(first, last), isNumber
	}
	low, high, wideIsNumber := span(wide)
	first, last, narrowIsNumber := span(narrow)
	switch {
	case reference.ProtocolOf(wide) != reference.ProtocolOf(narrow):
		return false
	case wideIsNumber && narrowIsNumber:
		return low <= first && last <= high
	default:
		return wide.Get("port") == nil || wide.Get("port").Text() == narrow.Get("port").Text()
	}
}

func coversPeer(wide, narrow *manifest.Node) bool {
	outer, inner := wide.Get("ipBlock"), narrow.Get("ipBlock")
	switch namespaces := wide.Get("namespaceSelector"); {
	case wide == nil || narrow == nil:
		return wide == nil
	case outer != nil || inner != nil:
		return outer != nil && inner != nil && coversBlock(outer, inner)
	case !coversSelector(wide.Get("podSelector"), narrow.Get("podSelector")):
		return false
	case namespaces == nil: // With no namespaceSelector, a peer is in the policy's own namespace.
		return narrow.Get("namespaceSelector") == nil
	default:
		return coversSelector(namespaces, narrow.Get("namespaceSelector"))
	}
}

func coversBlock(wide, narrow *manifest.Node) bool {
	inner := narrow.Get("cidr").Text()
	for _, item := range wide.Get("except").Items() {
		hole := item.Text()
		isKept := slices.ContainsFunc(itemsOf(narrow.Get("except")), func(kept *manifest.Node) bool { return cidr.IsWithin(hole, kept.Text()) })
		if !isKept && (cidr.IsWithin(inner, hole) || cidr.IsWithin(hole, inner)) {
			return false
		}
	}
	return cidr.IsWithin(inner, wide.Get("cidr").Text())
}

func peerName(peer *manifest.Node) string {
	if peer == nil {
		return "anywhere"
	}
	if block := peer.Get("ipBlock"); block != nil {
		return block.Get("cidr").Text()
	}
	pods := "any pod"
	if text := selectorText(peer.Get("podSelector")); text != "" {
		pods = "pods with " + text
	}
	switch text := selectorText(peer.Get("namespaceSelector")); {
	case peer.Get("namespaceSelector") == nil:
		return pods
	case text == "":
		return pods + " in any namespace"
	default:
		return pods + " in namespaces with " + strings.TrimPrefix(text, "kubernetes.io/metadata.")
	}
}

package rules

import (
	"slices"

	routerservicetype "github.com/kascade/kascade/functions/router-service-type"

	cidrs "github.com/kascade/kascade/internal/cidr"
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
)

func (u *unit) settleRouters() dryRun { return u.resultsOf(routerservicetype.Function()) }

var pendingLoadBalancer = &Rule{
	ID: "pending-load-balancer", Severity: krm.Warning,
	Summary: "A hosted cluster's router is a LoadBalancer on a platform that has none",
	Fix:     "make it a NodePort, as router-service-type does with existingType: replace, or ignore this rule if something like MetalLB serves it",
	unit:    func(r report, u *unit) { r.relay(u.routers(), u.routers().because(reason.PendingLoadBalancer)) },
}

var unenforcedCIDRs = &Rule{
	ID: "unenforced-cidr-blocks", Severity: krm.Warning,
	Summary: "A hosted cluster's router does not enforce its allowedCIDRBlocks",
	Fix:     "run router-service-type, which gives them to a LoadBalancer; in front of a NodePort, enforce them in a firewall",
	unit: func(r report, u *unit) {
		routers := u.routers()
		// router-service-type fills in a missing spec.type, and then reports on that Service too. But the Service that the
		// user wrote has no type and is not exposed, so hasType looks at the original object.
		hasType := func(result krm.Result, wanted string) bool {
			return routers.original(result).Node().Get("spec", "type").Text() == wanted
		}
		r.withFix("enforce them in a firewall in front of the nodes; router-service-type can do so only on a LoadBalancer").
			relay(routers, slices.DeleteFunc(routers.because(reason.UnenforcedCIDRs), func(result krm.Result) bool { return !hasType(result, nodePort) }))

		for _, change := range routers.because(krm.Changed) {
			if change.Field.Last().Key == "loadBalancerSourceRanges" && change.Field.Exists() &&
				hasType(change, loadBalancer) && !allowsOnly(routers.original(change), change.Field.Texts()) {
				r.withFix("run router-service-type, which sets loadBalancerSourceRanges").
					addf(routers.field(change), admitsOthers)
			}
		}
		// router-service-type does not change a Service's source ranges if allowedCIDRBlocks would let more addresses in.
		// The unchanged ranges may still admit addresses outside allowedCIDRBlocks.
		for _, refusal := range routers.because(reason.WouldWiden) {
			blocks := u.fleet().Of(refusal.Field.Object()).AllowedCIDRBlocks().Node().Texts()
			if hasType(refusal, loadBalancer) && !allowsOnly(routers.original(refusal), blocks) {
				r.withFix("remove the ranges that are outside them, or add those to allowedCIDRBlocks").addf(routers.field(refusal), admitsOthers)
			}
		}
	},
}

const admitsOthers = "the load balancer admits addresses outside the cluster's allowedCIDRBlocks"

// allowsOnly reports whether a Service has an allow-list of its own, and every address on it is in one of the blocks.
func allowsOnly(service *manifest.Object, blocks []string) bool {
	ranges := loadbalancer.SourceRanges(service.Node())
	return len(ranges) > 0 && !slices.ContainsFunc(ranges, func(text string) bool { return !cidrs.IsWithin(text, blocks...) })
}

var publicPrivateRouter = &Rule{
	ID: "public-private-router", Severity: krm.Warning,
	Summary: "A private-router is a LoadBalancer that is open to the internet",
	Fix:     "add your cloud's annotation for an internal load balancer, or remove the type so that router-service-type sets both",
	unit: func(r report, u *unit) {
		for _, s := range u.subjects {
			if s.is(kinds.Service) && typeOf(s) == loadBalancer && hypershift.IsPrivateRouter(s.Object) && isPublic(s, u.fleet().Of(s.Object)) {
				r.addf(s.Get("spec", "type"), "no annotation makes this load balancer internal, so the private router is public")
			}
		}
	},
}

// isPublic reports whether a LoadBalancer Service is open to the internet. cluster is nil if the Service's hosted cluster is
// not in the input. Any cloud's annotation for an internal load balancer then counts.
func isPublic(service *subject, cluster *hypershift.Cluster) bool {
	switch {
	case cluster != nil && cluster.Platform().LacksLoadBalancers():
		return false
	case cluster != nil && cluster.Platform().IsKnown():
		return !loadbalancer.IsInternalOn(cluster.Platform().Cloud(), service.Node())
	default:
		return !loadbalancer.IsInternal(service.Node())
	}
}

package exposure

import (
	"slices"

	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
)

func assessServiceExposure(e *change.Edit) {
	was, is := reach(e.Before), reach(e.After)
	sourcesDiffer := !slices.Equal(loadbalancer.Sources(e.Before), loadbalancer.Sources(e.After))
	changed := fields.Where(e.Sent, func(c fields.Change) bool {
		isAnnotation := c.Under("metadata.annotations")
		return c.Under("spec.type", "spec.externalIPs") || isAnnotation && loadbalancer.ChoosesInternal(c.Key()) ||
			sourcesDiffer && (c.Under("spec.loadBalancerSourceRanges") || isAnnotation && loadbalancer.LimitsSources(c.Key()))
	})
	// Who can connect may also change with the type of load balancer, since each type has its own default scheme and reads
	// its own annotations.
	if len(changed) == 0 && was != is {
		changed = fields.Under(e.Sent, "metadata.annotations", "spec.loadBalancerClass")
	}
	switch {
	case !e.Decide(effect.Exposure, changed) || was == is:
	case loadbalancer.IsAskedFor(e.Before) && loadbalancer.IsAskedFor(e.After) && loadbalancer.IsInternalByDefault(e.After) && loadbalancer.WhyReplaced(e.Before, e.After) == "":
		e.Note("with no scheme, its load balancer stays as it is; one that is made anew would be internal")
	default:
		e.Note("it was " + was + ", and becomes " + is)
	}
}

// reach says who can connect to a Service.
func reach(service *manifest.Node) string {
	switch service.Get("spec", "type").Text() {
	case "ExternalName":
		return "an alias for a name outside the cluster"
	case "NodePort":
		return "open on every node's address"
	case "LoadBalancer":
		balancer := "a public load balancer"
		if loadbalancer.IsInternal(service) {
			balancer = "an internal load balancer"
		}
		if sources := loadbalancer.Sources(service); len(sources) == 0 || slices.Contains(sources, "0.0.0.0/0") || slices.Contains(sources, "::/0") {
			return balancer + " open to any address"
		}
		return balancer + " limited to its source ranges"
	}
	if service.Get("spec", "externalIPs").Len() > 0 {
		return "open on its external IPs"
	}
	return "reachable only inside the cluster"
}

package outage

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
)

// AssessLoadBalancer finds an edit to a Service or Ingress that the API server accepts, but that the cloud can carry out
// only by replacing the load balancer.
func AssessLoadBalancer(e *change.Edit) {
	setting := ""
	if e.ID.GroupKind == kinds.Service && loadbalancer.IsAskedFor(e.Before) && loadbalancer.IsAskedFor(e.After) {
		setting = loadbalancer.WhyReplaced(e.Before, e.After)
	} else if e.ID.Kind == "Ingress" {
		setting = loadbalancer.WhyIngressReplaced(e.Before, e.After)
	}
	if setting != "" {
		e.Raise(effect.Harm{
			Risk: effect.Outage, Cause: "its load balancer must be replaced to change " + setting + ", so its address changes",
			Remedy: "add a second " + e.ID.Kind + " with the new setting, move DNS to it, and then remove this one",
		})
	}
}

// FindRenamedBalancers finds each LoadBalancer Service that is deleted while a new Service selects the same pods. The new
// load balancer gets another address.
func FindRenamedBalancers(set *change.Set) {
	type backend struct {
		match.Destination
		namespace, selector string
	}
	backendOf := func(c *change.Change) (backend, bool) {
		d := c.Pair.Latest()
		if c.ID.GroupKind != kinds.Service || c.Pair.Stays() || c.Orphaned || c.Unapplied || !loadbalancer.IsAskedFor(d.Object.Node()) {
			return backend{}, false
		}
		selector := d.Object.Node().Get("spec", "selector")
		return backend{d.In.Destination(), c.ID.Namespace, string(selector.CanonicalJSON())}, selector.Len() > 0
	}
	successors := map[backend]*manifest.Object{}
	for _, c := range set.Changes {
		if key, found := backendOf(c); found && c.Effect != effect.Delete {
			successors[key] = c.Pair.After.Object
		}
	}
	for _, c := range set.Changes {
		key, found := backendOf(c)
		if next := successors[key]; found && c.Effect == effect.Delete && next != nil && next.Name() != c.ID.Name && !loadbalancer.KeepsAddress(next.Node()) {
			c.Raise(effect.Harm{
				Risk: effect.Outage, Cause: "its load balancer is deleted, and Service " + next.Name() + " gets a new one with another address",
				Remedy: "keep both Services until DNS has moved",
			})
		}
	}
}

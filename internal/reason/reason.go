// Package reason names the results of particular functions that lint or another function looks for.
// The names are kept here since whatever a package under functions exports is public.
package reason

import "github.com/kascade/kascade/internal/krm"

// The reasons of router-service-type.
const (
	// PendingLoadBalancer is a LoadBalancer router on a platform that has no load balancers.
	PendingLoadBalancer krm.Reason = "pending-load-balancer"
	// UnenforcedCIDRs is a list of allowed CIDR blocks that a NodePort router cannot enforce.
	UnenforcedCIDRs krm.Reason = "unenforced-cidrs"
	// WouldWiden is an allowed CIDR block that a router's own list of source ranges does not hold.
	WouldWiden krm.Reason = "would-widen"
)

// The reasons of owner-linker.
const (
	// NoOwner is a child with no owner, or with two.
	NoOwner krm.Reason = "no-owner"
	// RivalConfigs is two configs of one kind for one owner.
	RivalConfigs krm.Reason = "rival-configs"
)

// TemplateChanged is a propagator's edit to a machine template, which its webhook refuses under the same name.
// machine-template-hasher settles it by renaming the template.
const TemplateChanged krm.Reason = "template-changed"

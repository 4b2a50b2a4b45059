// Package reason holds the [krm.Reason] values by which lint, or another function, recognizes a function's results.
// They are not in the functions' own packages, since everything that those export is public API.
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
	// NoOwner is a child with no owner, with several, or with an ownerReference whose uid is wrong.
	NoOwner krm.Reason = "no-owner"
	// RivalConfigs is two configs of one kind for one owner.
	RivalConfigs krm.Reason = "rival-configs"
)

// TemplateChanged marks a propagator's warning about an edit that the cluster accepts only under a new name. Either the
// object is a KubevirtMachineTemplate, whose webhook refuses updates, or its CRD makes the field immutable. If
// machine-template-hasher later renames the object, it turns the warning into a note.
const TemplateChanged krm.Reason = "template-changed"

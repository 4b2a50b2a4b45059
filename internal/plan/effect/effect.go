// Package effect names what a change can do to an object: its effect, and the risks that come with it.
package effect

import "slices"

// Effect is what applying a change does to one object.
type Effect string

// These are the effects that a change can have. docs/plan.md explains each one.
const (
	Rejected        Effect = "rejected"
	Delete          Effect = "delete"
	ReplaceMachines Effect = "replace-machines"
	Exposure        Effect = "exposure"
	Restart         Effect = "restart"
	Create          Effect = "create"
	Update          Effect = "update"
)

// All lists the effects, gravest first.
var All = []Effect{Rejected, Delete, ReplaceMachines, Exposure, Restart, Create, Update}

// Compare returns a negative number if e is graver than other, so that sorting puts the graver effect first.
func (e Effect) Compare(other Effect) int {
	return slices.Index(All, e) - slices.Index(All, other)
}

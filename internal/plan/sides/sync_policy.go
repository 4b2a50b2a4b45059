package sides

import (
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/reach"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// doubtSyncPolicies lists as unknown each update or deletion of an Application that its set's applicationsSync may forbid.
// It also lists a change to applicationsSync itself, which may release changes that were held back.
func (c *comparison) doubtSyncPolicies() {
	const unless = "its ApplicationSet has applicationsSync: %s, so the Application %s, unless the controller's --policy overrides that; %s it in Argo CD"
	seen := map[generatorKey]bool{}
	for _, p := range c.pairs {
		if p.isDoubted || p.Before == nil || p.Before.Parent == nil || p.Before.Deployment.Generator == nil {
			continue
		}
		set := c.laterGenerator(p)
		if set == nil {
			// Either the ApplicationSet is deleted, which deletes its Applications whatever its policy says, or the
			// Application now has a manifest of its own.
			continue
		}
		was, now := syncpolicy.ApplicationsSyncOf(p.Before.Deployment.Generator), syncpolicy.ApplicationsSyncOf(set)
		if key := generatorOf(p.Before); was != now && !seen[key] {
			seen[key] = true
			unknown := c.unknownOf(p)
			unknown.Resource, unknown.APIVersion = kinds.Resolve(set.ID(), p.Before.Parent.Namespace), set.APIVersion()
			unknown.File, unknown.Cluster, unknown.From, unknown.To = set.File(), p.Before.Parent.Cluster, string(was), string(now)
			unknown.Reason = "applicationsSync decides which Applications are updated or deleted, those that were held back included; compare them with the set in Argo CD"
			c.after.Unknown = append(c.after.Unknown, unknown)
		}
		var reason string
		switch {
		case p.After == nil && !now.Deletes():
			reason = fmt.Sprintf(unless, now, "stays", "check or delete")
			p.isDoubted, p.After = true, p.Before
		case p.After != nil && !now.Updates() && !manifest.Equal(p.Before.Owner().Node(), p.After.Owner().Node()):
			reason = fmt.Sprintf(unless, now, "keeps its old spec", "check or edit")
		default:
			continue
		}
		unknown := c.unknownOf(&unitPair{Pair: &reach.Pair{After: p.After}})
		unknown.File, unknown.To, unknown.Reason = set.File(), "", reason
		c.after.Unknown = append(c.after.Unknown, unknown)
	}
}

// laterGenerator returns the ApplicationSet that generates a unit after the change, or nil if none does. For a removed
// unit, it returns the later version of the set that generated the unit, or nil if that set is gone too.
func (c *comparison) laterGenerator(p *unitPair) *manifest.Object {
	if p.After != nil {
		return p.After.Deployment.Generator
	}
	var holder *graph.Node
	if at := slices.IndexFunc(c.pairs, func(other *unitPair) bool {
		return other.Before != nil && reach.KeyOf(other.Before) == reach.KeyOf(p.Before.Parent)
	}); at >= 0 {
		holder = c.pairs[at].After
	}
	if holder == nil {
		return nil
	}
	for _, object := range holder.Build().Objects {
		if object.ID() == p.Before.Deployment.Generator.ID() {
			return object
		}
	}
	return nil
}

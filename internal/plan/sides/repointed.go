package sides

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/remote"
)

// addUnknownRevision lists a unit as unknown if the change points it at another branch or repository, and this checkout was
// read for both the old and the new one. The two builds then cannot show how those sources differ.
func (c *comparison) addUnknownRevision(p *unitPair) {
	if p.Before == nil || p.After == nil || p.After.Parent == nil {
		return
	}
	if unknown, isRepointed := c.unknownRepointing(p, p.Before.Survey().LocalRefs, p.After.Survey().LocalRefs); isRepointed {
		c.after.Unknown = append(c.after.Unknown, unknown)
	}
}

// addRepointedGenerators lists an ApplicationSet as unknown if the change points one of its git generators at another
// branch or repository. That one may have other folders, and so give other Applications.
func (c *comparison) addRepointedGenerators() {
	isListed := map[*manifest.Object]bool{}
	for _, p := range c.pairs {
		if !p.isDeployedOnBothSides() || isListed[p.After.Deployment.Generator] {
			continue
		}
		set := p.After.Deployment.Generator
		if unknown, isRepointed := c.unknownRepointing(p, p.Before.Deployment.GeneratorRefs, p.After.Deployment.GeneratorRefs); isRepointed {
			unknown.File, unknown.Resource, unknown.Cluster = set.File(), kinds.Resolve(set.ID(), p.After.Parent.Namespace), p.After.Parent.Cluster
			isListed[set], c.after.Unknown = true, append(c.after.Unknown, unknown)
		}
	}
}

func (p *unitPair) isDeployedOnBothSides() bool {
	return p.Before != nil && p.After != nil && p.Before.Parent != nil && p.After.Parent != nil
}

// unknownRepointing returns the unknown entry for a unit if the change replaces one of the earlier references with another.
func (c *comparison) unknownRepointing(p *unitPair, earlier, later []remote.Ref) (unknown plan.Unknown, isRepointed bool) {
	lacking := func(refs, others []remote.Ref) []remote.Ref {
		return slices.DeleteFunc(slices.Clone(refs), func(ref remote.Ref) bool {
			return slices.ContainsFunc(others, func(other remote.Ref) bool { return c.after.graph.Builder.Repository.AreSame(ref, other) })
		})
	}
	gone, added := lacking(earlier, later), lacking(later, earlier)
	if len(gone) == 0 || len(added) == 0 {
		return unknown, false
	}
	unknown = c.unknownOf(p)
	unknown.From, unknown.To = cmp.Or(gone[0].Version, "HEAD"), cmp.Or(added[0].Version, "HEAD")
	unknown.Reason = "its source moves to another revision, but kascade read this checkout for both; plan a checkout of one against a checkout of the other"
	if gone[0].Version == added[0].Version {
		unknown.From, unknown.To = gone[0].Address(), added[0].Address()
		unknown.Reason = "its source moves to another repository, but kascade read this checkout for both; if they hold the same files, list both under repositories in " + source.ConfigFile
	}
	return unknown, true
}

package sides

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/reach"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// generatorKey is an object that generates owners, such as an ApplicationSet, in the unit that holds it.
type generatorKey struct {
	holder reach.Key
	id     manifest.ID
}

// generatorOf returns the generator of a unit's owner or, if nothing generated that, the owner itself.
func generatorOf(n *graph.Node) generatorKey {
	if generator := n.Deployment.Generator; generator != nil {
		return generatorKey{reach.KeyOf(n.Parent), generator.ID()}
	}
	return generatorKey{reach.KeyOf(n.Parent), n.Owner().ID()}
}

// doubtGenerated finds the generated Applications that only one side has, although they may not really come or go: their
// generator fails on the other side, or their cluster was only a guess.
func (c *comparison) doubtGenerated() {
	failsBefore, failsAfter, remains := map[generatorKey]bool{}, map[generatorKey]bool{}, map[generatorKey]bool{}
	deployed := slices.DeleteFunc(slices.Clone(c.pairs), func(p *unitPair) bool { return p.Node().Parent == nil })
	for _, p := range deployed {
		// A generator that fails appears as a unit that its ApplicationSet owns, with no Generator set.
		if n := p.Before; n != nil && n.Deployment.Generator == nil && !p.IsUntouched {
			failsBefore[generatorOf(n)] = true
		}
		if n := p.After; n != nil {
			key := generatorOf(n)
			remains[key], failsAfter[key] = true, failsAfter[key] || n.Deployment.Generator == nil && !p.IsUntouched
		}
	}
	for _, p := range deployed {
		n := p.Node()
		switch key := generatorOf(n); {
		case n.Deployment.Generator == nil || p.Before != nil && p.After != nil:
		case p.After == nil && failsAfter[key], p.Before == nil && failsBefore[key]:
			p.isDoubted = true // the generator's own entry says why
		case p.After == nil && n.Deployment.IsAssumed && remains[key]:
			unknown := c.unknownOf(p)
			unknown.Reason = "nothing shows this cluster any more, but it may still be selected; list the clusters in " + source.ConfigFile
			p.isDoubted, c.after.Unknown = true, append(c.after.Unknown, unknown)
		}
		if p.isDoubted {
			p.Before, p.After = n, n // so that plan takes it for neither new nor gone
		}
	}
}

// doubtDescendants finds the units that one side lacks only because a unit above them could not be built there.
// That unit's own entry says why.
func (c *comparison) doubtDescendants() {
	failsBefore, failsAfter := map[reach.Key]bool{}, map[reach.Key]bool{}
	for _, p := range c.pairs {
		if p.Before != nil && p.After != nil {
			failsBefore[reach.KeyOf(p.After)], failsAfter[reach.KeyOf(p.Before)] = p.isDoubted || failure(p.Earlier) != nil, p.isDoubted || failure(p.Later) != nil
		}
	}
	for _, p := range c.pairs {
		n, failsElsewhere := p.Node(), failsAfter
		if p.Before == nil {
			failsElsewhere = failsBefore
		}
		for above := n.Parent; above != nil && (p.Before == nil || p.After == nil); above = above.Parent {
			if failsElsewhere[reach.KeyOf(above)] {
				p.isDoubted, p.Before, p.After = true, n, n
			}
		}
	}
}

// doubtTop lists as unknown each deployer whose folder lies above the named path, if nothing says where the repository's
// top is. That folder was not compared, and may have changed.
func (c *comparison) doubtTop() {
	for _, p := range c.pairs {
		if p.IsUntouched && p.After.Parent != nil && p.After.Survey().IsAboveTop {
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{
				File: p.After.Position().File, Resource: p.After.Owner().ID(), APIVersion: p.After.Owner().APIVersion(), Cluster: p.After.Cluster,
				Reason: "its folder is above " + c.after.Top + ", and nothing says where the repository starts; name the top folders of the two sides",
			})
		}
	}
}

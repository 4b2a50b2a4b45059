package sides

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/reach"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// generatorKey identifies an object that generates Applications, such as an ApplicationSet. holder is the unit that holds
// the object.
type generatorKey struct {
	holder reach.Key
	id     manifest.ID
}

// generatorOf returns the key of the ApplicationSet that generated a unit's Application. If nothing generated the object
// that deploys the unit, it returns the key of that object.
func generatorOf(n *graph.Node) generatorKey {
	return generatorKey{reach.KeyOf(n.Parent), n.Declarer().ID()}
}

// doubtGenerated keeps a generated Application from showing as new or deleted when that may be false. One side may lack
// the Application only because its ApplicationSet fails there, or because its cluster was a guess.
func (c *comparison) doubtGenerated() {
	failsBefore, failsAfter, remains := map[generatorKey]bool{}, map[generatorKey]bool{}, map[generatorKey]bool{}
	// gains has the clusters on which a generator has a new Application. Such a cluster is still selected, so an Application
	// that is missing there has been renamed.
	type placedGenerator struct {
		generatorKey
		cluster string
	}
	gains := map[placedGenerator]bool{}
	deployed := slices.DeleteFunc(slices.Clone(c.pairs), func(p *unitPair) bool { return p.Node().Parent == nil })
	for _, p := range deployed {
		// A generator that fails appears as a unit that its ApplicationSet owns, with no Generator set.
		if n := p.Before; n != nil && n.Deployment.Generator == nil && !p.IsUntouched {
			failsBefore[generatorOf(n)] = true
		}
		if n := p.After; n != nil {
			key := generatorOf(n)
			remains[key], failsAfter[key] = true, failsAfter[key] || n.Deployment.Generator == nil && !p.IsUntouched
			if p.Before == nil {
				gains[placedGenerator{key, n.Cluster}] = true
			}
		}
	}
	for _, p := range deployed {
		n := p.Node()
		switch key := generatorOf(n); {
		case n.Deployment.Generator == nil || p.Before != nil && p.After != nil:
		case p.After == nil && failsAfter[key], p.Before == nil && failsBefore[key]:
			// The unknown entry for the ApplicationSet gives the reason.
			p.isDoubted = true
		case p.After == nil && n.Deployment.IsAssumed && remains[key] && !gains[placedGenerator{key, n.Cluster}]:
			unknown := c.unknownOf(p)
			unknown.Reason = "nothing shows this cluster any more, but it may still be selected; list the clusters in " + source.ConfigFile
			p.isDoubted, c.after.Unknown = true, append(c.after.Unknown, unknown)
		}
		if p.isDoubted {
			// The unit is put on both sides, so that it shows as neither new nor deleted.
			p.Before, p.After = n, n
		}
	}
}

// doubtDescendants keeps a unit from showing as new or deleted if one side lacks it only because a unit that deploys it
// cannot be built there. The unknown entry for the failed unit gives the reason.
func (c *comparison) doubtDescendants() {
	failsBefore, failsAfter := map[reach.Key]bool{}, map[reach.Key]bool{}
	for _, p := range c.pairs {
		switch {
		case p.Before != nil && p.After != nil:
			failsBefore[reach.KeyOf(p.After)], failsAfter[reach.KeyOf(p.Before)] = p.isDoubted || failure(p.Earlier) != nil, p.isDoubted || failure(p.Later) != nil
		// An entry point that deploys itself is a unit only on the side where it cannot be built. On the other side, its
		// own Application or Kustomization has replaced it.
		case c.after.options.Partial && failure(p.Earlier) != nil:
			failsBefore[reach.KeyOf(p.Before)] = true
		case c.after.options.Partial && failure(p.Later) != nil:
			failsAfter[reach.KeyOf(p.After)] = true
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

// doubtTop lists as unknown each Flux or Argo CD object that deploys a folder outside the named path, when the top of the
// repository is not known. That folder was not compared, and may have changed.
func (c *comparison) doubtTop() {
	for _, p := range c.pairs {
		if p.IsUntouched && p.After.Parent != nil && p.After.Survey().IsAboveTop {
			unknown := c.unknownOf(p)
			unknown.From, unknown.To = "", ""
			unknown.Reason = "its folder is above " + c.after.Top + ", and nothing says where the repository starts; name the top folders of the two sides"
			c.after.Unknown = append(c.after.Unknown, unknown)
		}
	}
}

package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
)

// These limits stop Flux and Argo CD objects that deploy more such objects without end.
const (
	maxUnits  = 20_000
	maxDepth  = 20
	maxRounds = 8
)

// Follow finds the Flux and Argo CD objects in the discovered units, and adds the units that they deploy. A candidate
// whose key is in abandoned is never used as an entry point. Follow returns an error if a limit is passed or the context
// ends.
//
// A deployer may take values from an object that is found only later, so Follow goes in rounds
// until one gives the same units as the last.
func (g *Graph) Follow(ctx context.Context, abandoned map[string]bool) error {
	tiers, err := g.rankCandidates(ctx, abandoned)
	if err != nil || len(tiers) == 0 {
		g.deployed, g.roots, g.claims = nil, nil, nil
		return err
	}
	var last *round
	var unsettled *Node
	for range maxRounds {
		r := &round{Graph: g, objects: newIndex(last), claims: claims{}, trees: map[*Node][]*Node{}}
		if err := r.run(ctx, tiers); err != nil {
			return err
		}
		if unsettled = r.firstChangeFrom(last); unsettled == nil {
			g.deployed, g.roots, g.claims = r.nodes(), r.live, r.claims
			return nil
		}
		last = r
	}
	return diag.ErrorAt(unsettled.Position(),
		"deployers pass the limit of %d rounds of taking values from what others deploy, at %s; look for values that depend on themselves, or exclude it",
		maxRounds, unsettled.Name)
}

// firstChangeFrom returns a unit that differs between the last round and this one. It returns nil if another round would
// change nothing.
func (r *round) firstChangeFrom(last *round) *Node {
	if !r.looksUp {
		return nil
	}
	now := r.nodes()
	if last == nil {
		return r.live[0]
	}
	then := last.nodes()
	for i, n := range now {
		if i >= len(then) || n.Work != then[i].Work {
			return n
		}
	}
	if len(then) > len(now) {
		return then[len(now)]
	}
	return nil
}

// round is one pass over all the deployers.
type round struct {
	*Graph
	objects *index
	// live has the roots that no other root deploys. trees has the nodes under each root. claims has the files that those
	// nodes read.
	live   []*Node
	trees  map[*Node][]*Node
	claims claims
	count  int
	// looksUp is set if a deployer has looked up another object, so that a further round may give other units.
	looksUp bool
}

func (r *round) nodes() (nodes []*Node) {
	for _, root := range r.live {
		nodes = append(nodes, r.trees[root]...)
	}
	return nodes
}

func (r *round) run(ctx context.Context, tiers [][]*Node) error {
	for _, tier := range tiers {
		tier = slices.DeleteFunc(slices.Clone(tier), func(n *Node) bool { return r.isClaimed(n, r.claims) })
		if err := source.Work(ctx, r.Builder.Progress, tier, func(_ int, n *Node) []*Node {
			// The build is kept, since another candidate in this tier may turn out to deploy the same folder.
			r.Builder.KeepBuild(n.Unit)
			n.Build()
			return nil
		}); err != nil {
			return err
		}
		for _, root := range tier {
			if r.isClaimed(root, r.claims) {
				continue
			}
			if err := r.addRoot(ctx, root); err != nil {
				return err
			}
		}
	}
	// The next round may look up objects in every unit, and not only in those that are deployed.
	r.objects = newIndex(nil)
	r.deployed, r.roots, r.Graph.claims = r.nodes(), r.live, r.claims
	if r.looksUp {
		r.objects.add(r.Nodes()...)
	}
	return nil
}

// addRoot adds the units that a root deploys. It drops each earlier root that one of those units turns out to build.
func (r *round) addRoot(ctx context.Context, root *Node) error {
	if root.Deployment == nil {
		root.Cluster = r.clusterOf(root)
	}
	tree, err := r.grow(ctx, root)
	if err != nil {
		return err
	}
	own := claims{}
	for _, n := range tree {
		r.addClaims(own, n)
	}
	if root.Kind == source.Deployed && !root.IsGuess {
		r.addClaims(own, root)
	}
	kept := slices.DeleteFunc(slices.Clone(r.live), func(earlier *Node) bool { return r.isClaimed(earlier, own) })
	if len(kept) < len(r.live) {
		for path, by := range r.claims {
			if r.claims[path] = slices.DeleteFunc(by, func(n *Node) bool { return !slices.Contains(kept, n.Root) }); len(r.claims[path]) == 0 {
				delete(r.claims, path)
			}
		}
	}
	kept = append(kept, root)
	r.live, r.trees[root] = kept, tree
	for path, by := range own {
		r.claims[path] = append(r.claims[path], by...)
	}
	return nil
}

// grow returns the nodes under a root, level by level. A Flux or Argo CD object that turns up again from the same file is
// followed only once. An object that deploys itself therefore causes no loop.
func (r *round) grow(ctx context.Context, root *Node) (tree []*Node, err error) {
	seen := map[string][]string{}
	for depth, level := 0, []*Node{root}; len(level) > 0; depth++ {
		if r.count += len(level); r.count > maxUnits || depth > maxDepth {
			return nil, tooMany(level[0])
		}
		r.objects.add(level...)
		var owners []placed
		if owners, err = r.ownersIn(ctx, level, seen); err != nil {
			return nil, err
		}
		expanded, children := make([]*expansion, len(owners)), make([][]*Node, len(owners))
		if err := source.Work(ctx, r.Builder.Progress, owners, func(i int, owner placed) []placed {
			expanded[i] = r.expand(owner)
			children[i] = r.childrenOf(ctx, owner, expanded[i])
			return nil
		}); err != nil {
			return nil, err
		}
		r.looksUp = r.looksUp || slices.ContainsFunc(expanded, func(e *expansion) bool { return len(e.answers) > 0 })
		if depth == 0 {
			r.yieldToSelf(ctx, owners, children, seen)
		}
		level = slices.Concat(children...)
		tree = append(tree, level...)
	}
	return tree, nil
}

// placed is a deployer's object, and the unit that holds it.
type placed struct {
	object *manifest.Object
	in     *Node
	// suffix is added to the keys of the object's units if another file has a deployer of the same name.
	suffix string
}

func (r *round) ownersIn(ctx context.Context, level []*Node, seen map[string][]string) (owners []placed, err error) {
	found := make([][]*manifest.Object, len(level))
	err = source.Work(ctx, r.Builder.Progress, level, func(i int, n *Node) []*Node {
		if len(r.deployerKindsIn(n)) > 0 {
			found[i] = r.deployersIn(n, r.claims)
		}
		return nil
	})
	for i, n := range level {
		for _, object := range found[i] {
			key, file := keyOf(object, n.Namespace, n.Cluster), r.fileOf(object)
			if slices.Contains(seen[key], file) {
				continue
			}
			owner := placed{object: object, in: n}
			if len(seen[key]) > 0 {
				owner.suffix = " in " + file
			}
			seen[key], owners = append(seen[key], file), append(owners, owner)
		}
	}
	return owners, err
}

// keyOf returns the key of a deployer, given the namespace and cluster of the unit that holds it.
func keyOf(owner *manifest.Object, namespace, cluster string) string {
	key := kinds.Resolve(owner.ID(), namespace).String()
	if cluster != "" {
		key += " on " + cluster
	}
	return key
}

func (r *round) childrenOf(ctx context.Context, owner placed, e *expansion) (children []*Node) {
	repeats := map[string]int{}
	for i := range e.units {
		unit := &e.units[i]
		key := keyOf(unit.Owner, owner.in.Namespace, owner.in.Cluster) + owner.suffix
		if repeats[key]++; repeats[key] > 1 {
			key += fmt.Sprintf(" (%d)", repeats[key])
		}
		child := r.nodeWith(ctx, e.fingerprints[i], source.Unit{
			Kind: source.Deployed, Name: kinds.Resolve(unit.Owner.ID(), owner.in.Namespace).String(), Deployment: unit,
			Cluster: cmp.Or(unit.Cluster, owner.in.Cluster), Namespace: unit.Namespace,
		}.AmongOthers(), key)
		child.Parent, child.Root, child.found = owner.in, owner.in.Root, e.read
		children = append(children, child)
	}
	return children
}

func tooMany(n *Node) error {
	return diag.ErrorAt(n.Position(),
		"deployers pass the limit of %d units, or of %d levels, at %s; look for a generator or chart that makes more of itself, or exclude it",
		maxUnits, maxDepth, n.Name)
}

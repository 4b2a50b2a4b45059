// Package graph finds what deploys what. It uses these terms:
//
// A candidate is a unit that was found by searching folders, such as a kustomization. A deployer is a Flux or Argo CD
// object that deploys other units, such as an Application. The deployer of a unit is also called its owner. A root, or
// entry point, is a candidate whose deployers are followed. A deployed unit claims the files that it reads, and a
// candidate whose files are claimed is dropped.
//
// The graph builds a unit only if it must look at the unit's objects.
package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/suggest"
	"github.com/kascade/kascade/internal/workspace"
)

// Graph holds the units of one tree of files.
type Graph struct {
	Builder *source.Builder
	// reuseWork, if set, returns the [Work] with a fingerprint from the graph on the other side of a plan. It returns nil
	// if there is none, or if the change touches that work's inputs. See [Change.ShareWork].
	reuseWork func(fingerprint string) *Work
	// hasSamePaths is set if the other graph has each file at the same path, as a work tree and its revision do.
	hasSamePaths bool
	// reuseExpansions, if set, returns the other graph's expansions of a deployer that read no changed file.
	reuseExpansions func(key expansionKey) []*expansion
	// KeyOf, if set, turns the name of a folder's unit into its [Node.Key].
	KeyOf func(name string) string
	Notes []diag.Diagnostic
	// Unread is set by [Open] if the pipeline or some of the paths cannot be read.
	Unread error

	// candidates has a node for each [source.Root] in the config file, and for each unit that was found by searching folders.
	candidates []*Node
	// roots are the candidates whose deployers are followed. deployed has every node that they deploy, directly or indirectly.
	deployed, roots []*Node
	claims          claims
	works           memo.Map[string, *Work]
	expansions      memo.Map[expansionKey, *expansions]
	fallbacks       memo.Map[*Node, *Node]
	anchors         memo.Map[*Node, string]
	reads           memo.Map[*Work, []string]
	relatives       memo.Map[string, string]
	// sameCRDs remembers whether another graph was given the same CRDs as this one, since CRDs are slow to compare.
	sameCRDs memo.Map[*Graph, bool]
}

// Open returns the graph of the units under the paths, and of everything that those units deploy. If some input cannot be
// read, Open stores the error in [Graph.Unread] and goes on. keyOf may be nil; see [Graph.KeyOf].
func Open(ctx context.Context, options source.Options, paths []string, keyOf func(name string) string) (*Graph, error) {
	g, err := New(options)
	if err == nil {
		g.KeyOf = keyOf
		err = g.Discover(ctx, paths)
	}
	if err != nil && !errors.As(err, new(*diag.Diagnostic)) {
		return nil, err
	}
	g.Unread = err
	return g, g.Follow(ctx, nil)
}

// OpenStrictly is like [Open], but input that cannot be read is an error.
func OpenStrictly(ctx context.Context, options source.Options, paths []string) (*Graph, error) {
	g, err := Open(ctx, options, paths, nil)
	if err != nil {
		return nil, err
	}
	return g, g.Unread
}

// New returns an empty graph. It returns an error if [source.Options.Pipeline] cannot be read.
func New(options source.Options) (*Graph, error) {
	options.FollowDeployers = true
	if options.Files != nil && !options.AllowExec && !options.EnableHelm && !options.AllowRemote {
		options.Files = workspace.Remember(options.Files)
	}
	builder, err := source.NewBuilder(options)
	return &Graph{Builder: builder}, err
}

// Discover finds the units under the paths. If a path cannot be read, the error holds a [diag.Diagnostic] for it, and the
// other paths are still searched.
func (g *Graph) Discover(ctx context.Context, paths []string) error {
	units, notes, err := g.Builder.Discover(paths)
	g.Notes = notes
	for _, unit := range slices.Concat(g.Builder.DeclaredUnits(paths), units) {
		key := g.keyOfFolder(unit.Name)
		if root, _ := source.RootOf(unit); root.ReleaseName != "" {
			key += " as " + root.ReleaseName
		}
		if unit.Namespace != "" {
			key += " in " + unit.Namespace
		}
		if unit.Cluster != "" {
			key += " for " + unit.Cluster
		}
		if n := g.newNode(ctx, unit, key); unit.Kind == source.Plain {
			g.candidates = append(g.candidates, g.splitPlain(n)...)
		} else {
			g.candidates = append(g.candidates, n)
		}
	}
	return err
}

func (g *Graph) keyOfFolder(name string) string {
	if g.KeyOf == nil {
		return name
	}
	return g.KeyOf(name)
}

// CheckClusters returns an error if the user has asked for a cluster that none of the nodes goes to.
func CheckClusters(asked []string, nodes []*Node) error {
	var known []string
	for _, n := range nodes {
		if n.Cluster != "" && !slices.Contains(known, n.Cluster) {
			known = append(known, n.Cluster)
		}
	}
	for _, name := range asked {
		if len(known) == 0 {
			return fmt.Errorf("--cluster %q: nothing here names a cluster; see kascade units", name)
		} else if !slices.Contains(known, name) {
			return fmt.Errorf("--cluster %q: nothing is deployed to it; %s", name, suggest.Remedy(name, known))
		}
	}
	return nil
}

// AddKustomization returns a new node for a kustomization that discovery left out because other kustomizations use it as a
// base.
func (g *Graph) AddKustomization(ctx context.Context, dir, key string) *Node {
	return g.newNode(ctx, source.Unit{Kind: source.Kustomization, Name: g.Builder.Workspace().Name(dir), Dir: dir}.AmongOthers(), key)
}

// Nodes returns the deployed units, and the candidates that no deployed unit claims. Call it after [Graph.Follow].
//
// A plan passes the graph of its other side in others. A candidate that is claimed there is left out too, since the change
// either starts or stops deploying it.
func (g *Graph) Nodes(others ...*Graph) (nodes []*Node) {
	isClaimed := func(path string, n *Node) bool {
		if slices.Contains(g.roots, n) && slices.ContainsFunc(others, func(other *Graph) bool { return g.losesSelf(other, path, n) }) {
			return false
		}
		return g.claims.holds(path, n) || !slices.Contains(g.roots, n) && slices.ContainsFunc(others, func(other *Graph) bool {
			// A file that only the other graph claims is left out too, with two exceptions. It stays if it is part of an entry
			// point there. It also stays if it cannot be read in this graph, since its error must be reported.
			return other.claims.holds(path, n) && !other.hasRootWith(n.Key, path) && !g.hasFaultIn(n, path)
		})
	}
	isDeployed := len(g.claims) > 0 || slices.ContainsFunc(others, func(other *Graph) bool { return len(other.claims) > 0 })
	for _, n := range g.candidates {
		if !isDeployed {
			nodes = append(nodes, n)
			continue
		}
		if n.Kind == source.Plain {
			n = g.only(n, func(file source.File) bool { return !isClaimed(g.fromTop(file.Resolved), n) })
		} else if isClaimed(g.anchor(n), n) {
			n = nil
		}
		if n != nil {
			nodes = append(nodes, n)
		}
	}
	return append(nodes, g.deployed...)
}

// Displaced returns the keys of the candidates that another root's deployers build.
func (g *Graph) Displaced() map[string]bool {
	keys := map[string]bool{}
	for _, n := range g.candidates {
		if !slices.Contains(g.roots, n) && g.isClaimed(n, g.claims) {
			keys[n.Key] = true
		}
	}
	return keys
}

// IsRoot reports whether the candidate with this key is an entry point.
func (g *Graph) IsRoot(key string) bool {
	return slices.ContainsFunc(g.roots, func(n *Node) bool { return n.Key == key })
}

// hasRootWith reports whether the candidate with this key is an entry point that has the file at path. For plain manifests
// the key is not enough, since one key can stand for other files on each side of a plan. For example, once a folder holds a
// deployer, [Graph.splitPlain] moves the files of its subfolders to another unit.
func (g *Graph) hasRootWith(key, path string) bool {
	isAtPath := func(file source.File) bool { return g.fromTop(file.Resolved) == path }
	return slices.ContainsFunc(g.roots, func(n *Node) bool {
		return n.Key == key && (n.Kind != source.Plain || slices.ContainsFunc(n.files, isAtPath))
	})
}

// DeploysItself reports whether the root with this key is built by a deployer that it holds.
func (g *Graph) DeploysItself(key string) bool {
	return slices.ContainsFunc(g.roots, func(n *Node) bool { return n.Key == key && g.isClaimed(n, g.claims) })
}

// NotesLeft returns the notes of discovery, except those on files that a deployer turned out to read.
func (g *Graph) NotesLeft() []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(g.Notes), func(note diag.Diagnostic) bool {
		if len(g.claims) == 0 {
			return false
		}
		path := g.Builder.Workspace().PathOf(note.File)
		if file, found := kustomize.FileIn(g.Builder.Workspace().Files(), path); found {
			path = file
		}
		return g.claims[g.relative(path)] != nil
	})
}

// Fallbacks returns the candidates whose files a deployed unit has claimed. If the deployed unit cannot be built, the
// caller builds these instead, so that an error in their own files is still reported.
func (g *Graph) Fallbacks(ctx context.Context, failed *Node) []*Node {
	own := claims{}
	g.addClaims(own, failed)
	return g.candidatesIn(ctx, own, failed.Key)
}

// candidatesIn returns the candidates whose files are in own. Of plain manifests it returns only the claimed files,
// except Helm values, which would be reported as unused. key is the key of the unit that made the claims.
func (g *Graph) candidatesIn(ctx context.Context, own claims, key string) (nodes []*Node) {
	for _, n := range g.candidates {
		switch {
		case n.Kind == source.Plain:
			if part := g.only(n, func(file source.File) bool { return own[g.fromTop(file.Resolved)] != nil && !n.takesForValues(file) }); part != nil {
				part.Key = key + " as plain manifests"
				nodes = append(nodes, part)
			}
		case n.Kind == source.Kustomization && own[g.anchor(n)] != nil:
			nodes = append(nodes, g.fallbacks.Get(n, func() *Node {
				lenient := g.newNode(ctx, n.Lenient(), n.Key+" by itself")
				lenient.Key = n.Key
				return lenient
			}))
		}
	}
	return nodes
}

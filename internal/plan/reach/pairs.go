package reach

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// Pair is one unit before and after a change.
type Pair struct {
	// Name is the same on both sides, and no other pair has it.
	Name string
	// Before or After is nil if that side lacks the unit.
	Before, After *graph.Node
	// Earlier and Later are the builds of Before and After. Both are nil if the unit was not built. Outline then predicts
	// its objects.
	Earlier, Later *graph.Build
	// IsUntouched is set if the unit's inputs are the same on both sides. Such a unit is built at most once.
	IsUntouched bool
	Outline     *kustomize.Outline
	// EarlierServer and LaterServer describe the API server on each side. They are used to validate the unit's changed
	// objects.
	EarlierServer, LaterServer apiserver.Cluster
}

// Node returns the unit after the change or, if it is gone, before it.
func (p *Pair) Node() *graph.Node { return cmp.Or(p.After, p.Before) }

// Key identifies a unit within its side. A unit has the same key on both sides unless its entry point is renamed.
type Key struct {
	kind      source.Kind
	root, key string
}

// KeyOf returns a unit's key.
func KeyOf(n *graph.Node) Key {
	if n.Parent == nil {
		return Key{n.Kind, "", n.Key}
	}
	return Key{n.Kind, n.Root.Key, n.Key}
}

// pairNodes pairs the units of two sides. It first matches units that have the same entry point and key. An entry point's
// folder may have been renamed, so it then matches the rest by key alone, if exactly one unit on each side has that key.
func pairNodes(before, after []*graph.Node) (pairs []*Pair) {
	byKey, loose := map[Key]*Pair{}, map[Key][]*Pair{}
	for _, n := range after {
		byKey[KeyOf(n)] = &Pair{After: n}
		pairs = append(pairs, byKey[KeyOf(n)])
	}
	for _, n := range before {
		if p := byKey[KeyOf(n)]; p != nil && p.Before == nil {
			p.Before = n
		} else {
			pairs = append(pairs, &Pair{Before: n})
		}
	}
	for _, p := range pairs {
		if key := (Key{kind: p.Node().Kind, key: p.Node().Key}); p.Before == nil || p.After == nil {
			loose[key] = append(loose[key], p)
		}
	}
	for _, two := range loose {
		if len(two) == 2 && two[0].Before == nil && two[1].After == nil {
			two[0].Before, two[1].Before = two[1].Before, nil
		}
	}
	pairs = slices.DeleteFunc(pairs, func(p *Pair) bool { return p.Node() == nil })
	nameAll(pairs)
	return pairs
}

func nameAll(pairs []*Pair) {
	uses := map[string]int{}
	for _, p := range pairs {
		uses[p.Node().Key]++
	}
	for _, p := range pairs {
		if p.Name = p.Node().Key; uses[p.Name] > 1 && p.Node().Parent != nil {
			p.Name += " from " + p.Node().Root.Key
		}
	}
}

// keepBases handles a kustomization that is a unit on only one side, because on the other side an overlay uses it as a
// base. If both sides have that overlay, keepBases adds the missing unit, so that the kustomization does not seem to be
// created or deleted.
func (c *search) keepBases(ctx context.Context, pairs []*Pair) {
	onBoth := map[string]bool{}
	for _, p := range pairs {
		onBoth[p.Name] = p.Before != nil && p.After != nil
	}
	for _, p := range pairs {
		lacking, top, node := c.Before, c.BeforeDir, &p.Before
		if p.After == nil {
			lacking, top, node = c.After, c.AfterDir, &p.After
		}
		if *node != nil || p.Node().Kind != source.Kustomization || top == "" {
			continue
		}
		dir := filepath.Join(top, p.Name)
		if file, found := kustomize.FileIn(lacking.Builder.Workspace().Files(), dir); found &&
			slices.ContainsFunc(lacking.UsersOf(file), func(user *graph.Node) bool { return onBoth[user.Key] }) {
			*node = lacking.AddKustomization(ctx, dir, p.Name)
		}
	}
}

// buildOnce builds an untouched unit, and uses the result for both sides.
func (p *Pair) buildOnce() { p.Earlier, p.Later, p.Outline = p.After.Build(), p.After.Build(), nil }

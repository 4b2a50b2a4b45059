// Package inventory lists what lint and plan would build, what deploys it, and what is left out.
package inventory

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// Inventory is what was found under some paths.
type Inventory struct {
	// Units are the units that no other unit deploys. Those known to reach a cluster come first.
	Units []*Unit
	// Skipped tells of the files and folders that are in no unit.
	Skipped []diag.Diagnostic
}

// Unit is a set of objects that are built and applied together, such as a kustomization's output. Its field Units has the
// units that it deploys.
type Unit struct {
	Name string
	// Kind says what builds the unit, such as a kustomization, or names the tool that deploys it.
	Kind               string
	Cluster, Namespace string
	// At is where the unit is declared, and Source what it is built from.
	At          manifest.Position
	Source      string
	Assumptions []string
	// Problem says why the unit cannot be built. Omitted lists the parts that its build leaves out.
	Problem string
	Omitted []*diag.Unavailable
	// Objects is nil unless the units were built.
	Objects []*manifest.Object
	// Owner is the object that deploys the unit. It is nil unless the units were built.
	Owner *manifest.Object
	Units []*Unit
}

// Take finds the units under the paths. If build is set, it builds them all. Otherwise it builds only those that it must
// read to find out what deploys what.
func Take(ctx context.Context, paths []string, options source.Options, build bool) (*Inventory, error) {
	g, err := graph.OpenStrictly(ctx, options, paths)
	if err != nil {
		return nil, err
	}
	nodes := g.Nodes()
	units := make([]*Unit, len(nodes))
	if err := source.Work(ctx, g.Builder.Progress, nodes, func(i int, n *graph.Node) []*graph.Node {
		units[i] = describe(n, build)
		return nil
	}); err != nil {
		return nil, err
	}
	inventory := &Inventory{Skipped: g.NotesLeft()}
	type key struct{ root, node string }
	byNode := map[key]*Unit{}
	for i, n := range nodes {
		byNode[key{n.Root.Key, n.Key}] = units[i]
		if n.Kind == source.Plain {
			inventory.Skipped = append(inventory.Skipped, n.Build().Notes...)
		}
		// A parent is missing from nodes if it is an entry point that one of its own deployers builds, as Flux's flux-system
		// folder is. Its children are then listed at the top level.
		if parent := n.Parent; parent != nil && byNode[key{parent.Root.Key, parent.Key}] != nil {
			holder := byNode[key{parent.Root.Key, parent.Key}]
			holder.Units = append(holder.Units, units[i])
		} else {
			inventory.Units = append(inventory.Units, units[i])
		}
	}
	slices.SortStableFunc(inventory.Units, func(a, b *Unit) int { return a.rank() - b.rank() })
	noteUndeployed(inventory.Units)
	return inventory, nil
}

// rank puts the units that are known to reach a cluster before those that only may.
func (u *Unit) rank() int {
	if len(u.Units) > 0 || u.Source != "" || u.Kind == declaredRoot {
		return 0
	}
	return 1
}

// noteUndeployed marks the folders that nothing deploys, if other units are deployed. The units must be sorted by rank.
func noteUndeployed(units []*Unit) {
	for _, unit := range units {
		if unit.rank() > units[0].rank() && unit.Kind != guessedChart {
			unit.Assumptions = append(unit.Assumptions, "nothing here deploys it, but something else may, so it is checked")
		}
	}
}

const (
	guessedChart = "chart"
	declaredRoot = "declared root"
)

func describe(n *graph.Node, build bool) *Unit {
	survey := n.Survey()
	unit := &Unit{Name: n.Name, Kind: string(n.Kind), Cluster: n.Cluster, Namespace: n.Namespace, At: n.Position()}
	if d := n.Deployment; d != nil {
		unit.Source, unit.Kind = d.Source, string(d.Policy.Tool)
		unit.Assumptions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Assumptions, survey.Assumptions))))
	}
	switch {
	case n.IsGuess:
		unit.Kind, unit.Source = guessedChart, ""
		unit.Assumptions = append(unit.Assumptions, "nothing here deploys it, so it is built with its own values")
	case n.Deployment != nil && n.Parent == nil:
		unit.Kind, unit.Source = declaredRoot, ""
	}
	built := n.Built()
	if build {
		built = n.Build()
		unit.Owner, unit.Objects = n.Owner(), append([]*manifest.Object{}, built.Objects...)
	}
	if built == nil {
		built = &graph.Build{Outcome: &source.Outcome{Omitted: survey.Omitted}, Err: survey.Err}
	}
	if unit.Omitted = built.Omitted; built.Err != nil {
		unit.Problem = built.Reason()
	}
	return unit
}

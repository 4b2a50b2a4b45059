package graph

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/workspace"
	"github.com/kascade/kascade/internal/workspace/treediff"
)

// Change compares the graphs from before and after a change, and tells which units are the same in both.
type Change struct {
	Before, After *Graph
	// Difference tells which files have changed. It takes paths as the later graph has them.
	Difference *treediff.Difference
	// DistrustSurveys makes Change build each unit to find out which files it reads. By default it relies on the unit's
	// [source.Survey], which predicts those files.
	DistrustSurveys bool
}

// ShareWork lets the Before graph reuse the After graph's builds of the units that have not changed.
func (c Change) ShareWork() {
	if c.DistrustSurveys || !c.hasSameRepository() {
		return
	}
	c.Before.hasSamePaths = c.Difference.HasSamePaths()
	c.Before.reuseWork = func(fingerprint string) *Work {
		if work := c.After.works.Known(fingerprint); work != nil && c.hasSameInputs(work) {
			return work
		}
		return nil
	}
	before, after := c.Before.Builder, c.After.Builder
	if !reflect.DeepEqual(before.Clusters, after.Clusters) || !reflect.DeepEqual(before.DefaultCluster, after.DefaultCluster) {
		return
	}
	// The key holds a pointer to a Flux or Argo CD object. It therefore matches only if both graphs got that object from
	// one shared build.
	c.Before.reuseExpansions = func(key expansionKey) []*expansion {
		all := cmp.Or(c.After.expansions.Known(key), &expansions{})
		return slices.DeleteFunc(slices.Clone(all.known), func(e *expansion) bool { return c.Difference.Reaches(e.inputs) })
	}
}

// IsUntouched reports whether a unit is sure to give the same objects in both graphs. It builds the unit only if a survey
// cannot tell. It is always false for plain manifests, since their inputs do not show that a file was added or removed.
func (c Change) IsUntouched(before, after *Node) bool {
	return after.Kind != source.Plain && before.Fingerprint == after.Fingerprint && c.hasSameInputs(after.Work) &&
		(after.Kind != source.Deployed || c.hasSameRepository() || c.readSameFiles(before, after))
}

func (c Change) hasSameInputs(work *Work) bool {
	survey := work.Survey()
	if !c.After.Builder.HasSamePipeline(c.Before.Builder) || c.Difference.Reaches(survey.Inputs) {
		return false
	}
	// A function reads the given CRDs to decide what it may write, and those CRDs are not among a unit's inputs.
	if !c.hasSameCRDs() && len(work.Build().Functions) > 0 {
		return false
	}
	return survey.Complete && !c.DistrustSurveys || !work.Build().Impure && !c.Difference.Reaches(work.Build().Inputs)
}

func (c Change) hasSameCRDs() bool {
	return c.After.sameCRDs.Get(c.Before, func() bool { return c.After.Builder.CRDs.Equal(c.Before.Builder.CRDs) })
}

// hasSameRepository reports whether a deployer's URL and path lead to the same folder in both graphs.
func (c Change) hasSameRepository() bool {
	before, after := c.Before.Builder, c.After.Builder
	return slices.Equal(before.Repository.Declared, after.Repository.Declared) && slices.Equal(before.Repository.URLs(), after.Repository.URLs()) &&
		c.Difference.Translate(after.ResolvedTop()) == before.ResolvedTop()
}

// readSameFiles reports whether a unit's paths lead to corresponding files in both graphs.
func (c Change) readSameFiles(before, after *Node) bool {
	filesOf := func(n *Node, place func(string) string) map[string]bool {
		files := map[string]bool{}
		for _, input := range n.Survey().Inputs {
			if input.Aspect != workspace.Presence {
				files[c.Before.Builder.Workspace().Resolve(place(input.Path))] = true
			}
		}
		return files
	}
	return maps.Equal(filesOf(before, workspace.Absolute), filesOf(after, c.Difference.Translate))
}

// Fallbacks is like [Graph.Fallbacks], for both sides of one unit. before may be nil. Each side gets the candidates that
// the unit claims on either side. Otherwise a folder would seem to be new when the change only points the unit at it.
func (c Change) Fallbacks(ctx context.Context, before, after *Node) (earlier, later []*Node) {
	own := claims{}
	if c.After.addClaims(own, after); before != nil {
		c.Before.addClaims(own, before)
	}
	return c.Before.candidatesIn(ctx, own, after.Key), c.After.candidatesIn(ctx, own, after.Key)
}

// WithoutPruned takes the later graph's nodes, and drops each entry point that its own deployer stops applying. An example is
// Flux's flux-system folder, when the cluster's kustomization no longer lists it. Nothing else applies those objects, so
// they must not seem to move to a new owner. Of plain manifests, it drops only the files that the deployer applied.
func (c Change) WithoutPruned(later []*Node) (kept []*Node) {
	for _, n := range later {
		if n.Parent == nil && c.stopsApplyingItself(n.Key) {
			if n.Kind == source.Plain {
				n = c.After.only(n, func(file source.File) bool { return c.Before.claims[c.After.fromTop(file.Resolved)] == nil })
			} else {
				n = nil
			}
		}
		if n != nil {
			kept = append(kept, n)
		}
	}
	return kept
}

// stopsApplyingItself reports whether the entry point with this key holds a deployer that applied itself before the change,
// and no longer applies itself after it. A deployer whose unit fails to build after the change does not count.
func (c Change) stopsApplyingItself(key string) bool {
	return c.After.IsRoot(key) && !c.After.DeploysItself(key) && slices.ContainsFunc(c.Before.deployed, func(was *Node) bool {
		return was.HoldsOwner && was.Root.Key == key && slices.ContainsFunc(c.After.deployed, func(is *Node) bool {
			return is.Key == was.Key && is.Root.Key == key && !is.HoldsOwner && is.Build().Err == nil
		})
	})
}

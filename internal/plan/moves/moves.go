// Package moves adds a note to each change that rests on a guess at which cluster or namespace an object goes to.
package moves

import (
	"path"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
)

const planAlone = "this does not happen there: plan that folder alone"

// NoteGuesses adds a note to each change whose effect depends on a guess at the cluster or namespace of its [match.Unit].
func NoteGuesses(set *change.Set) {
	s := findSurvivors(set.Pairs)
	for _, p := range set.Pairs {
		switch c := set.ChangeOf(p); {
		case c == nil || p.Local:
		case set.After.Bases[p.Before.AppliedWith]:
			c.Note(p.Before.AppliedWith + " is now a base of another kustomization, and so is not planned by itself; if it is still applied directly, " + planAlone)
		case set.Before.Bases[p.After.AppliedWith]:
			c.Note(p.After.AppliedWith + " was a base of another kustomization, and so was not planned by itself; if it was applied directly, " + planAlone)
		case p.Before.Object == nil:
		case p.After.Object == nil:
			// If a Flux or Argo CD object deploys the unit, its cluster and namespace are known, and no note is needed.
			if c.Effect == effect.Delete && p.Before.In.Owner == nil {
				s.noteDeletion(c)
			}
		case p.Before.Unit != p.After.Unit && p.Before.Unit != "." && !p.Before.In.SharesCluster(p.After.In):
			c.Note("it is compared with its definition in " + p.Before.Unit + "; if that went to another cluster, it is deleted there and created here")
		}
	}
}

// survivors indexes the objects that exist after the change, to find where a deleted object may have moved.
type survivors struct {
	// beside has the objects for which [match.Pair.Shared] is set, by unit and ID. It shows whether the unit of a
	// deleted object still defines that object in another file.
	beside  map[match.Address]*match.Pair
	created map[manifest.ID]*match.Pair
	// placed has the new objects that have a namespace, by their ID with the namespace left out.
	placed map[manifest.ID]*match.Pair
}

func findSurvivors(pairs []*match.Pair) survivors {
	s := survivors{map[match.Address]*match.Pair{}, map[manifest.ID]*match.Pair{}, map[manifest.ID]*match.Pair{}}
	for _, p := range slices.Backward(pairs) { // Going backwards leaves the first pair of each key in the maps.
		if p.Local || p.After.Object == nil {
			continue
		}
		if p.Shared {
			s.beside[match.Address{Unit: p.After.AppliedWith, ID: p.ID}] = p
		}
		if p.Before.Object == nil {
			s.created[p.ID] = p
			if p.ID.Namespace != "" {
				s.placed[p.ID.WithoutNamespace()] = p
			}
		}
	}
	return s
}

// noteDeletion adds a note if an object that shows as deleted may only have moved to another file, unit or namespace.
func (s survivors) noteDeletion(c *change.Change) {
	gone := c.Pair
	namesake := s.created[gone.ID.WithoutNamespace()]
	if gone.ID.Namespace == "" {
		namesake = s.placed[gone.ID]
	}
	switch duplicate, moved := s.beside[match.Address{Unit: gone.Before.AppliedWith, ID: gone.ID}], s.created[gone.ID]; {
	case duplicate != nil:
		c.Note("it is still defined in " + duplicate.After.Object.File() + ", and stays if that goes to the same cluster")
	case moved != nil && (moved.Cluster() == "" || c.Cluster == ""):
		c.Note("it is now defined in " + moved.After.Unit + "; if that goes to the same cluster, it is updated and not deleted")
	case namesake != nil:
		namespace := gone.ID.Namespace + namesake.ID.Namespace
		c.Note("if objects with no namespace land in " + namespace + ", it is not deleted; pass --namespace " + namespace)
	}
}

// NoteDuplicates warns of a new definition of an object that its folder already defines. Different folders
// may stand for different clusters, but the files in one folder are most often applied together.
func NoteDuplicates(set *change.Set) {
	type spot struct {
		match.Identity
		unit, folder string
	}
	together := map[spot][]*match.Pair{}
	for _, p := range set.Pairs {
		if p.Shared && !p.Local && p.After.Object != nil && p.After.Object.Name() != "" {
			at := spot{p.Identity, p.After.AppliedWith, path.Dir(p.After.File)}
			together[at] = append(together[at], p)
		}
	}
	for _, duplicates := range together {
		for i, p := range duplicates {
			if p.Before.Object != nil || len(duplicates) == 1 {
				continue
			}
			other := duplicates[0]
			if i == 0 {
				other = duplicates[1]
			}
			set.ChangeOf(p).Note("it is also defined at " + change.Locate(other.After.Object, nil).String() + "; if both go to one cluster, the one applied last overwrites the other")
		}
	}
}

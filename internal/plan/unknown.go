package plan

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// Unknown is a change whose consequences could not be worked out.
type Unknown struct {
	// File is the changed file, or the file that defines Resource.
	File string
	// Resource is the changed object. It is the zero ID if the entry is about a whole file or folder.
	Resource   manifest.ID
	APIVersion string
	Cluster    string
	// From and To are the old and the new value, if one value sums the change up. For a unit, they are the versions of its
	// chart or source, which may be equal. Either may be empty.
	From, To string
	// Reason says why the consequences are not known, and what the user can do about it.
	Reason string
}

// findUnknown returns the changes whose consequences are not known. These are the units that could not be built, the edits
// that tools read in different ways, and the edits that have a [change.Change.Doubt]. A change is listed too if its
// object installs something that kascade cannot see, or if kascade cannot tell what the object's controller does with it.
func findUnknown(unbuilt []Unknown, a *change.Set) []Unknown {
	followed, listed := a.FollowedInstallers(), map[manifest.ID]bool{}
	for _, u := range unbuilt {
		listed[u.Resource] = true
	}
	all := distinct.Union(withoutOrphans(unbuilt, a), findDisputedEdits(a.Pairs))
	for _, c := range a.Changes {
		switch {
		case c.Doubt != "" && c.Effect != effect.Rejected:
			all = append(all, unfollowed(c, c.Doubt))
		case followed[c.Pair] || listed[c.ID] || !reachesItsController(c) || installsNothing(c.Pair):
		case a.Kinds.Of(c.ID.GroupKind).Installs != nil:
			all = append(all, unfollowed(c, "kascade does not know what this "+c.ID.Kind+" installs; render that with its own tool, and plan the output"))
		case c.ControllerUnknown:
			all = append(all, unfollowed(c, "kascade cannot tell what its controller does with this edit; check whether that restarts, replaces or refuses anything"))
		}
	}
	slices.SortStableFunc(all, func(a, b Unknown) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Resource.Compare(b.Resource), cmp.Compare(a.Cluster, b.Cluster))
	})
	return all
}

// withoutOrphans drops the entries for units whose owner leaves Git and stays in the cluster. Such an owner goes on
// deploying what it did, so it does not matter that kascade cannot build that.
func withoutOrphans(unbuilt []Unknown, a *change.Set) []Unknown {
	unbuilt = slices.Clone(unbuilt)
	for _, d := range a.Deployments {
		if c := a.ChangeOf(d.FormerSource); d.After == nil && c != nil && c.Orphaned {
			owner := d.Before.Owner
			unbuilt = slices.DeleteFunc(unbuilt, func(u Unknown) bool {
				return u.File == owner.File() && u.Cluster == d.Before.Cluster && u.Resource == kinds.Resolve(owner.ID(), u.Resource.Namespace)
			})
		}
	}
	return unbuilt
}

// reachesItsController reports whether a change gives the object's controller anything to do. An edit to metadata alone does
// not, and nor does a change that is never applied.
func reachesItsController(c *change.Change) bool {
	return !c.Orphaned && !c.Unapplied && (c.Effect != effect.Update || len(specChanges(c)) > 0)
}

// installsNothing reports whether an object is known to deploy nothing on each side that has it.
func installsNothing(p *match.Pair) bool {
	return kinds.InstallsNothing(p.Latest().Object) && (p.Earlier() == nil || kinds.InstallsNothing(p.Earlier()))
}

func specChanges(c *change.Change) []fields.Change {
	return c.FieldsWhere(func(f change.Field) bool { return !f.Under("metadata", "apiVersion") })
}

func unfollowed(c *change.Change, reason string) Unknown {
	u := Unknown{
		File: c.Pair.Latest().Object.File(), Resource: c.ID, APIVersion: c.APIVersion, Cluster: c.Cluster,
		Reason: reason,
	}
	if changed := specChanges(c); len(changed) == 1 && !changed[0].Hidden && changed[0].Before.IsScalar() && changed[0].After.IsScalar() {
		u.From, u.To = changed[0].Before.Text(), changed[0].After.Text()
	}
	return u
}

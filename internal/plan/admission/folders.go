package admission

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/unfinished"
)

// admitByFolder is like [Checker.admitAll], but allows for plain files that nothing builds or deploys. Their folders, such
// as dev/ and prod/, may go to different clusters. So a refusal of an object in such a file becomes doubtful if it goes away
// when the object's folder is admitted by itself.
func (a *Checker) admitByFolder(z *zone) []admitted {
	found, alone, scopes := a.admitAll(z), map[*match.Pair]admitted{}, map[*match.Unit]unfinished.PolicyScopes{}
	for i, together := range found {
		p, unit := together.pair, together.pair.Latest().In
		if unit.Origin != unfinished.Loose || !isRefused(together.Admitted) && together.noSurge == "" {
			continue
		}
		if scopes[unit] == nil {
			scopes[unit] = unfinished.PolicyScopesOf(unit.Objects)
		}
		if _, isKnown := alone[p]; !isKnown {
			for _, result := range a.admitAll(z.inFolder(folderOf(p), scopes[unit])) {
				alone[result.pair] = result
			}
		}
		if found[i] = alone[p]; isRefused(found[i].Admitted) {
			continue
		}
		for _, problem := range slices.Concat(together.Errors, together.Later) {
			problem.Message = "if the other folders are applied to the same cluster, " + problem.Message
			found[i].Doubtful = append(found[i].Doubtful, problem)
		}
	}
	return found
}

// inFolder returns a zone with only the members in one folder, and the policies that apply to that folder.
func (z *zone) inFolder(folder string, scopes unfinished.PolicyScopes) *zone {
	return &zone{
		members:  slices.DeleteFunc(slices.Clone(z.members), func(p *match.Pair) bool { return folderOf(p) != folder }),
		policies: slices.DeleteFunc(slices.Clone(z.policies), func(p *match.Pair) bool { return !scopes.Covers(p.Latest().Object, folder) }),
	}
}

func folderOf(p *match.Pair) string { return unfinished.FolderOf(p.Latest().Object) }

package admission

import (
	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/match"
)

// CheckDefinitions finds the unchanged objects that an edited CRD no longer accepts, and names them in a note on the CRD.
func (a *Checker) CheckDefinitions() {
	edited := map[manifest.GroupKind]manifest.ID{}
	for _, c := range a.Changes {
		if c.ID.GroupKind == kinds.CustomResourceDefinition && c.Pair.Stays() && a.IsCarriedOut(c.Pair) {
			edited[kinds.DefinedKind(c.Pair.After.Object)] = c.ID
		}
	}
	type failure struct {
		crd    *match.Pair
		reason string
	}
	var inOrder []failure
	names := map[failure][]string{}
	for _, p := range a.Pairs {
		id, isEdited := edited[p.ID.GroupKind]
		if !isEdited || !p.Stays() || a.ChangeOf(p) != nil || p.After.Object.Node() == nil {
			continue
		}
		crd := a.Find(p.After, id)
		if crd == nil || !crd.Stays() || !a.IsCarriedOut(crd) {
			continue
		}
		r := a.requestFor(p)
		r.Server = a.servers.Server(apiserver.Cluster{Version: p.After.In.Server.Version, CRDs: []*manifest.Object{crd.After.Object}})
		r.EarlierCRDs = []*manifest.Object{crd.Before.Object}
		if refusals := apply.Edit(r).Refusals; len(refusals) > 0 {
			f := failure{crd, refusals[0].Reason}
			if names[f] = append(names[f], p.ID.String()); len(names[f]) == 1 {
				inOrder = append(inOrder, f)
			}
		}
	}
	for _, f := range inOrder {
		a.ChangeOf(f.crd).Note(nextApplyFails(phrase.ListSome(names[f]), f.reason))
	}
}

func nextApplyFails(objects, reason string) string {
	return "the next apply of " + objects + " will fail: " + reason
}

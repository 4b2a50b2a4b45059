package kustomize

import (
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
)

// orphan is a var or a generator that needs an object which is missing, because [Options.Partial] has left a part of the
// build out. A generator needs an object if its behavior is merge or replace. kustomize reveals an orphan only by failing,
// so the build is then run again without the orphan.
type orphan struct {
	// Visit is the number of the [visit] to the kustomization that has the generator. It is 0 for a var, since a var's
	// name is unique in the whole build.
	Visit      int
	Kind, Name string
}

const varKind = "var"

var (
	orphanedGenerator = regexp.MustCompile(`Kind:\\*"(\w+)\\*".* Name:\\*"([^"\\]*)\\*".* does not exist; cannot merge or replace`)
	orphanedVar       = regexp.MustCompile(`var '\{(\S+) .*' cannot be mapped to a field`)
)

// noteOrphan asks for another build if kustomize's error may have been caused by an [orphan].
func (b *build) noteOrphan(err error) {
	var found orphan
	message, dir := b.innermost(err.Error())
	if match := orphanedGenerator.FindStringSubmatch(message); match != nil && b.gapsUnder(dir).all > 0 {
		found = orphan{b.visits[dir].number, match[1], match[2]}
	} else if match := orphanedVar.FindStringSubmatch(message); match != nil && b.gaps.all > 0 {
		found = orphan{Kind: varKind, Name: match[1]}
	}
	if found.Kind != "" && !b.KeepObjects && !slices.Contains(b.orphans, found) {
		b.again.Orphans = append(b.again.Orphans, found)
	}
}

// dropOrphans removes from a kustomization the vars and generators that made earlier attempts at this build fail.
func (b *build) dropOrphans(dir string, k *file) {
	isOrphan := func(kind string, args types.GeneratorArgs) bool {
		return args.Behavior != "" && slices.Contains(b.orphans, orphan{b.visits[dir].number, kind, args.Name})
	}
	k.ConfigMapGenerator = slices.DeleteFunc(k.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return isOrphan("ConfigMap", g.GeneratorArgs) })
	k.SecretGenerator = slices.DeleteFunc(k.SecretGenerator, func(g types.SecretArgs) bool { return isOrphan("Secret", g.GeneratorArgs) })
	k.Vars = slices.DeleteFunc(k.Vars, func(v types.Var) bool { //nolint:staticcheck // deprecated, and still built
		if !slices.Contains(b.orphans, orphan{Kind: varKind, Name: v.Name}) {
			return false
		}
		b.report(diag.UnavailableAt(positionOf(k.written, v.Name), "the var %s is not filled in, as its object may be in a part that is left out; make that part available", v.Name))
		return true
	})
}

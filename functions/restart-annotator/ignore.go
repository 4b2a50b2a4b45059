package restartannotator

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
	"github.com/kascade/kascade/sdk"
)

// ignoreSourcesAnnotation, on a workload, adds to the config's ignoreSources for that workload.
const ignoreSourcesAnnotation = krm.AnnotationPrefix + "ignore-sources"

// ignoreRules say which sources one workload's checksum leaves out.
type ignoreRules struct {
	patterns   sdk.Globs
	generators bool
}

func (c *checksummer) ignoredBy(workload *manifest.Object) ignoreRules {
	rules := ignoreRules{patterns: slices.Clone(c.spec.IgnoreSources), generators: !c.spec.followsGenerators()}
	annotation := workload.Get("metadata", "annotations", ignoreSourcesAnnotation)
	for _, pattern := range manifest.SplitAtCommasAndSpaces(annotation.Text()) {
		if problem := problemWith(sdk.Glob(pattern)); problem != nil && c.run.IsEditable(workload) {
			c.run.Errorf(annotation, "%v", problem)
		}
		rules.patterns = append(rules.patterns, sdk.Glob(pattern))
	}
	return rules
}

// entry reports whether a source is ignored, judged by the name that the pod uses for it. A pattern may give the
// source's own kind (SealedSecret/db), or the kind of the object that it generates (Secret/db).
func (r ignoreRules) entry(use *kinds.ConfigUse, entry checksum.Entry) bool {
	return r.generators && !isPlain(entry.Kind) || r.patterns.Match(use.String()) || r.patterns.Match(entry.Kind+"/"+entry.Name)
}

// source is like [ignoreRules.entry]. It also checks the source's own names, and its kascade.dev/no-restart annotation.
func (r ignoreRules) source(source checksum.Source) bool {
	entry := source.Entry()
	return r.entry(source.Use, entry) || source.AsksToBeIgnored() ||
		slices.ContainsFunc(source.Object.Names(), func(name string) bool { return r.patterns.Match(entry.Kind + "/" + name) })
}

func isPlain(kind string) bool { return kind == kinds.ConfigMap.Kind || kind == kinds.Secret.Kind }

// problemWith says why a pattern can match no source, or returns nil.
func problemWith(pattern sdk.Glob) error {
	kind, name, _ := strings.Cut(string(pattern), "/")
	if sdk.Glob(name).CheckSyntax() != nil || strings.Contains(name, "/") {
		return diag.Errorf("%q does not name a source; write its kind and name, as in ConfigMap/flags or Secret/tls-*", pattern)
	}
	known := []string{kinds.ConfigMap.Kind, kinds.Secret.Kind}
	for _, generator := range kinds.GeneratorKinds(kinds.Secret) {
		known = append(known, generator.Kind)
	}
	if !slices.ContainsFunc(known, sdk.Glob(kind).Matches) {
		return diag.Errorf("%q is not a kind that a checksum covers; %s", kind, suggest.Remedy(kind, known))
	}
	return nil
}

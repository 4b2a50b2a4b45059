// Package restartannotator restarts workloads by writing to their pod templates' annotations.
package restartannotator

import (
	_ "embed"
	"fmt"

	"github.com/kascade/kascade/internal/builtin"
	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/sdk"
)

//go:embed README.md
var manual string

// Function returns restart-annotator.
func Function() *sdk.Function {
	return builtin.Define("restart-annotator", manual, Spec{Annotation: hypershift.RestartDateAnnotation})
}

// Spec is the config of restart-annotator.
type Spec struct {
	sdk.Mutation
	// A value for every selected workload, in place of the HyperShift parents'. It is opaque, and need not be a date.
	RestartDate *string `json:"restartDate,omitempty"`
	// The key to write, such as kubectl.kubernetes.io/restartedAt. The default is hypershift.openshift.io/restart-date.
	Annotation string `json:"annotation,omitempty"`
	// Also write kascade.dev/config-checksum on every selected workload that uses a ConfigMap or Secret in the input.
	// This includes a ConfigMap or Secret that a controller makes from an object in the input, such as a SealedSecret.
	ConfigChecksum bool `json:"configChecksum,omitempty"`
	// The sources that no checksum covers, each as Kind/name with globs, such as ConfigMap/flags or Certificate/*.
	IgnoreSources sdk.Globs `json:"ignoreSources,omitempty"`
	// Whether checksums cover SealedSecrets, ExternalSecrets and the like, by their spec. The default is true.
	FollowGenerators *bool `json:"followGenerators,omitempty"`
}

func (s *Spec) followsGenerators() bool { return s.FollowGenerators == nil || *s.FollowGenerators }

// Validate checks the annotation's key and the sources to ignore.
func (s *Spec) Validate(problems *krm.Problems) {
	if err := namecheck.AnnotationKey(s.Annotation); err != nil {
		problems.Addf("annotation", "%v", err)
	} else if s.Annotation == checksum.Annotation {
		problems.Addf("annotation", "that key is for configChecksum; choose another")
	}
	for i, pattern := range s.IgnoreSources {
		if problem := problemWith(pattern); problem != nil {
			problems.Addf(fmt.Sprintf("ignoreSources[%d]", i), "%v", problem)
		}
	}
}

// Apply annotates the pod templates.
func (s *Spec) Apply(run *krm.Run) {
	reach := newReach(run)
	if workloads := restartable(run); s.RestartDate == nil {
		s.writeParentDates(run, reach, workloads)
	} else if *s.RestartDate != "" {
		s.writeLiteralDate(run, reach, workloads)
	}
	if s.ConfigChecksum {
		s.writeChecksums(run, reach)
	} else if len(s.IgnoreSources) > 0 || s.FollowGenerators != nil {
		run.Warnf(manifest.Field{}, "ignoreSources and followGenerators have no effect without configChecksum; set it, or remove them")
	}
	reach.report()
	run.OnUndo(func(undo krm.Undo) bool {
		if run.IsOutOfSight(undo) {
			return false
		}
		if undo.Field.Path()[0].Key == "spec" {
			run.Warnf(undo.Field, "taking this value back restarts the pods once more; to avoid that, ask for it again")
		}
		return true
	})
}

// restartable returns the pod templates whose controllers replace the running pods after an edit.
func restartable(run *krm.Run) []kinds.Template {
	var templates []kinds.Template
	for _, object := range run.Objects() {
		if run.Kinds().Of(object.GroupKind()).OnEdit == kinds.RestartsPods {
			run.Survey(object, func() { templates = append(templates, run.Kinds().PodTemplates(object)...) })
		}
	}
	return templates
}

func (s *Spec) writeLiteralDate(run *krm.Run, reach *reach, workloads []kinds.Template) {
	reached := false
	for _, pods := range workloads {
		if reach.allows(pods, s.Annotation) {
			run.WriteString(krm.Literal, pods.Annotations().Get(s.Annotation), *s.RestartDate)
			reached = true
		}
	}
	if !reached {
		run.Warnf(manifest.Field{}, "restartDate reaches no workload that restarts when its template changes; check select and exclude")
	}
}

func (s *Spec) writeParentDates(run *krm.Run, reach *reach, workloads []kinds.Template) {
	parents := hypershift.Parents(run)
	dates := map[*hypershift.Cluster]manifest.Field{}
	for _, cluster := range parents.Clusters {
		if date := cluster.RestartDate(); date.Text() != "" {
			dates[cluster] = date
			if date.SpellingIsLost() {
				run.Errorf(date, manifest.QuoteTheSource)
			} else if date.IsCiphertext() {
				run.Errorf(date, "the value is encrypted; decrypt the object before rendering, or leave its annotations unencrypted")
			}
		}
	}
	for _, pods := range workloads {
		workload := pods.Metadata.Object()
		date, found := dates[parents.Over(workload)]
		// The restart date may come from the HostedCluster or from the HostedControlPlane. If an earlier run took the
		// date from one of them, and that object is now missing from the input, the other object's date must not
		// replace it.
		if found && reach.allows(pods, s.Annotation) &&
			!parents.LacksEarlierParent(workload, kinds.HostedCluster) && !parents.LacksEarlierParent(workload, kinds.HostedControlPlane) {
			run.WriteString(krm.ParentOf(date.Object()), pods.Annotations().Get(s.Annotation), date.Text())
		}
	}
	for _, cluster := range parents.Clusters {
		if date, found := dates[cluster]; found {
			parents.ReportIfIdle(cluster, sdk.Warning, date, "workload")
		}
	}
}

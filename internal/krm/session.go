package krm

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// Session runs steps one after another, and keeps their results. The zero value is ready to use.
type Session struct {
	// Namespace is where objects without one will land, for steps that set no defaultNamespace.
	Namespace string
	// Assumed is set if the steps are those of the default pipeline, which runs because the user named no other.
	Assumed bool
	// FromSources is set if every run starts from the unedited source files, as under kustomize. A step then never sees
	// its own output. An undo record in the input must be another step's work, and is never undone.
	FromSources bool
	// CRDs holds the CustomResourceDefinitions that the cluster has, in addition to those in the input.
	CRDs []*manifest.Object

	Results []Result
	// Functions names the functions that ran, once each, in order.
	Functions []string
	// Kinds has the kinds that the steps' configs added, for lint and plan.
	Kinds kinds.Table

	claims  claims
	records record.Store
}

// Run applies a step to the objects, editing them in place. Errors are among the results.
func (s *Session) Run(step *Step, objects []*manifest.Object) {
	release := s.HoldRecords()
	defer release()
	s.run(step, objects, nil)
}

// Failed reports whether any result is an error.
func (s *Session) Failed() bool { return Failed(s.Results) }

func (s *Session) run(step *Step, objects []*manifest.Object, outer *Run) {
	config := step.spec.embeddedScope()
	table := tableOf(config.Kinds)
	s.Kinds = s.Kinds.Union(table)
	if outer != nil {
		table = outer.kinds.Union(table)
		config.ID = cmp.Or(config.ID, outer.config.ID)
		config.DefaultNamespace = cmp.Or(config.DefaultNamespace, outer.config.DefaultNamespace)
		config.PruneOrphans = cmp.Or(config.PruneOrphans, outer.config.PruneOrphans)
		config.Record = cmp.Or(config.Record, outer.config.Record)
	}
	config.ID = cmp.Or(config.ID, defaultID)
	config.DefaultNamespace = cmp.Or(config.DefaultNamespace, s.Namespace)
	run := &Run{
		Reporter: Reporter{session: s, function: step.Function.Name()},
		identity: step.Function.identity, configKind: step.Function.identity.configKind(),
		skipAnnotation: step.Function.identity.skipAnnotation(), mutates: step.spec.mutates(),
		config: config, kinds: table, objects: objects, outer: outer, explained: map[*manifest.Object]bool{},
	}
	run.warnOfIdleKinds(config.Kinds, objects)
	finishRecords := run.beginRecording()
	if !run.mutates {
		s.StoreRecords()
	}
	step.Function.behaviour.Apply(step.spec, run)
	if run.isComposite {
		return
	}
	finishRecords(objects)
	if run.finally != nil {
		run.finally()
	}
	s.claims.check(run, step.spec)
	for _, object := range objects {
		for _, fault := range object.TakeFaults() {
			run.Because(Malformed).Errorf(fault.Field, "%v", fault.Err())
		}
	}
	s.NoteFunction(run.function)
}

// NoteFunction adds a name to Functions, unless it is there already.
func (s *Session) NoteFunction(name string) {
	if !slices.Contains(s.Functions, name) {
		s.Functions = append(s.Functions, name)
	}
}

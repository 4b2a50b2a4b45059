// Package labelpropagator copies a parent's labels to the objects that make pods, VMs or disks.
package labelpropagator

import (
	_ "embed"

	"github.com/kascade/kascade/internal/builtin"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/propagate"
	"github.com/kascade/kascade/sdk"
)

//go:embed README.md
var manual string

// Function returns label-propagator.
func Function() *sdk.Function {
	return builtin.Define("label-propagator", manual, Spec{OnConflict: Overwrite, OnDataLoss: FailOnDataLoss, InvalidValues: Refuse})
}

// Spec is the config of label-propagator.
type Spec struct {
	sdk.Mutation
	// Labels for every selected target. With labels or from, HyperShift parents are not consulted.
	Labels map[string]string `json:"labels,omitempty"`
	// The objects to take labels from, in place of the HyperShift parents.
	From *Source `json:"from,omitempty"`
	// The keys to copy, as globs. With none, every key is copied.
	Keys sdk.Globs `json:"keys,omitempty"`
	// The keys not to copy, as globs.
	ExcludeKeys sdk.Globs `json:"excludeKeys,omitempty"`
	// What to do where a target has the key with another value: overwrite (the default), keep or fail.
	OnConflict OnConflict `json:"onConflict,omitempty"`
	// What to do where an edit would delete machines or data: fail (the default), skip or allow.
	OnDataLoss OnDataLoss `json:"onDataLoss,omitempty"`
	// What to do with a value that Kubernetes would reject: error (the default), or hash or readable
	// to write what affinity-label-sanitizer would.
	InvalidValues InvalidValues `json:"invalidValues,omitempty"`
	// Also label the metadata of the objects that are not workloads, such as Services and ConfigMaps.
	AllResources bool `json:"allResources,omitempty"`
	// More kinds to label, and where they keep their templates.
	Templates []Template `json:"templates,omitempty"`
}

// The types that label-propagator and annotation-propagator share.
type (
	// Source chooses the parents by its fields Group, Kind, Name and Namespace. Its field ChildLabel or ChildField says
	// where a child names its parent.
	Source = propagate.Source
	// Template names an extra metadata block to write to, by its fields Group, Kind and Path.
	Template = propagate.Template
	// OnConflict says what to do when a target already has the key, with a different value.
	OnConflict = propagate.OnConflict
	// OnDataLoss says what becomes of an edit that would delete machines or data once it is applied.
	OnDataLoss = propagate.OnDataLoss
)

// The values of onConflict.
const (
	Overwrite = propagate.Overwrite
	Keep      = propagate.Keep
	Fail      = propagate.Fail
)

// The values of onDataLoss.
const (
	FailOnDataLoss = propagate.FailOnDataLoss
	SkipOnDataLoss = propagate.SkipOnDataLoss
	AllowDataLoss  = propagate.AllowDataLoss
)

// InvalidValues says what becomes of a value that Kubernetes would reject.
type InvalidValues string

// The values of invalidValues.
const (
	Refuse   InvalidValues = "error"
	Hash     InvalidValues = "hash"
	Readable InvalidValues = "readable"
)

// Choices lists the values.
func (InvalidValues) Choices() []string {
	return []string{string(Refuse), string(Hash), string(Readable)}
}

// Validate checks the settings labels, from and templates.
func (s *Spec) Validate(problems *krm.Problems) { s.step().Validate(problems) }

// Apply copies each parent's labels to its children.
func (s *Spec) Apply(run *krm.Run) { s.step().Apply(run) }

func (s *Spec) step() *propagate.Config {
	return &propagate.Config{
		Map: propagate.Labels, Literal: s.Labels, From: s.From, Keys: s.Keys, ExcludeKeys: s.ExcludeKeys,
		OnConflict: s.OnConflict, OnDataLoss: s.OnDataLoss, AllResources: s.AllResources, Templates: s.Templates,
		NotInherited: notInherited, NamespaceOnly: namespaceOnly, Reserved: reservedKeys,
		Value: s.validValue, Repairs: s.InvalidValues == Hash || s.InvalidValues == Readable,
	}
}

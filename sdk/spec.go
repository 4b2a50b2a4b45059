package sdk

import "github.com/kascade/kascade/internal/krm"

// Spec is a function's config: a struct that embeds [Mutation] or, if the function only validates, [Scope].
//
// Each exported field needs a json tag, which names it in the config. A field may be a string, a bool, a number,
// a type with an UnmarshalJSON method, or a pointer, slice, map or struct of those. Most types in k8s.io/api
// will do. An unknown field or a value of the wrong type is an error, with its file and line.
type Spec = krm.Config

// Choice is a string type with a fixed set of values. A config with any other value is refused. The JSON Schema lists
// the values.
type Choice interface {
	Choices() []string
}

// Problems collects all that is wrong with one config.
type Problems krm.Problems

// Addf reports a problem at a path under spec, such as "pools[0].name". The format is as for [Run.Errorf].
func (p *Problems) Addf(path, format string, args ...any) {
	(*krm.Problems)(p).Addf(path, format, args...)
}

// These types are the parts of a spec. docs/config.md describes their fields under their YAML names, such as
// pruneOrphans for PruneOrphans.
type (
	// Mutation is embedded in every mutator's spec. It embeds Scope, and adds the fields ID, PruneOrphans and Record.
	Mutation = krm.Mutation
	// Scope holds the settings that every function takes: Select, Exclude, DefaultNamespace and Kinds.
	Scope = krm.Scope
	// Selector matches the objects that agree with all of its Group, Kind, Name, Namespace and Labels.
	Selector = krm.Selector
	// APIGroup is a group with no version. The core group is "".
	APIGroup = krm.APIGroup
	// KindName is a kind as manifests spell it, such as Deployment.
	KindName = krm.KindName
	// Glob is a pattern in which * is any text, ? any character and [a-z] a range. Its Matches method tests a text.
	Glob = krm.Glob
	// Globs is a list of patterns. Its Match method reports whether any fits a text.
	Globs = krm.Globs
	// CustomKind tells the functions where a kind of your own keeps its pods. Its fields are Group, Kind, Templates,
	// Selector and OnEdit.
	CustomKind = krm.CustomKind
	// CustomTemplate is one place where a custom kind describes pods. Its fields are Path, Metadata and Spec.
	CustomTemplate = krm.PodTemplate
	// FieldPath is a dotted path, such as spec.workers[].template. A [] stands for every item of a list.
	FieldPath = krm.FieldPath
	// OnEdit says what a controller does when a pod template changes.
	OnEdit = krm.OnEdit
)

// The values of OnEdit.
const (
	Restart = krm.Restart
	NextPod = krm.NextPod
	Reject  = krm.Reject
)

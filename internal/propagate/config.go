// Package propagate holds the code that label-propagator and annotation-propagator share. It copies labels or
// annotations from parents, such as a HostedCluster, to targets, such as its Deployments. It holds back each write that
// would do harm, such as one that breaks a selector.
package propagate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/namecheck"
)

// Map names the map of a metadata block that a step fills: labels or annotations.
type Map string

// The maps that a step can fill.
const (
	Labels      Map = "labels"
	Annotations Map = "annotations"
)

// noun names one entry of the map, for a message.
func (m Map) noun() string { return strings.TrimSuffix(string(m), "s") }

// Config is what the user asks of a propagator, and the rules that are particular to its map.
//
// The two propagators' Specs repeat these settings instead of embedding a shared struct. A Go struct literal cannot set
// the fields of an embedded struct directly, and each Spec needs its own comments for its JSON Schema.
type Config struct {
	Map Map
	// Literal holds the entries that the config itself gives.
	Literal           map[string]string
	From              *Source
	Keys, ExcludeKeys krm.Globs
	OnConflict        OnConflict
	OnDataLoss        OnDataLoss
	AllResources      bool
	Templates         []Template

	// NotInherited lists the keys that are never taken from a parent.
	NotInherited []Exception
	// NamespaceOnly lists the keys that are copied from a Namespace only if Keys names them exactly, with no glob.
	NamespaceOnly krm.Globs
	// Reserved lists the keys that belong to controllers, and are never written.
	Reserved []string
	// Value returns what to write for a key and its value, or why Kubernetes or a tool would refuse them.
	Value func(key, value string) (string, error)
	// Repairs is set if Value replaces an invalid label value, and does not refuse it.
	Repairs bool
}

// Exception lists some keys that are not copied from a parent. Why completes the message "not copied, since ...".
type Exception struct {
	Keys krm.Globs
	Why  string
}

// Source chooses the parents. By default, a parent's children are the objects in its namespace. A Namespace's children
// are the objects in it.
type Source struct {
	// The API group; "" is the core group. Left out, any group matches.
	Group *krm.APIGroup `json:"group,omitempty"`
	// The kind, at any version.
	Kind string `json:"kind"`
	// The name, as a glob. Left out, every object of the kind is a parent.
	Name krm.Glob `json:"name,omitempty"`
	// The namespace, as a glob.
	Namespace krm.Glob `json:"namespace,omitempty"`
	// The dotted path to the parent's map. The default is metadata.labels for labels, and metadata.annotations for annotations.
	Path string `json:"path,omitempty"`
	// The key of a label. If it is set, an object is a child only if that label holds the parent's name.
	ChildLabel string `json:"childLabel,omitempty"`
	// The dotted path of a field. If it is set, an object is a child only if that field holds the parent's name.
	ChildField string `json:"childField,omitempty"`
}

// Template is one more metadata block to write to.
type Template struct {
	// The API group; "" is the core group. Left out, any group matches.
	Group *krm.APIGroup `json:"group,omitempty"`
	// The kind, at any version.
	Kind string `json:"kind"`
	// The dotted path to a metadata block, in which [] stands for every item of a list.
	Path string `json:"path"`
	// Create every missing block on the path, even one that may switch a component on.
	Create bool `json:"create,omitempty"`
}

// OnConflict says what to do when a target already has the key, with a different value.
type OnConflict string

// The values of onConflict.
const (
	Overwrite OnConflict = "overwrite"
	Keep      OnConflict = "keep"
	Fail      OnConflict = "fail"
)

// Choices lists the values.
func (OnConflict) Choices() []string { return []string{string(Overwrite), string(Keep), string(Fail)} }

// OnDataLoss says what becomes of an edit that would delete machines or data once it is applied.
type OnDataLoss string

// The values of onDataLoss.
const (
	FailOnDataLoss OnDataLoss = "fail"
	SkipOnDataLoss OnDataLoss = "skip"
	AllowDataLoss  OnDataLoss = "allow"
)

// Choices lists the values.
func (OnDataLoss) Choices() []string {
	return []string{string(FailOnDataLoss), string(SkipOnDataLoss), string(AllowDataLoss)}
}

// wants reports whether the settings keys and excludeKeys allow a key to be copied.
func (s *Config) wants(key string) bool {
	return (len(s.Keys) == 0 || s.Keys.Match(key)) && !s.ExcludeKeys.Match(key)
}

// Validate checks the literal entries, the source and the templates.
func (s *Config) Validate(problems *krm.Problems) {
	for _, key := range slices.Sorted(maps.Keys(s.Literal)) {
		if _, err := s.Value(key, s.Literal[key]); err != nil && s.wants(key) {
			problems.AddAtf(problems.Spec().Get(string(s.Map), key), "%v", err)
		}
	}
	if s.From != nil {
		s.validateSource(problems)
	}
	for i, template := range s.Templates {
		template.validate(problems, fmt.Sprintf("templates[%d]", i))
	}
}

func (s *Config) sourcePath() string {
	if s.From.Path != "" {
		return s.From.Path
	}
	return "metadata." + string(s.Map)
}

func (s *Config) validateSource(problems *krm.Problems) {
	from := s.From
	if from.Kind == "" {
		problems.Addf("from.kind", "the kind is missing; name the parents' kind, such as Namespace")
	}
	if !krm.FieldPath(s.sourcePath()).LeadsToOneField() {
		problems.Addf("from.path", "%q does not lead to one map; write keys with dots between them, as in spec.%s", from.Path, s.Map)
	} else if from.Kind == "Secret" && s.sourcePath() != "metadata.labels" {
		problems.Addf("from.path", "only a Secret's own labels can be copied, so that its data stays secret; use a ConfigMap")
	}
	if err := namecheck.LabelKey(from.ChildLabel); err != nil && from.ChildLabel != "" {
		problems.Addf("from.childLabel", "%v", err)
	}
	switch {
	case from.ChildField == "":
	case from.ChildLabel != "":
		problems.Addf("from.childField", "a child names its parent in one place; remove childField or childLabel")
	case !krm.FieldPath(from.ChildField).LeadsToOneField():
		problems.Addf("from.childField", "%q does not lead to one field; write keys with dots between them, as in spec.clusterName", from.ChildField)
	}
}

func (t Template) validate(problems *krm.Problems, at string) {
	if t.Kind == "" {
		problems.Addf(at+".kind", "the kind is missing; name the kind that has the template")
	}
	switch lower := strings.ToLower(t.Path); {
	case !isPath(t.Path) || slices.ContainsFunc([]Map{Labels, Annotations}, func(m Map) bool { return strings.HasSuffix(t.Path, "."+string(m)) }):
		problems.Addf(at+".path", "%q does not lead to a metadata block; write it as in spec.workers[].template.metadata", t.Path)
	case strings.Contains(lower, "selector") || strings.Contains(lower, "volumeclaimtemplates"):
		problems.Addf(at+".path", "selectors and volumeClaimTemplates are immutable, so they are never written; remove this entry")
	}
}

func isPath(text string) bool { return text != "." && krm.FieldPath(text).IsValid() }

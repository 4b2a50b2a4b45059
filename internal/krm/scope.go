package krm

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const defaultID = "default"

// Scope is the config that every function takes.
type Scope struct {
	// Only objects that match one of these are changed. Parents are still found in the whole input.
	Select []Selector `json:"select,omitempty"`
	// Objects that match one of these are left alone.
	Exclude []Selector `json:"exclude,omitempty"`
	// The namespace in which objects without one will land.
	DefaultNamespace string `json:"defaultNamespace,omitempty"`
	// Kinds of your own that make pods. Each replaces what kascade knows of that kind.
	Kinds []CustomKind `json:"kinds,omitempty"`
}

// Mutation is the config that every mutator takes.
type Mutation struct {
	Scope
	// Tells this step's work from that of other steps of the same function. The default is "default".
	ID string `json:"id,omitempty"`
	// Also undo what came from a parent that is no longer in the input.
	PruneOrphans *bool `json:"pruneOrphans,omitempty"`
	// Whether to leave the record by which a later run undoes this step's work. The default is true.
	// Set it to false where the output is never the next input, as under kustomize, Helm and Argo CD.
	Record *bool `json:"record,omitempty"`
}

func (s Scope) embeddedScope() Mutation    { return Mutation{Scope: s} }
func (m Mutation) embeddedScope() Mutation { return m }

func (Scope) mutates() bool    { return false }
func (Mutation) mutates() bool { return true }

func (s Scope) selects(object *manifest.Object, namespace string) bool {
	matches := func(selector Selector) bool { return selector.Matches(object, namespace) }
	return (len(s.Select) == 0 || slices.ContainsFunc(s.Select, matches)) && !slices.ContainsFunc(s.Exclude, matches)
}

// Selector matches the objects that agree with all of its fields.
type Selector struct {
	// The API group; "" is the core group. Left out, any group matches.
	Group *APIGroup `json:"group,omitempty"`
	// The kind, at any version.
	Kind KindName `json:"kind,omitempty"`
	// The name, as a glob.
	Name Glob `json:"name,omitempty"`
	// The namespace, as a glob.
	Namespace Glob `json:"namespace,omitempty"`
	// Labels that the object must have.
	Labels map[string]string `json:"labels,omitempty"`
}

// Matches reports whether the selector matches the object. namespace is the namespace in which the object will land.
func (s Selector) Matches(object *manifest.Object, namespace string) bool {
	id := object.ID()
	if !s.Group.Matches(id.Group) || s.Kind != "" && string(s.Kind) != id.Kind ||
		s.Name != "" && !slices.ContainsFunc(NamesOf(object), s.Name.Matches) || s.Namespace != "" && !s.Namespace.Matches(namespace) {
		return false
	}
	for key, value := range s.Labels {
		if label := object.Node().Get("metadata", "labels", key); label == nil || label.Text() != value {
			return false
		}
	}
	return true
}

// APIGroup is a group with no version. The core group is "".
type APIGroup string

// Matches reports whether g is the given group. A nil g matches every group.
func (g *APIGroup) Matches(group string) bool { return g == nil || string(*g) == group }

// CheckSyntax refuses a group that has a version, such as apps/v1.
func (g APIGroup) CheckSyntax() error {
	if g == "v1" || strings.Contains(string(g), "/") {
		return diag.Errorf("has a version; write only the group, %q", manifest.GroupOf(string(g)))
	}
	return nil
}

// isEmpty is the message for an empty value, which an unset variable may leave behind. An empty value is refused, since
// in a selector it would match every object.
const isEmpty = "is empty; fill it in or remove it"

// KindName is a kind as manifests spell it. Other spellings are refused, since they would silently match nothing.
type KindName string

var kindName = regexp.MustCompile(`^[A-Z][A-Za-z0-9-]*$`)

// CheckSyntax refuses a text that no kind can have.
func (k KindName) CheckSyntax() error {
	if k == "" {
		return diag.Errorf(isEmpty)
	}
	if !kindName.MatchString(string(k)) && !kinds.IsBuiltInName(string(k)) {
		return diag.Errorf("is not a kind; write it as manifests do, such as Deployment, with no group or glob")
	}
	return nil
}

// Glob is a pattern in which * is any text, slashes included, ? any character and [a-z] a range.
type Glob string

// Matches reports whether the whole text fits the pattern.
func (g Glob) Matches(text string) bool {
	matched, _ := g.match(text) // The pattern's syntax was checked when the config was read.
	return matched
}

// NamesOf returns the names by which a user may refer to an object: its present one, and those that it had before
// kustomize or machine-template-hasher renamed it. A name may be listed twice.
func NamesOf(object *manifest.Object) []string { return append(object.Names(), ParentOf(object).Name) }

// CheckSyntax refuses a pattern that is empty or malformed.
func (g Glob) CheckSyntax() error {
	if g == "" {
		return diag.Errorf(isEmpty)
	}
	if _, err := g.match(""); err != nil {
		return diag.Errorf("is not a glob; close its brackets, or escape them with a backslash")
	}
	return nil
}

func (g Glob) match(text string) (bool, error) {
	// In path.Match a star does not match a slash, and label keys have slashes. So each slash is swapped for a NUL
	// first.
	return path.Match(strings.ReplaceAll(string(g), "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
}

// Globs is a list of patterns.
type Globs []Glob

// Match reports whether any pattern fits the text.
func (globs Globs) Match(text string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Matches(text) })
}

// ListsName reports whether a comma-separated annotation value has the name.
func ListsName(list, name string) bool { return slices.Contains(manifest.SplitAtCommas(list), name) }

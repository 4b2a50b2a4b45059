// Package ownerlinker matches each Tanzu addon config to its Cluster. It writes a checksum of the Cluster into the
// config, so that a change to the Cluster also changes the config. The rules setting does the same for any other pair
// of kinds.
package ownerlinker

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/kascade/kascade/internal/builtin"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/sdk"
)

//go:embed README.md
var manual string

// Function returns owner-linker.
func Function() *sdk.Function {
	return builtin.Define("owner-linker", manual, Spec{MissingOwner: Fail})
}

// Spec is the config of owner-linker.
type Spec struct {
	sdk.Mutation
	// How a child with no owner is reported: error (the default) or warn.
	MissingOwner MissingOwner `json:"missingOwner,omitempty"`
	// Owners that are defined in another package, as namespace/name.
	ExternalOwners []string `json:"externalOwners,omitempty"`
	// More pairs of kinds to link. A rule for a Tanzu kind replaces the built-in one.
	Rules []Rule `json:"rules,omitempty"`
}

// MissingOwner says how a child with no owner is reported.
type MissingOwner string

// The ways to report a child with no owner.
const (
	Fail MissingOwner = "error"
	Warn MissingOwner = "warn"
)

// Choices lists the values of missingOwner.
func (MissingOwner) Choices() []string { return []string{string(Fail), string(Warn)} }

func (m MissingOwner) severity() sdk.Severity {
	if m == Warn {
		return sdk.Warning
	}
	return sdk.Error
}

// Rule links every object of one kind to an owner of another, in the same namespace.
type Rule struct {
	// The kind of the owner.
	Owner GroupKind `json:"owner"`
	// The kind that must have an owner.
	Child GroupKind `json:"child"`
	// Patterns for a child's name, in which {owner} stands for its owner's name, as in {owner}-settings. A child with
	// exactly its owner's name always matches.
	Names []string `json:"names,omitempty"`
	// The path of the child's field that holds its owner's name, such as spec.databaseRef.name. If a child has a value in that field,
	// its own name and its labels are not tried. A hand-written ownerReference still comes first.
	// The default for a Cluster API child of a Cluster is spec.clusterName.
	Field string `json:"field,omitempty"`
	// The key of a label that gets the owner's name. Left out, no label is written.
	Label string `json:"label,omitempty"`
}

// GroupKind names a kind at any version.
type GroupKind struct {
	// The API group. Left out, it is the core group.
	Group string `json:"group,omitempty"`
	// The kind.
	Kind string `json:"kind"`
}

const ownerVariable = "{owner}"

func (r Rule) isForCluster() bool { return manifest.GroupKind(r.Owner) == kinds.Cluster }

// ownerPath returns the path of the child's field that names its owner, or "".
func (r Rule) ownerPath() string {
	if r.Field == "" && r.isForCluster() {
		return kinds.ClusterNamePath(manifest.GroupKind(r.Child))
	}
	return r.Field
}

// Validate checks the external owners and the rules.
func (s *Spec) Validate(problems *krm.Problems) {
	for i, owner := range s.ExternalOwners {
		if _, name, _ := strings.Cut(owner, "/"); name == "" || strings.Contains(name, "/") {
			problems.Addf(fmt.Sprintf("externalOwners[%d]", i), "%q is not namespace/name; write both, as in fleet/prod", owner)
		}
	}
	ruled := map[GroupKind]bool{}
	for i, rule := range s.Rules {
		path := fmt.Sprintf("rules[%d]", i)
		rule.validate(problems, path)
		if ruled[rule.Child] && rule.Child.Kind != "" {
			problems.Addf(path+".child", "an earlier rule has this child, and a child has one owner; merge the rules")
		}
		ruled[rule.Child] = true
	}
}

func (r Rule) validate(problems *krm.Problems, path string) {
	r.Owner.validate(problems, path+".owner")
	r.Child.validate(problems, path+".child")
	if r.Owner == r.Child && r.Child.Kind != "" {
		problems.Addf(path+".child", "every %s would be its own owner; name two different kinds", manifest.GroupKind(r.Child))
	}
	for i, name := range r.Names {
		if strings.Count(name, ownerVariable) != 1 {
			problems.Addf(fmt.Sprintf("%s.names[%d]", path, i), "%q must hold {owner} once, as in {owner}-settings", name)
		}
	}
	if r.Field != "" && !sdk.FieldPath(r.Field).LeadsToOneField() {
		problems.Addf(path+".field", "%q does not lead to one field; write keys with dots between them, as in spec.clusterName", r.Field)
	} else if r.Field != "" && manifest.GroupKind(r.Child) == kinds.Secret {
		problems.Addf(path+".field", "a Secret's fields are not read, so that its data stays secret; use names")
	}
	if err := namecheck.LabelKey(r.Label); err != nil && r.Label != "" {
		problems.Addf(path+".label", "%v", err)
	}
}

// validate does not use [sdk.APIGroup]'s check, which also refuses "group: v1". The first release accepts that
// here, and a config that it accepts must keep working.
func (gk GroupKind) validate(problems *krm.Problems, path string) {
	if gk.Kind == "" {
		problems.Addf(path+".kind", "the kind is missing; write {group, kind}")
	}
	if strings.Contains(gk.Group, "/") {
		problems.Addf(path+".group", "%q has a version; write only the group, %s", gk.Group, manifest.GroupOf(gk.Group))
	}
}

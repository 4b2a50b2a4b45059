package krm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// CustomKind tells the functions where a kind of your own keeps its pods.
type CustomKind struct {
	// The API group, with no version.
	Group APIGroup `json:"group"`
	// The kind, at any version.
	Kind KindName `json:"kind"`
	// Where the kind describes its pods.
	Templates []PodTemplate `json:"templates"`
	// The path of the selector by which it finds its own pods, such as spec.selector.
	Selector FieldPath `json:"selector,omitempty"`
	// What its controller does when a template changes: restart (the default), nextPod, or reject.
	OnEdit OnEdit `json:"onEdit,omitempty"`
}

// PodTemplate is one place where a kind describes pods.
type PodTemplate struct {
	// The dotted path to the template, in which [] stands for every item of a list. It is never created.
	Path FieldPath `json:"path"`
	// The path from there to the pods' labels and annotations, which is created as needed. The default is metadata.
	Metadata FieldPath `json:"metadata,omitempty"`
	// The path from there to the pod spec. The default is spec, unless metadata is given.
	Spec FieldPath `json:"spec,omitempty"`
}

// OnEdit says what a controller does when a pod template changes.
type OnEdit string

// The values of onEdit.
const (
	Restart OnEdit = "restart"
	NextPod OnEdit = "nextPod"
	Reject  OnEdit = "reject"
)

// Choices lists the values.
func (OnEdit) Choices() []string { return []string{string(Restart), string(NextPod), string(Reject)} }

// FieldPath is a dotted path, such as spec.workers[].template. A [] stands for every item of a list. A lone dot is the
// empty path.
type FieldPath string

// IsValid reports whether the path is well formed.
func (p FieldPath) IsValid() bool {
	return p == "." || !slices.ContainsFunc(strings.Split(string(p), "."), func(key string) bool {
		key = strings.TrimSuffix(key, "[]")
		return key == "" || strings.ContainsAny(key, "[]*/ ")
	})
}

// LeadsToOneField reports whether the path is well formed, has a key, and goes through no list.
func (p FieldPath) LeadsToOneField() bool {
	return p != "." && p.IsValid() && !strings.Contains(string(p), "[]")
}

// CheckSyntax refuses a path that is not well formed.
func (p FieldPath) CheckSyntax() error {
	if !p.IsValid() {
		return diag.Errorf("is not a path; write keys with dots between them, and [] for every item of a list, as in spec.workers[].template")
	}
	return nil
}

func validateKinds(custom []CustomKind, problems *Problems) {
	seen := map[manifest.GroupKind]bool{}
	for i, k := range custom {
		at := fmt.Sprintf("kinds[%d]", i)
		switch {
		case k.Kind == "":
			problems.Addf(at+".kind", "the kind is missing; name it as manifests do")
		case !strings.Contains(string(k.Group), "."):
			problems.Addf(at+".group", "a custom kind has a group with a dot in it; write the part of its apiVersion before the slash")
		case seen[k.groupKind()]:
			problems.Addf(at+".kind", "the kind is listed twice; put all its templates in one entry")
		case len(k.Templates) == 0:
			problems.Addf(at+".templates", "the kind has no template; add one, as in [{path: spec.template}]")
		}
		if k.Selector == "." || strings.Contains(string(k.Selector), "[]") {
			problems.Addf(at+".selector", "the path must lead to one selector, as in spec.selector")
		}
		seen[k.groupKind()] = true
		for j, template := range k.Templates {
			template.validate(problems, fmt.Sprintf("%s.templates[%d]", at, j))
		}
	}
}

func (t PodTemplate) validate(problems *Problems, at string) {
	switch {
	case t.Path == "" || t.Path == ".":
		problems.Addf(at+".path", "the path is missing; name the template, as in spec.template")
	case t.Metadata == "" && strings.HasSuffix(string(t.Path), ".metadata"):
		problems.Addf(at+".path", "the path must lead to the template, and not into it; remove .metadata")
	case strings.HasSuffix("."+string(t.Metadata), ".labels") || t.Metadata == "" && strings.HasSuffix(string(t.Path), ".labels"):
		problems.Addf(at, "the labels themselves are named; name the template in path, and the block that holds them in metadata")
	case strings.Contains(string(t.Metadata+t.Spec), "[]"):
		problems.Addf(at, "only path may go through a list; move that part into it")
	}
}

func (k CustomKind) groupKind() manifest.GroupKind {
	return manifest.GroupKind{Group: string(k.Group), Kind: string(k.Kind)}
}

func (k CustomKind) row() kinds.Row {
	row, access := kinds.Row{Kind: k.groupKind(), Workload: true, MorePodLabels: true}, kinds.Writable
	switch cmp.Or(k.OnEdit, Restart) {
	case Restart:
		row.OnEdit = kinds.RestartsPods
	case NextPod:
		row.OnEdit = kinds.NextPod
	case Reject:
		row.OnEdit, access = kinds.Refuses, kinds.Immutable
	}
	for _, template := range k.Templates {
		place := kinds.TemplateAt(kinds.Pods, string(template.Path))
		if template.Metadata != "" {
			place = kinds.PodMetadataAt(string(template.Path), strings.TrimPrefix(string(template.Metadata), "."))
		}
		place.Spec, place.Access = cmp.Or(string(template.Spec), place.Spec), access
		row.Templates = append(row.Templates, place)
		if place.Spec == "." {
			row.PodFields = append(row.PodFields, kinds.PodFieldsAt(place.Path)...)
		}
	}
	if k.Selector != "" {
		row.Selectors = []kinds.SelectorPlace{{Path: string(k.Selector), Form: kinds.EitherForm, Role: kinds.Owner}}
	}
	return row
}

func tableOf(custom []CustomKind) kinds.Table {
	rows := make([]kinds.Row, len(custom))
	for i, k := range custom {
		rows[i] = k.row()
	}
	return kinds.Table{}.With(rows...)
}

// Kinds returns the table of kinds, with those that the step's config adds.
func (r *Run) Kinds() kinds.Table { return r.kinds }

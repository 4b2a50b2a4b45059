package rules

import (
	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// subject is an object that will be applied, with the parts that several rules look at.
type subject struct {
	*manifest.Object
	// id has the namespace in which the object will land.
	id   manifest.ID
	row  *kinds.Row
	mode apiserver.Mode
	// encrypted is set if SOPS hides part of the spec. Only the API server's code then checks the spec.
	encrypted bool
	// written tells whether the manifest is a patch or holds placeholders, so that some faults may be gone by the time that
	// it is applied.
	written unfinished.Manifest
	// policy says how Argo CD, Flux or kubectl applies the object.
	policy *syncpolicy.Policy
	// lacksSchema is set if the kind's schema is not known, so that the server checked only the object's metadata.
	lacksSchema bool

	templates, pods []kinds.Template
	// ownSelectors are the selectors outside the pod specs. selectors has those first, and then the selectors inside the pod
	// specs.
	selectors, ownSelectors []kinds.Selector
	// isSecret reports whether a text is among the object's Secret values.
	isSecret func(string) bool
}

func (u *unit) newSubject(object *manifest.Object) *subject {
	s := &subject{
		Object: object, id: kinds.Resolve(object.ID(), u.Namespace), row: u.Kinds.Of(object.GroupKind()),
		mode:      apiserver.ModeOf(u.Policy, object),
		encrypted: object.IsEncrypted() && object.Node().Get("spec").Any(isCiphertext),
		policy:    &u.Policy,
		isSecret:  redact.IsValueOf(object),
	}
	s.written = unfinished.Of(object, u.Origin, s.mode)
	if s.encrypted {
		return s
	}
	s.templates, s.ownSelectors = u.Kinds.Templates(object), u.Kinds.OwnSelectors(object)
	s.selectors = s.ownSelectors
	for _, template := range s.templates {
		if template.Makes == kinds.Pods {
			s.pods, s.selectors = append(s.pods, template), append(s.selectors, kinds.SchedulingSelectors(template.Spec)...)
		}
	}
	return s
}

// is reports whether the subject is of the kind, and has a spec that can be read.
func (s *subject) is(kind manifest.GroupKind) bool { return s.id.GroupKind == kind && !s.encrypted }

func (s *subject) isCustom() bool { return apiserver.IsCustom(s.id.GroupKind) }

func isCiphertext(node *manifest.Node) bool { return manifest.IsCiphertext(node.Text()) }

// only restricts a check to one kind.
func only(kind manifest.GroupKind, check func(report, *subject)) func(report, *subject) {
	return func(r report, s *subject) {
		if s.is(kind) {
			check(r, s)
		}
	}
}

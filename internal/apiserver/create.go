package apiserver

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kascade/kascade/internal/manifest"
)

type verdictKey struct {
	version  Version
	resource *resource
	mode     Mode
	manifest digest
}

// Create returns the verdict on a manifest that is applied to a cluster that does not have the object yet.
// It leaves out the admission that depends on other objects: see [Server.NewAdmission].
func (s *Server) Create(object *manifest.Object, mode Mode) *Verdict {
	defer s.version.holdGates()()
	found := s.lookUp(object)
	if found.refusal != nil {
		return &Verdict{Errors: []Problem{*found.refusal}}
	}
	_, verdict := s.choose(found, object, mode)
	if found.warning != nil {
		warned := *verdict
		warned.Warnings = slices.Concat([]Problem{*found.warning}, verdict.Warnings)
		return &warned
	}
	return verdict
}

// choose returns the resource by which to judge an object, and that resource's verdict. If several CRDs define the object's
// kind, it picks the CRD that finds the fewest problems.
func (s *Server) choose(found served, object *manifest.Object, mode Mode) (chosen *resource, verdict *Verdict) {
	sent, resources := asSent(object), found.resources
	if len(resources) == 0 {
		resources = []*resource{s.schemaless(object)}
		sent = manifest.NewMap(
			manifest.Entry{Key: "apiVersion", Value: sent.Get("apiVersion")}, manifest.Entry{Key: "kind", Value: sent.Get("kind")},
			manifest.Entry{Key: "metadata", Value: sent.Get("metadata")})
	}
	text := sent.JSON()
	key := verdictKey{version: s.version, mode: mode, manifest: sha256.Sum256(text)}
	for _, key.resource = range resources {
		v := s.cache.verdicts.Get(key, func() *Verdict {
			sub := key.resource.submit(sent, mode)
			sub.text = text
			return s.judge(sub)
		})
		if verdict == nil || len(v.Errors)+len(v.Warnings) < len(verdict.Errors)+len(verdict.Warnings) {
			chosen, verdict = key.resource, v
		}
	}
	return chosen, verdict
}

// asSent returns a manifest without the fields that tools remove before they apply it.
//
// It also drops a valid namespace, so that the same workload in a hundred namespaces shares one cached verdict. An Event
// keeps its namespace, since Event is the only kind whose verdict depends on it.
func asSent(object *manifest.Object) *manifest.Node {
	root := object.Typed()
	if object.IsEncrypted() {
		root = root.With("sops", nil)
	}
	metadata := root.Get("metadata")
	if metadata.Kind() != manifest.Map {
		return root
	}
	annotations := metadata.Get("annotations")
	for key := range annotations.Entries() {
		if manifest.IsBookkeeping(key) {
			metadata = metadata.With("annotations", metadata.Get("annotations").With(key, nil))
		}
	}
	if namespace := metadata.Get("namespace"); namespace.Kind() == manifest.String && object.GroupKind().Kind != "Event" &&
		len(validation.IsDNS1123Label(namespace.Text())) == 0 {
		metadata = metadata.With("namespace", nil)
	}
	return root.With("metadata", metadata)
}

func (s *Server) judge(sub *submission) *Verdict {
	object, a := sub.create()
	v := s.verdictOn(sub, a)
	v.Errors = append(v.Errors, s.errorsBehind(sub, v)...)
	if len(v.Errors) == 0 && len(a.errors) == 0 && sub.schema == nil {
		v.Later, _ = sub.sort(nil, s.checkPods(sub, object))
	}
	return v
}

// create decodes the manifest, and validates it as a new object. The object is nil if the manifest cannot be decoded at all.
func (s *submission) create() (object runtime.Object, a answer) {
	a.errors = guarded(func() field.ErrorList {
		decoded, err := s.decode()
		if invalid, ok := errors.AsType[*field.Error](err); ok {
			return field.ErrorList{invalid}
		} else if err != nil {
			return fieldErrorsOf(err)
		}
		object = decoded
		s.checkMergeable()
		a = s.resource.create(object, familyOf(s.written))
		return a.errors
	})
	return object, a
}

// guarded turns a panic in the server's code into an error, as the server itself does.
func guarded(run func() field.ErrorList) (found field.ErrorList) {
	defer func() {
		if cause := recover(); cause != nil {
			found = field.ErrorList{field.Invalid(nil, nil, fmt.Sprintf("the API server's code fails on it: %v", cause))}
		}
	}()
	return run()
}

func (s *Server) verdictOn(sub *submission, a answer) *Verdict {
	v := &Verdict{}
	var refused, warnings []Problem
	for _, p := range sub.problems {
		if p.Cause == UnknownField && (sub.mode == ClientSideLenient || s.version.isAhead() && sub.schema == nil) {
			p.Message += ", so the server drops it"
			warnings = append(warnings, p)
		} else {
			refused = append(refused, p)
		}
	}
	v.Errors, v.Doubtful = sub.sort(refused, sub.locator.problemsOf(slices.DeleteFunc(a.errors, sub.isLooseName)))
	v.Warnings, _ = sub.sort(warnings, slices.DeleteFunc(sub.locator.warningsOf(a.warnings), sub.isRefusedRepeat))
	return v
}

// isLooseName reports whether an error refuses a name that OpenShift would accept, such as system:admin. OpenShift's own API
// servers have looser rules for names than custom resources do.
func (s *submission) isLooseName(e *field.Error) bool {
	name, _ := textOf(e)
	groups := []string{"authorization", "build", "image", "oauth", "user"}
	prefix, isOpenShift := strings.CutSuffix(s.kind.Group, ".openshift.io")
	return s.isSchemaless && isOpenShift && slices.Contains(groups, prefix) &&
		(e.Field == "metadata.name" || e.Field == "metadata.generateName") && name != "" && len(content.IsPathSegmentName(name)) == 0
}

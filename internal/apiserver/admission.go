package apiserver

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Admission admits objects one after another, and counts them against quotas. It is not safe for concurrent use.
type Admission struct {
	server     *Server
	namespaces map[string]*namespace
	bindings   []*boundPolicy
}

// namespace holds the policies that Git has for one namespace.
type namespace struct {
	// object is nil if the Namespace itself is not in Git.
	object *corev1.Namespace
	limits []*corev1.LimitRange
	quotas []corev1.ResourceQuota
}

// NewAdmission returns an Admission that enforces the cluster's policies: Pod Security, LimitRanges,
// ResourceQuotas and ValidatingAdmissionPolicies. A policy that the server would refuse is left out.
func (s *Server) NewAdmission() *Admission {
	defer s.version.holdGates()()
	a := &Admission{server: s, namespaces: map[string]*namespace{}}
	seen := map[manifest.ID]bool{}
	for _, policy := range s.policies {
		id := policy.AppliedID()
		if seen[id] || !IsPolicy(id.GroupKind) || id.GroupKind == kinds.ValidatingAdmissionPolicy {
			continue
		}
		seen[id] = true
		switch o := s.versioned(policy).(type) {
		case *corev1.Namespace:
			a.in(o.Name).object = o
		case *corev1.LimitRange:
			a.in(policy.Namespace).limits = append(a.in(policy.Namespace).limits, o)
		case *corev1.ResourceQuota:
			a.in(policy.Namespace).quotas = append(a.in(policy.Namespace).quotas, unused(*o))
		default:
			a.bind(o)
		}
	}
	return a
}

func (a *Admission) in(name string) *namespace {
	if a.namespaces[name] == nil {
		a.namespaces[name] = &namespace{}
	}
	return a.namespaces[name]
}

// stored returns an object's submission, and the object as the server would store it, in its internal type. Both results are
// nil if the server refuses the object.
func (s *Server) stored(object Placed) (*submission, runtime.Object) {
	if sub, decoded, isValid := s.decoded(object); isValid {
		return sub, decoded
	}
	return nil, nil
}

// decoded is like stored, but also returns an object that the server refuses, provided that it can be decoded.
func (s *Server) decoded(object Placed) (sub *submission, decoded runtime.Object, isValid bool) {
	if object.Object == nil || s.lookUp(object.Object).refusal != nil {
		return nil, nil, false
	}
	sub = s.prepare(object.Object, ClientSideLenient)
	if metadata := sub.written.Get("metadata"); object.Namespace != "" && metadata.Kind() == manifest.Map {
		sub = sub.submit(sub.written.With("metadata", metadata.With("namespace", manifest.NewString(object.Namespace))), ClientSideLenient)
	}
	decoded, a := sub.create()
	return sub, decoded, len(a.errors) == 0 && len(sub.replaced) == 0
}

// versioned is like stored, and returns the object as a client would read it.
func (s *Server) versioned(object Placed) runtime.Object {
	if sub, stored := s.stored(object); stored != nil {
		if versioned, err := sub.versioned(stored); err == nil {
			return versioned
		}
	}
	return nil
}

// Admitted is what admission says of an object.
type Admitted struct {
	// Errors are the reasons to refuse the object itself. Later are the reasons to refuse the pods or claims that the
	// object's controller makes afterwards. Warnings may be about either.
	Errors, Later, Warnings []Problem
	// Doubtful has a problem for each ValidatingAdmissionPolicy that refuses the manifest as it is written, but may accept
	// it once its placeholders are filled in.
	Doubtful []Problem
}

// Admit judges an object, and then the pods and claims that its controller makes. old is nil for an object that is new.
// hasPlaceholder reports whether another tool will fill in some part of a text, such as ${TAG}.
func (a *Admission) Admit(object Placed, old *manifest.Object, hasPlaceholder func(text string) bool) (admitted Admitted) {
	n := a.in(object.Namespace)
	if len(a.bindings)+len(n.limits)+len(n.quotas) == 0 && !n.hasPodSecurity() {
		return admitted
	}
	defer a.server.version.holdGates()()
	sub, decoded, isValid := a.server.decoded(object)
	if decoded == nil || !isValid && !sub.written.Any(func(node *manifest.Node) bool { return hasPlaceholder(node.Text()) }) {
		return admitted
	}
	_, before := a.server.stored(Placed{old, object.Namespace})
	guarded(func() field.ErrorList { // If Kubernetes' code panics, the object is taken to be admitted.
		own := attempt{
			resource: sub.resource, object: decoded, old: before, namespace: object.Namespace, count: 1,
			isTransient: syncpolicy.HookEvents(object.Object) != "", hasPlaceholder: hasPlaceholder, isInvalid: !isValid,
		}
		admitted = a.admit(own)
		for _, made := range attemptsOf(decoded, own) {
			later := a.admit(made)
			admitted.Later = append(admitted.Later, later.Errors...)
			admitted.Warnings, admitted.Doubtful = append(admitted.Warnings, later.Warnings...), append(admitted.Doubtful, later.Doubtful...)
		}
		return nil
	})
	for _, problems := range []*[]Problem{&admitted.Errors, &admitted.Later, &admitted.Warnings} {
		*problems = sub.locator.mask(*problems)
	}
	return admitted
}

// attempt is a request to store count copies of an object, such as the pods of a Deployment.
type attempt struct {
	*resource
	object, old runtime.Object
	namespace   string
	count       int
	// isTransient is set if the objects go away by themselves, as a Job's pods do. Such objects must fit the quotas of an
	// empty namespace, but kascade does not count them against the objects that it admits later.
	isTransient bool
	// path leads to the template that the object is made from, and is empty for the manifest's own object.
	path manifest.Path
	// hasPlaceholder is as for [Admission.Admit].
	hasPlaceholder func(text string) bool
	// isInvalid is set if the server refuses the manifest as it is written, perhaps only for a placeholder such as the name
	// web-${ENV}. Only ValidatingAdmissionPolicies are then asked, and all their denials are doubtful.
	isInvalid bool
}

// subject returns the words by which a message names what is refused.
func (t attempt) subject() string {
	switch {
	case t.path == nil:
		return "it"
	case t.resource == claimResource:
		return "its claims"
	default:
		return "its pods"
	}
}

func attemptsOf(object runtime.Object, own attempt) (attempts []attempt) {
	w := workloadOf(object)
	if w == nil {
		return nil
	}
	made := own
	made.old, made.count, made.isTransient = nil, w.replicas, w.isTransient || own.isTransient
	for i := range w.claims {
		made.resource, made.object, made.path = claimResource, &w.claims[i], append(keys("spec", "volumeClaimTemplates"), manifest.Index(i))
		attempts = append(attempts, made)
	}
	if pod, err := w.newPod(); err == nil {
		pod.Namespace = cmp.Or(own.namespace, anyNamespace)
		made.resource, made.object, made.path = podResource, pod, w.path
		attempts = append(attempts, made)
	}
	return attempts
}

// admit runs the admission plugins in the same order as the API server. An object that a plugin refuses is not counted
// against quotas.
func (a *Admission) admit(t attempt) Admitted {
	if t.isInvalid {
		return a.checkPolicies(t)
	}
	n := a.in(t.namespace)
	errors := n.checkLimits(t)
	refused, warnings := n.checkPodSecurity(t, a.server.version)
	byPolicies := a.checkPolicies(t)
	if errors = slices.Concat(errors, refused, byPolicies.Errors); len(errors) == 0 {
		errors = n.charge(t)
	}
	return Admitted{Errors: errors, Warnings: append(warnings, byPolicies.Warnings...), Doubtful: byPolicies.Doubtful}
}

package apiserver

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	listers "k8s.io/client-go/listers/core/v1"

	"github.com/kascade/kascade/internal/kinds"
)

// admissionPolicy is a ValidatingAdmissionPolicy whose expressions are compiled.
type admissionPolicy struct {
	*admissionv1.ValidatingAdmissionPolicy
	validator validating.Validator
	// readsNamespace is set if an expression looks at the object's Namespace.
	readsNamespace bool
}

type policyKey struct {
	version Version
	policy  digest
}

type boundPolicy struct {
	*admissionPolicy
	binding *admissionv1.ValidatingAdmissionPolicyBinding
}

var (
	// asksWho matches the expressions whose result depends on who applies the object, which Git does not show.
	asksWho       = regexp.MustCompile(`\buserInfo\b|\bauthorizer\b`)
	asksNamespace = regexp.MustCompile(`\bnamespaceObject\b`)
)

// bind adds a ValidatingAdmissionPolicyBinding. It skips the binding if its policy is not in Git, is invalid, or depends on
// who applies the object.
func (a *Admission) bind(object runtime.Object) {
	binding, _ := object.(*admissionv1.ValidatingAdmissionPolicyBinding)
	for _, written := range a.server.policies {
		if binding == nil || written.GroupKind() != kinds.ValidatingAdmissionPolicy || written.Name() != binding.Spec.PolicyName {
			continue
		}
		compiled := a.server.cache.policies.Get(policyKey{a.server.version, a.server.cache.digestOf(written.Object)}, func() *admissionPolicy {
			spec := written.Node().Get("spec").JSON()
			policy, _ := a.server.versioned(written).(*admissionv1.ValidatingAdmissionPolicy)
			if policy == nil || asksWho.Match(spec) {
				return nil
			}
			return &admissionPolicy{policy, compilePolicy(policy), asksNamespace.Match(spec)}
		})
		if compiled != nil {
			a.bindings = append(a.bindings, &boundPolicy{compiled, binding})
		}
		return
	}
}

func compilePolicy(policy *admissionv1.ValidatingAdmissionPolicy) validating.Validator {
	spec := policy.Spec
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil {
		return validating.NewValidator(nil, nil, nil, nil, spec.FailurePolicy, err)
	}
	declared := cel.OptionalVariableDeclarations{HasParams: spec.ParamKind != nil}
	for _, variable := range spec.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, declared, environment.StoredExpressions)
	}
	var conditions, checks []cel.ExpressionAccessor
	for i := range spec.MatchConditions {
		conditions = append(conditions, (*matchconditions.MatchCondition)(&spec.MatchConditions[i]))
	}
	messages := make([]cel.ExpressionAccessor, len(spec.Validations))
	for i, v := range spec.Validations {
		checks = append(checks, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason})
		if v.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
	}
	compile := func(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, declared, environment.StoredExpressions)
	}
	matcher := matchconditions.NewMatcher(compile(conditions), spec.FailurePolicy, "policy", "validate", policy.Name)
	return validating.NewValidator(compile(checks), matcher, compile(nil), compile(messages), spec.FailurePolicy, nil)
}

// oneNamespace is a lister that always returns the same Namespace: the one that the request is in.
type oneNamespace struct {
	listers.NamespaceLister
	object *corev1.Namespace
}

func (n oneNamespace) Get(string) (*corev1.Namespace, error) { return n.object, nil }

func (a *Admission) checkPolicies(t attempt) (found Admitted) {
	if len(a.bindings) == 0 {
		return found
	}
	if t.strategy != nil && !t.strategy.NamespaceScoped() {
		t.namespace = ""
	} else if t.namespace == "" {
		return found // The object's namespace is not known, and the policy may exempt it.
	}
	versioned, err := t.versioned(t.object)
	if err != nil {
		return found
	}
	operation := admission.Create
	if t.object = versioned; t.old != nil {
		if t.old, err = t.versioned(t.old); err != nil {
			return found
		}
		operation = admission.Update
	}
	for _, bound := range a.bindings {
		messages, isDoubtful := a.evaluate(bound, t, t.attributes(operation))
		actions := bound.binding.Spec.ValidationActions
		if isDoubtful && len(messages) == 0 && slices.Contains(actions, admissionv1.Deny) {
			found.Doubtful = append(found.Doubtful, Problem{Cause: DeniedByPolicy, Path: t.path, Message: fmt.Sprintf(
				"the ValidatingAdmissionPolicy %s may refuse %s, but is not judged, as placeholders are still to be filled in", bound.Name, t.subject())})
		}
		for _, message := range messages {
			p := Problem{Cause: DeniedByPolicy, Path: t.path, Remedy: "meet the policy, or change what its binding " + bound.binding.Name + " matches"}
			if slices.Contains(actions, admissionv1.Deny) {
				p.Message = fmt.Sprintf("the ValidatingAdmissionPolicy %s refuses %s: %s", bound.Name, t.subject(), message)
				found.Errors = append(found.Errors, p)
			} else if slices.Contains(actions, admissionv1.Warn) {
				p.Message = fmt.Sprintf("the ValidatingAdmissionPolicy %s warns of %s: %s", bound.Name, t.subject(), message)
				found.Warnings = append(found.Warnings, p)
			}
		}
	}
	return found
}

// evaluate returns the message of each validation that fails, whatever the placeholders become. isDoubtful is set if a
// validation may fail only because of a placeholder. A policy that needs a Namespace that is not in Git gives neither.
func (a *Admission) evaluate(bound *boundPolicy, t attempt, attributes admission.Attributes) (messages []string, isDoubtful bool) {
	namespace := a.in(t.namespace).object
	if namespace == nil && t.namespace != "" {
		if bound.readsNamespace || selectsByLabel(bound.Spec.MatchConstraints) || selectsByLabel(bound.binding.Spec.MatchResources) {
			return nil, false
		}
		namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.namespace, Labels: map[string]string{corev1.LabelMetadataName: t.namespace}}}
	}
	matcher, types := generic.NewPolicyMatcher(matching.NewMatcher(oneNamespace{object: namespace}, nil)), admission.NewObjectInterfacesFromScheme(scheme)
	inPolicy, resource, _, _ := matcher.DefinitionMatches(attributes, types, validating.NewValidatingAdmissionPolicyAccessor(bound.ValidatingAdmissionPolicy))
	inBinding, _ := matcher.BindingMatches(attributes, types, validating.NewValidatingAdmissionPolicyBindingAccessor(bound.binding))
	if !inPolicy || !inBinding {
		return nil, false
	}
	for _, parameters := range a.parametersOf(bound, t.namespace) {
		denialsOf := func(object, old runtime.Object) []validating.PolicyDecision {
			versioned := &admission.VersionedAttributes{Attributes: attributes, VersionedKind: t.kind}
			versioned.VersionedObject.Set(object)
			versioned.VersionedOldObject.Set(old)
			result := bound.validator.Validate(context.Background(), resource, versioned, parameters, namespace, celconfig.RuntimeCELCostBudget, nil)
			return slices.DeleteFunc(result.Decisions, func(d validating.PolicyDecision) bool { return d.Action != validating.ActionDeny })
		}
		others := []runtime.Object{parameters}
		if bound.readsNamespace && namespace != nil {
			others = append(others, namespace)
		}
		sure, someAreDoubtful := t.sureDenials(denialsOf, others)
		for _, decision := range sure {
			messages = append(messages, aside.ReplaceAllString(decision.Message, ""))
		}
		isDoubtful = isDoubtful || someAreDoubtful
	}
	return messages, isDoubtful
}

// selectsByLabel reports whether a match selects Namespaces by any label other than their name.
func selectsByLabel(match *admissionv1.MatchResources) bool {
	if match == nil {
		return false
	}
	selector, err := metav1.LabelSelectorAsSelector(match.NamespaceSelector)
	if err != nil {
		return true
	}
	requirements, _ := selector.Requirements()
	return slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != corev1.LabelMetadataName })
}

// parametersOf returns the parameter objects that a binding's paramRef selects. For a policy that takes no parameters it
// returns a single nil, so that the policy is still evaluated once.
func (a *Admission) parametersOf(bound *boundPolicy, namespace string) (found []runtime.Object) {
	kind, reference := bound.Spec.ParamKind, bound.binding.Spec.ParamRef
	if kind == nil || reference == nil {
		return []runtime.Object{nil}
	}
	selector, _ := metav1.LabelSelectorAsSelector(reference.Selector) // The selector was validated with the binding.
	for _, written := range a.server.policies {
		// A custom object that names no namespace may be cluster-scoped. It therefore counts as a parameter in every
		// namespace, whichever default namespace it was given.
		mayBeClusterScoped := kinds.IsClusterScoped(written.GroupKind()) || written.ID().Namespace == "" && IsCustom(written.GroupKind())
		isNear := mayBeClusterScoped || written.Namespace == cmp.Or(reference.Namespace, namespace)
		if written.APIVersion() != kind.APIVersion || written.GroupKind().Kind != kind.Kind || !isNear {
			continue
		}
		object := a.server.versioned(written)
		if metadata, err := meta.Accessor(object); err == nil && (metadata.GetName() == reference.Name || selector.Matches(labels.Set(metadata.GetLabels()))) {
			found = append(found, object)
		}
	}
	return found
}

func nameIn(object runtime.Object) string {
	metadata, _ := meta.Accessor(object) // every kind with a strategy has metadata
	return metadata.GetName()
}

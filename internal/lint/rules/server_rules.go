package rules

import "github.com/kascade/kascade/internal/apiserver"

// These rules report the API server's problems that do not go to a rule for a particular field. See ruleOfError and
// ruleOfWarning.
var (
	invalidField = errorRule("invalid-field",
		"The API server, or a CRD's schema, refuses a field", "change it to meet the rule that the message gives")
	malformedField = errorRule("malformed-field",
		"A field has the wrong shape, such as labels written as a list", "rewrite the field in the shape that its kind needs")
	unknownField = errorRule("unknown-field",
		"A field is misspelled, or in the wrong block", "correct its name or its indentation")
	unservedAPI = errorRule("unserved-api",
		"The cluster does not serve an apiVersion or a kind", "use one that it serves, or name its version with --kubernetes-version")
	serverSideApply = errorRule("server-side-apply",
		"Server-side apply cannot tell the items of a list apart", "give each item its own key")
	podSecurity = errorRule("pod-security",
		"Pods break the Pod Security level of their Namespace", "change the pods, or the level in the Namespace's labels")
	resourceQuota = errorRule("resource-quota",
		"A ResourceQuota refuses an object, or its pods or claims", "ask for less, or raise the quota")
	limitRange = errorRule("limit-range",
		"A LimitRange refuses pods or claims", "set requests and limits within the range, or widen it")
	admissionPolicy = errorRule("admission-policy",
		"A ValidatingAdmissionPolicy in the repository refuses an object, or its pods", "meet the policy, or change what its binding matches")

	droppedField = warningRule("dropped-field",
		"Argo CD or Helm sends an unknown field, which the server drops", "correct its name or its indentation")
	deprecatedAPI = warningRule("deprecated-api",
		"An apiVersion is deprecated, or is not served by default", "move to a later version of the kind")
	serverWarning = warningRule("server-warning",
		"The API server accepts an object with a warning", "follow the warning, or ignore this rule on the object")
)

// ruleOfCause has the causes that belong to one rule, whatever the field.
var ruleOfCause = map[apiserver.Cause]*Rule{
	apiserver.NotServed:      unservedAPI,
	apiserver.WrongShape:     malformedField,
	apiserver.NotMergeable:   serverSideApply,
	apiserver.PodSecurity:    podSecurity,
	apiserver.OverQuota:      resourceQuota,
	apiserver.OutOfRange:     limitRange,
	apiserver.DeniedByPolicy: admissionPolicy,
}

// ruleOfError returns the rule that reports one of the server's errors.
func ruleOfError(s *subject, p apiserver.Problem) *Rule {
	if rule := ruleOfCause[p.Cause]; rule != nil {
		return rule
	}
	switch rule := ruleOfField(s, p); {
	case rule != nil:
		return rule
	case p.Cause == apiserver.UnknownField:
		return unknownField
	default:
		return invalidField
	}
}

// ruleOfWarning returns the rule that reports one of the server's warnings.
func ruleOfWarning(s *subject, p apiserver.Problem) *Rule {
	switch p.Cause {
	case apiserver.NotServed:
		return deprecatedAPI
	case apiserver.UnknownField:
		if rule := ruleOfField(s, p); rule != nil {
			return rule
		}
		return droppedField
	default:
		return serverWarning
	}
}

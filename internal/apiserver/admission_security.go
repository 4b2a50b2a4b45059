package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	security "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/kascade/kascade/internal/memo"
)

// privileged is the Pod Security level that Kubernetes gives by default to a namespace with no Pod Security labels.
var privileged = security.LevelVersion{Level: security.LevelPrivileged, Version: security.LatestVersion()}

func securityOf(labels map[string]string) (security.Policy, field.ErrorList) {
	return security.PolicyToEvaluate(labels, security.Policy{Enforce: privileged, Audit: privileged, Warn: privileged})
}

// checkSecurityLabels refuses a Namespace that names an unknown Pod Security level or version.
func checkSecurityLabels(object runtime.Object) (errors field.ErrorList) {
	if namespace, isNamespace := object.(*core.Namespace); isNamespace {
		_, errors = securityOf(namespace.Labels)
	}
	return errors
}

func (n *namespace) hasPodSecurity() bool {
	return n.object != nil && n.object.Labels[security.EnforceLevelLabel]+n.object.Labels[security.WarnLevelLabel] != ""
}

var securityChecks memo.Map[int, policy.Evaluator]

func (n *namespace) checkPodSecurity(t attempt, version Version) (errors, warnings []Problem) {
	var pod corev1.Pod
	if _, isPod := t.object.(*core.Pod); !isPod || !n.hasPodSecurity() || scheme.Convert(t.object, &pod, nil) != nil {
		return nil, nil
	}
	checks := securityChecks.Get(version.minor(), func() policy.Evaluator {
		evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), new(security.MajorMinorVersion(1, version.minor()))) // The library's default checks are always valid.
		return evaluator
	})
	check := func(level security.LevelVersion, verb string) []Problem {
		result := policy.AggregateCheckResults(checks.EvaluatePod(level, &pod.ObjectMeta, &pod.Spec))
		if result.Allowed {
			return nil
		}
		return []Problem{{
			Cause: PodSecurity, Path: t.path, Remedy: "change those fields, or the level in the Namespace's labels",
			Message: fmt.Sprintf("Pod Security %s %s, as the Namespace %s is %s: %s", verb, t.subject(), n.object.Name, level.Level, result.ForbiddenDetail()),
		}}
	}
	levels, _ := securityOf(n.object.Labels) // The labels were validated with the Namespace.
	if errors = check(levels.Enforce, "refuses"); errors != nil {
		return errors, nil
	}
	return nil, check(levels.Warn, "warns of")
}

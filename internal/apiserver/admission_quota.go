package apiserver

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	"k8s.io/apiserver/pkg/authentication/user"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	evaluators "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"
)

// unused returns a quota with the status that it has in an empty namespace, where nothing counts against it.
func unused(q corev1.ResourceQuota) corev1.ResourceQuota {
	q.Status = corev1.ResourceQuotaStatus{Hard: q.Spec.Hard, Used: corev1.ResourceList{}}
	for name := range q.Spec.Hard {
		q.Status.Used[name] = apiresource.Quantity{}
	}
	return q
}

func (t attempt) evaluator() quota.Evaluator {
	resource := t.kind.GroupVersion().WithResource(t.plural).GroupResource()
	switch plural := t.builtInPlural(); plural {
	case "pods":
		return evaluators.NewPodEvaluator(nil, clock.RealClock{})
	case "persistentvolumeclaims":
		return evaluators.NewPersistentVolumeClaimEvaluator(nil)
	case "services":
		return evaluators.NewServiceEvaluator(nil)
	case "configmaps", "secrets", "replicationcontrollers", "resourcequotas":
		return generic.NewObjectCountEvaluator(resource, nil, corev1.ResourceName(plural))
	default:
		return generic.NewObjectCountEvaluator(resource, nil, "")
	}
}

// attributes describes the request to an admission plugin. The user is left empty, since Git does not show who applies an
// object.
func (t attempt) attributes(operation admission.Operation) admission.Attributes {
	old := t.old
	if operation == admission.Create {
		old = nil
	}
	return admission.NewAttributesRecord(t.object, old, t.kind, t.namespace, nameIn(t.object), t.kind.GroupVersion().WithResource(t.plural),
		"", operation, nil, false, &user.DefaultInfo{})
}

// charge counts an attempt's copies against the namespace's quotas, one by one. It stops at the first copy that a quota
// refuses.
func (n *namespace) charge(t attempt) []Problem {
	// Counting each replica takes time, so the count stops here. A real quota is full long before that.
	const mostCounted = 2000
	if len(n.quotas) == 0 {
		return nil
	}
	quotas, evaluator, attributes := n.quotas, t.evaluator(), t.attributes(admission.Create)
	if t.isTransient { // A Job's pod can wait for room, so it is refused only if it would not fit in an empty namespace.
		quotas = nil
		for _, q := range n.quotas {
			quotas = append(quotas, unused(q))
		}
	}
	for made := range min(t.count, mostCounted) {
		charged, err := resourcequota.CheckRequest(quotas, attributes, evaluator, nil)
		if err != nil {
			return []Problem{quotaProblem(t, made, err)}
		}
		if quotas = charged; !t.isTransient {
			n.quotas = charged
		}
	}
	return nil
}

// quotaReason returns the part of the plugin's error that follows the name of the refused object.
func quotaReason(err error) string {
	_, reason, _ := strings.Cut(err.Error(), "forbidden: ")
	return reason
}

func quotaProblem(t attempt, made int, err error) Problem {
	reason := quotaReason(err)
	p := Problem{Cause: OverQuota, Path: t.path, Remedy: "ask for less, or raise the quota"}
	if p.Message = fmt.Sprintf("a ResourceQuota refuses %s: %s", t.subject(), reason); made > 0 {
		p.Message = fmt.Sprintf("a ResourceQuota has room for only %d of %s: %s", made, t.subject(), reason)
	}
	if strings.Contains(reason, "must specify") {
		p.Remedy = "set those in every container, init containers too, or add a LimitRange with defaults"
	}
	return p
}

// RoomForOneMore returns why the quotas would refuse one more pod of a workload, or "" if there is room. It does not count
// that pod against the quotas.
func (a *Admission) RoomForOneMore(object Placed) string {
	n := a.in(object.Namespace)
	if len(n.quotas) == 0 {
		return ""
	}
	defer a.server.version.holdGates()()
	_, stored := a.server.stored(object)
	for _, t := range attemptsOf(stored, attempt{namespace: object.Namespace}) {
		if t.resource == podResource && len(n.checkLimits(t)) == 0 {
			if _, err := resourcequota.CheckRequest(n.quotas, t.attributes(admission.Create), t.evaluator(), nil); err != nil {
				return quotaReason(err)
			}
		}
	}
	return ""
}

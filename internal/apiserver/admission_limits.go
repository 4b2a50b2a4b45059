package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
)

// checkLimits returns what the LimitRanges refuse. It first writes their default requests and limits into the pod, so that
// quotas count the defaults too.
func (n *namespace) checkLimits(t attempt) (problems []Problem) {
	var actions limitranger.DefaultLimitRangerActions
	for _, limits := range n.limits {
		_ = actions.MutateLimit(limits, t.builtInPlural(), t.object) // This only fills in defaults, and cannot fail.
	}
	for _, limits := range n.limits {
		reason := ""
		if err := actions.ValidateLimit(limits, t.builtInPlural(), t.object); err != nil {
			reason = strings.Trim(err.Error(), "[]")
		} else if pod, isPod := t.object.(*core.Pod); isPod {
			reason = requestOverLimit(pod)
		}
		if reason != "" {
			problems = append(problems, Problem{
				Cause: OutOfRange, Path: t.path, Message: fmt.Sprintf("the LimitRange %s refuses %s: %s", limits.Name, t.subject(), reason),
				Remedy: "set requests and limits within the range, or widen it",
			})
		}
	}
	return problems
}

// requestOverLimit finds a request that is larger than the default limit that the pod has just been given.
func requestOverLimit(pod *core.Pod) string {
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, name := range []core.ResourceName{core.ResourceCPU, core.ResourceMemory, core.ResourceEphemeralStorage} {
			request := container.Resources.Requests[name]
			if limit, isSet := container.Resources.Limits[name]; isSet && request.Cmp(limit) > 0 {
				return fmt.Sprintf("container %s requests %s of %s, which is more than the default limit of %s", container.Name, &request, name, &limit)
			}
		}
	}
	return ""
}

package controllers

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/internal/fixture/shorthand"
)

// snapshot is the state of the cluster at one moment.
type snapshot struct {
	pods        []corev1.Pod
	claims      []corev1.PersistentVolumeClaim
	services    []corev1.Service
	endpoints   []discoveryv1.EndpointSlice
	budgets     []policyv1.PodDisruptionBudget
	replicaSets []appsv1.ReplicaSet
	workloads   []workload
}

// workload has the fields of a Deployment, StatefulSet or DaemonSet that the test reads.
type workload struct {
	Kind     string
	Metadata struct {
		Namespace, Name string
		Generation      int
	}
	Spec   struct{ Replicas int }
	Status struct{ ObservedGeneration, ReadyReplicas, DesiredNumberScheduled, NumberReady int }
}

func (w workload) id() string { return w.Kind + " " + w.Metadata.Namespace + "/" + w.Metadata.Name }

func (w workload) isObserved() bool { return w.Status.ObservedGeneration == w.Metadata.Generation }

func (c *cluster) snapshot(t *testing.T) snapshot {
	t.Helper()
	now := snapshot{
		pods:        apiserver.List[corev1.Pod](t, c.Server, "/api/v1/pods"),
		claims:      apiserver.List[corev1.PersistentVolumeClaim](t, c.Server, "/api/v1/persistentvolumeclaims"),
		services:    apiserver.List[corev1.Service](t, c.Server, "/api/v1/services"),
		endpoints:   apiserver.List[discoveryv1.EndpointSlice](t, c.Server, "/apis/discovery.k8s.io/v1/endpointslices"),
		budgets:     apiserver.List[policyv1.PodDisruptionBudget](t, c.Server, "/apis/policy/v1/poddisruptionbudgets"),
		replicaSets: apiserver.List[appsv1.ReplicaSet](t, c.Server, "/apis/apps/v1/replicasets"),
	}
	for _, resource := range [][2]string{{"Deployment", "deployments"}, {"StatefulSet", "statefulsets"}, {"DaemonSet", "daemonsets"}} {
		for _, w := range apiserver.List[workload](t, c.Server, "/apis/apps/v1/"+resource[1]) {
			w.Kind = resource[0]
			now.workloads = append(now.workloads, w)
		}
	}
	return now
}

func (s snapshot) isObserved() bool {
	return !slices.ContainsFunc(s.workloads, func(w workload) bool { return !w.isObserved() })
}

// unready returns the IDs of the workloads that lack a ready pod, or whose latest spec the controller has not observed.
func (s snapshot) unready() (ids []string) {
	for _, w := range s.workloads {
		if !w.isObserved() || w.Status.ReadyReplicas != w.Spec.Replicas || w.Status.NumberReady != w.Status.DesiredNumberScheduled {
			ids = append(ids, w.id())
		}
	}
	return ids
}

// within returns the items of one namespace.
func within[T any, P interface {
	*T
	GetNamespace() string
}](items []T, namespace string) (found []P) {
	for i := range items {
		if item := P(&items[i]); item.GetNamespace() == namespace {
			found = append(found, item)
		}
	}
	return found
}

// observe returns what has come about in a scenario's namespace between two states.
func observe(t *testing.T, s scenario, earlier, later snapshot) []outcome {
	t.Helper()
	outcomes := observeWorkloads(t, s, earlier, later)
	note := func(o outcome, happened bool) {
		if happened {
			outcomes = append(outcomes, o)
		}
	}
	served := earlier.servedPorts(s.namespace)
	for port, isServed := range later.servedPorts(s.namespace) {
		note(endpointsLost, served[port] && !isServed)
	}
	for _, set := range within(later.replicaSets, s.namespace) {
		note(podsRefused, slices.ContainsFunc(set.Status.Conditions, func(c appsv1.ReplicaSetCondition) bool { return c.Reason == "FailedCreate" }))
	}
	for _, pod := range within(later.pods, s.namespace) {
		note(podsPending, slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable }))
	}
	for _, budget := range within(later.budgets, s.namespace) {
		note(budgetEmpty, budget.Status.ExpectedPods == 0)
	}
	note(claimsDeleted, len(within(later.claims, s.namespace)) < len(within(earlier.claims, s.namespace)))
	return distinct(outcomes)
}

func observeWorkloads(t *testing.T, s scenario, earlier, later snapshot) (outcomes []outcome) {
	t.Helper()
	for _, old := range earlier.workloads {
		if old.Metadata.Namespace != s.namespace || !has(s.objects(t, shorthand.After), old.id()) {
			continue
		}
		at := slices.IndexFunc(later.workloads, func(w workload) bool { return w.id() == old.id() })
		if at < 0 {
			outcomes = append(outcomes, workloadLost)
			continue
		}
		if slices.ContainsFunc(later.revisionsOf(old), func(hash string) bool { return !slices.Contains(earlier.revisionsOf(old), hash) }) {
			outcomes = append(outcomes, restarts)
		}
		// A fall in replicas counts only if more than half of the ready pods go, so 6 to 2 counts and 3 to 2 does not.
		// The loss of a workload's only pod does not count, since another outcome records its cause.
		if from, to := old.Status.ReadyReplicas, later.workloads[at].Status.ReadyReplicas; from > 1 && 2*to < from {
			outcomes = append(outcomes, replicasFall(strconv.Itoa(from), strconv.Itoa(to)))
		}
	}
	return outcomes
}

// revisionsOf returns the hashes of a workload's pod templates. It reads them from the ReplicaSets of a
// Deployment, and from the pods of any other workload.
func (s snapshot) revisionsOf(w workload) (hashes []string) {
	for _, set := range within(s.replicaSets, w.Metadata.Namespace) {
		if set.Labels["app"] == w.Metadata.Name {
			hashes = append(hashes, set.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
		}
	}
	for _, pod := range within(s.pods, w.Metadata.Namespace) {
		if pod.Labels["app"] == w.Metadata.Name && w.Kind != "Deployment" {
			hashes = append(hashes, pod.Labels[appsv1.ControllerRevisionHashLabelKey])
		}
	}
	return hashes
}

// servedPorts tells, for each port of a namespace's Services, whether it has a ready endpoint.
func (s snapshot) servedPorts(namespace string) map[string]bool {
	served := map[string]bool{}
	key := func(service, port string) string { return fmt.Sprint(service, ":", port) }
	for _, service := range within(s.services, namespace) {
		for _, port := range service.Spec.Ports {
			served[key(service.Name, port.Name)] = false
		}
	}
	for _, slice := range within(s.endpoints, namespace) {
		if slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return *e.Conditions.Ready }) {
			for _, port := range slice.Ports {
				served[key(slice.Labels[discoveryv1.LabelServiceName], *port.Name)] = true
			}
		}
	}
	return served
}

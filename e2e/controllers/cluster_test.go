package controllers

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/internal/fixture/shorthand"
)

const (
	patience = 3 * time.Minute
	pause    = 500 * time.Millisecond
	// calmLooks is how many snapshots in a row must be unchanged before the controllers count as done.
	calmLooks = 4
)

// cluster is a control plane with three nodes, each in a zone of its own. The nodes have no kubelet, so the test
// reports every pod that is given a node as ready, and provides the volumes. The controllers decide all else.
type cluster struct {
	*apiserver.Server
	startedPods int
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{Server: apiserver.Start(t, apiserver.Options{Scheduler: true, Controllers: []string{
		"deployment", "replicaset", "statefulset", "daemonset", "endpointslice", "disruption", apiserver.ServiceAccounts,
		"garbagecollector", "namespace", "persistentvolume-binder", "pvc-protection", "horizontalpodautoscaling", "resourcequota",
	}})}
	for _, name := range []string{"one", "two", "three"} {
		c.create(t, `{apiVersion: v1, kind: Node, status: {capacity: {pods: "500", cpu: "8", memory: 8Gi}}, metadata: {name: %[1]s,
			labels: {kubernetes.io/hostname: %[1]s, topology.kubernetes.io/zone: %[1]s}}}`, name)
		// The server taints a new node as not ready.
		c.send(t, http.MethodPatch, "/api/v1/nodes/"+name, `{"spec": {"taints": null}}`)
	}
	return c
}

func (c *cluster) create(t *testing.T, format string, values ...any) {
	t.Helper()
	response, err := c.Create(t.Context(), fmt.Appendf(nil, format, values...))
	require.NoError(t, err)
	require.True(t, response.OK() || response.StatusCode == http.StatusConflict, response.Message())
}

// send patches or deletes an object. A missing object is no failure, since a controller may have deleted it first.
func (c *cluster) send(t *testing.T, method, path, patch string) {
	t.Helper()
	request := apiserver.Request{Method: method, Path: path, ContentType: "application/merge-patch+json", Body: []byte(patch)}
	response, err := c.Do(t.Context(), request)
	require.NoError(t, err)
	require.True(t, response.OK() || response.StatusCode == http.StatusNotFound, response.Message())
}

func (c *cluster) apply(t *testing.T, scenarios []scenario, side shorthand.Side) {
	t.Helper()
	var onClient, onServer objects.Set
	for _, s := range scenarios {
		for _, object := range s.objects(t, side) {
			if object.Text("metadata", "annotations", "argocd.argoproj.io/sync-options") == "ServerSideApply=true" {
				onServer = append(onServer, object)
			} else {
				onClient = append(onClient, object)
			}
		}
	}
	c.kubectl(t, onClient, "apply", "--validate=false", "--openapi-patch=false")
	c.kubectl(t, onServer, "apply", "--server-side")
}

// prune deletes what has left the manifests, as a deployer would.
func (c *cluster) prune(t *testing.T, scenarios []scenario) {
	t.Helper()
	var gone objects.Set
	for _, s := range scenarios {
		kept := s.objects(t, shorthand.After)
		gone = append(gone, slices.DeleteFunc(s.objects(t, shorthand.Before), func(old objects.Object) bool { return has(kept, old.ID()) })...)
	}
	c.kubectl(t, gone, "delete", "--wait=false")
}

func has(set objects.Set, id string) bool {
	return slices.ContainsFunc(set, func(o objects.Object) bool { return o.ID() == id })
}

func (c *cluster) kubectl(t *testing.T, set objects.Set, args ...string) {
	t.Helper()
	c.Kubectl(t, append(args, "--filename=-")...).WithStdin(objects.Stream(t, set)).MustRun(t)
}

// evict deletes the pods that have the label "evict". Some harm, such as a missing ServiceAccount, shows only
// when a controller creates the next pod.
func (c *cluster) evict(t *testing.T, now snapshot) {
	t.Helper()
	for i := range now.pods {
		if pod := &now.pods[i]; pod.Labels["evict"] != "" {
			c.send(t, http.MethodDelete, pathOf(pod), "")
		}
	}
}

func pathOf(pod *corev1.Pod) string {
	return "/api/v1/namespaces/" + pod.Namespace + "/pods/" + pod.Name
}

// settle does the kubelets' work until the cluster stops changing and isDone accepts it. If time runs out first, it returns
// the last snapshot and false.
func (c *cluster) settle(t *testing.T, isDone func(snapshot) bool) (now snapshot, done bool) {
	t.Helper()
	calm := 0
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pause) {
		previous := now
		now = c.snapshot(t)
		c.runNodes(t, now)
		if calm++; !reflect.DeepEqual(previous, now) {
			calm = 0
		}
		if calm >= calmLooks && isDone(now) {
			return now, true
		}
	}
	return now, false
}

func (c *cluster) runNodes(t *testing.T, now snapshot) {
	t.Helper()
	for i := range now.pods {
		switch pod := &now.pods[i]; {
		case pod.DeletionTimestamp != nil:
			c.send(t, http.MethodDelete, pathOf(pod)+"?gracePeriodSeconds=0", "")
		case pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending:
			const perOctet = 250
			c.startedPods++
			c.send(t, http.MethodPatch, pathOf(pod)+"/status", fmt.Sprintf(
				`{"status": {"phase": "Running", "podIP": "10.0.%d.%d", "conditions": [{"type": "Ready", "status": "True"}]}}`,
				c.startedPods/perOctet, c.startedPods%perOctet+1))
		}
	}
	for i := range now.claims {
		if claim := &now.claims[i]; claim.Status.Phase == corev1.ClaimPending {
			c.create(t, `{apiVersion: v1, kind: PersistentVolume, metadata: {name: v-%[1]s}, spec: {capacity: {storage: 1Gi}, accessModes: %[2]s,
				csi: {driver: disk.example.com, volumeHandle: v-%[1]s}, claimRef: {namespace: %[3]s, name: %[4]s, uid: "%[1]s"}}}`,
				claim.UID, claim.Spec.AccessModes, claim.Namespace, claim.Name)
		}
	}
}

package argocd_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/objects"
)

const (
	restartDate      = "hypershift.openshift.io/restart-date"
	oldDate, newDate = "2026-03-01T04:00:00Z", "2026-04-01T04:00:00Z"

	edgeParent = "fleet/clusters/edge/hosted-cluster.yaml"
	fleetKinds = "hostedclusters,deployments,services"

	hook = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: notice, annotations: {argocd.argoproj.io/hook: PreSync}}\n"
)

func TestSidecar(t *testing.T) {
	s := newSite(t, withSidecar(t))
	t.Run("Application", s.testApplication)
	t.Run("ApplicationSet", s.testFleet)
	t.Run("sources", s.testSources)
}

func TestKustomizePlugins(t *testing.T) {
	t.Run("ApplicationSet", newSite(t, withKustomizePlugins(t)).testFleet)
}

func (s site) testApplication(t *testing.T) {
	team := func() string { return s.live(t, "deployments").Find(t, "Deployment web/web").OnPods("labels", "team") }
	s.applyShipped(t, "application.yaml")
	s.MustSync(t, "web")
	assert.Equal(t, "web", team())

	s.edit(t, "web/kascade.yaml", "team: web", "team: storefront")
	s.edit(t, "web/web.yaml", "apiVersion: apps/v1", hook+"---\napiVersion: apps/v1")
	s.Commit(t)
	ranHook := argocd.Resource{Kind: "ConfigMap", Namespace: "web", Name: "notice", Status: "Synced", HookType: "PreSync"}
	assert.Contains(t, s.MustSync(t, "web").SyncResult.Resources, ranHook)
	assert.Equal(t, "storefront", team())

	// With no manifest left, the sidecar must fail. If it printed nothing, Argo CD would prune every object.
	require.NoError(t, os.Remove(filepath.Join(s.Dir, "web", "web.yaml")))
	s.Commit(t)
	assert.Contains(t, s.Sync(t, "web").Message, "no Kubernetes objects")
	assert.Equal(t, "storefront", team())
}

// testFleet stops at the first step that fails, since each step starts from the state that the one before it left.
func (s site) testFleet(t *testing.T) {
	s.applyShipped(t, "applicationset.yaml")
	_ = t.Run("syncs each cluster", s.syncsEachCluster) &&
		t.Run("carries a changed parent to its children", s.carriesChangedParent) &&
		t.Run("prunes nothing while a function fails", s.prunesNothingOnFailure) &&
		t.Run("keeps a cluster whose folder is removed", s.keepsRemovedCluster)
}

func (s site) syncsEachCluster(t *testing.T) {
	require.ElementsMatch(t, []string{"cluster-edge", "cluster-metal"}, names(s.Generated(t, "fleet")))
	for _, name := range []string{"edge", "metal"} {
		s.MustSync(t, "cluster-"+name)
		s.requireRendered(t, "cluster-"+name, "fleet/clusters/"+name)

		live := s.live(t, fleetKinds)
		live.Find(t, "HostedCluster clusters/"+name)
		router := live.Find(t, "Deployment clusters-"+name+"/router")
		assert.Equal(t, name, router.OnPods("labels", "site"))
		assert.Equal(t, oldDate, router.OnPods("annotations", restartDate))
		assert.Equal(t, "NodePort", live.Find(t, "Service clusters-"+name+"/router").Text("spec", "type"))
	}
}

func (s site) carriesChangedParent(t *testing.T) {
	const other = "Deployment clusters-metal/router"
	before := s.live(t, "deployments")
	s.edit(t, edgeParent, oldDate, newDate)
	s.edit(t, edgeParent, "site: edge", "region: north")
	s.Commit(t)
	s.MustSync(t, "cluster-edge")
	s.MustSync(t, "cluster-metal")

	after := s.live(t, "deployments")
	router := after.Find(t, "Deployment clusters-edge/router")
	assert.Equal(t, newDate, router.OnPods("annotations", restartDate))
	assert.Equal(t, map[string]any{"app": "router", "region": "north"}, router.Get("spec", "template", "metadata", "labels"))
	assert.Equal(t, before.Find(t, other), after.Find(t, other))
}

func (s site) prunesNothingOnFailure(t *testing.T) {
	const invalid = "north by northwest"
	before := s.live(t, fleetKinds)
	// The same commit renames the Service, so any sync that went ahead would prune the old one.
	s.edit(t, "fleet/base/router.yaml", "kind: Service\nmetadata:\n  name: router", "kind: Service\nmetadata:\n  name: ingress")
	s.edit(t, edgeParent, "region: north", "region: "+invalid)
	s.Commit(t)

	failed := s.Sync(t, "cluster-edge")
	assert.Equal(t, "Error", failed.Phase)
	assert.Contains(t, failed.Message, invalid, "the function's own message must reach the user")
	objects.RequireEqual(t, before, s.live(t, fleetKinds))

	s.edit(t, edgeParent, invalid, "north")
	s.Commit(t)
	pruned := argocd.Resource{Kind: "Service", Namespace: "clusters-edge", Name: "router", Status: "Pruned"}
	assert.Contains(t, s.MustSync(t, "cluster-edge").SyncResult.Resources, pruned)
}

func (s site) keepsRemovedCluster(t *testing.T) {
	before := s.live(t, fleetKinds)
	require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, "fleet", "clusters", "metal")))
	s.Commit(t)
	// The check of the objects below does not come too early. If the Application were deleting its objects,
	// its finalizer would keep it in this list until they were gone.
	assert.Equal(t, []string{"cluster-edge"}, names(s.Generated(t, "fleet")))
	objects.RequireEqual(t, before, s.live(t, fleetKinds))
}

func names(set objects.Set) (names []string) {
	for _, object := range set {
		names = append(names, cmp.Or(object.Text("metadata", "name"), object.Text("metadata", "generateName")))
	}
	return names
}

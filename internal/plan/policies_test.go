package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/gate"
	"github.com/kascade/kascade/internal/syncpolicy"
)

const (
	fluxKeeps = "kustomize.toolkit.fluxcd.io/prune: disabled"
	helmKeeps = "helm.sh/resource-policy: keep"
	helmHook  = "helm.sh/hook: pre-upgrade"

	deleted  = "delete disk [data-loss]"
	orphaned = "update disk orphaned"
)

func TestWhatADeployerDeletes(t *testing.T) {
	for name, c := range map[string]struct {
		policy syncpolicy.Policy
		marks  string
		// pruned is the expected result when the claim is removed from Git.
		// cascaded is the expected result when the object that deploys the claim is deleted.
		pruned, cascaded string
	}{
		"Flux":                    {flux, "", deleted, deleted},
		"Flux with its mark":      {flux, fluxKeeps, orphaned, orphaned},
		"Flux with Helm's marks":  {flux, helmKeeps + ", " + helmHook, deleted, deleted},
		"Flux does not prune":     {with(flux, func(p *syncpolicy.Policy) { p.Prunes = false }), "", orphaned, deleted},
		"Flux is suspended":       {with(flux, func(p *syncpolicy.Policy) { p.Suspended = true }), "", deleted, orphaned},
		"Helm with its mark":      {helm, helmKeeps, orphaned, orphaned},
		"Helm with a hook":        {helm, helmHook, orphaned, orphaned},
		"Argo CD with Flux's":     {argoCD, fluxKeeps, deleted, deleted},
		"Argo CD with Helm's":     {argoCD, helmKeeps, deleted, orphaned},
		"Argo CD with a hook":     {argoCD, helmHook, orphaned, deleted},
		"Argo CD, Prune=false":    {argoCD, argo + "Prune=false", orphaned, deleted},
		"Argo CD, Delete=false":   {argoCD, argo + "Delete=false", deleted, orphaned},
		"Argo CD, no finalizer":   {with(argoCD, func(p *syncpolicy.Policy) { p.Cascades = false }), "", deleted, orphaned},
		"Argo CD, not when empty": {with(argoCD, func(p *syncpolicy.Policy) { p.KeepsWhenEmpty = true }), "", orphaned, deleted},
	} {
		t.Run(name, func(t *testing.T) {
			before := tree(owned("a", c.policy, disk(c.marks)))
			expectPlan(t, before, tree(owned("a", c.policy)), []string{c.pruned})
			expectPlan(t, before, tree(), []string{"delete a", c.cascaded})
		})
	}
}

func TestAPlainFolderHeedsEveryMark(t *testing.T) {
	folder := func(marks string) plan.Side {
		return tree(plan.Unit{Name: "a", Objects: []*manifest.Object{disk(marks)}})
	}
	expectPlan(t, folder(""), tree(), []string{deleted})
	expectPlan(t, folder(fluxKeeps), tree(), []string{orphaned}, "Flux leaves it")
	expectPlan(t, folder(helmKeeps), tree(), []string{orphaned}, "Helm leaves it")
	expectPlan(t, folder(argo+"Prune=false"), tree(), []string{orphaned}, "Argo CD leaves it")
}

func TestANamespaceTakesWhatIsNotPruned(t *testing.T) {
	unit := owned("a", flux, disk(fluxKeeps), parsed("v1 Namespace", "shop", "", ""))
	unit.Namespace = "shop"
	expectPlan(t, tree(unit), tree(owned("a", flux)), []string{"delete shop [data-loss]", deleted}, "with its namespace")
}

func TestANamespaceTakesWhatStaysInGit(t *testing.T) {
	namespace := parsed("v1 Namespace", "shop", "", "")
	platform := func(objects ...*manifest.Object) plan.Unit { return on("east", owned("platform", flux, objects...)) }
	shop := func(cluster string, objects ...*manifest.Object) plan.Unit {
		unit := on(cluster, owned("shop", flux, append(objects, disk(""))...))
		unit.Namespace = "shop"
		return unit
	}
	const lostDisk = "delete disk on east [data-loss]"
	p := expectPlan(t, tree(platform(namespace), shop("east", web("a"))), tree(platform(), shop("east", web("a"))),
		[]string{"delete shop on east [data-loss outage]", lostDisk, "delete web on east"}, "it stays in Git, but is deleted with its namespace")
	assert.Equal(t, 2, p.Unchanged, "only the two Kustomizations are unchanged")
	expectPlan(t, tree(platform(namespace), shop("east", web("a"))), tree(platform(), shop("east", web("b"))),
		[]string{"delete shop on east [data-loss outage]", lostDisk, "restart web on east"})
	expectPlan(t, tree(platform(namespace), shop("west")), tree(platform(), shop("west")), []string{"delete shop on east [data-loss]"})

	rival := shop("east")
	rival.Name, rival.Owner = "rival", parsed(ownerTypes[flux.Tool], "rival", "", "")
	expectPlan(t, tree(platform(namespace), shop("east"), rival), tree(platform(), shop("east"), rival), []string{"delete shop on east [data-loss]", lostDisk})
}

func TestANewOwnerSaysWhatItTakesOver(t *testing.T) {
	folder := plan.Unit{Name: "apps", Objects: []*manifest.Object{disk(""), web("a")}}
	expectPlan(t, tree(folder), tree(owned("root", argoCD, disk(""), web("a"))), []string{"create root"}, "it now deploys 2 objects from elsewhere in Git")
}

func TestANamesakeOnAnotherClusterIsNoRename(t *testing.T) {
	side := func(cluster string) plan.Side { return tree(on(cluster, owned("a", flux, disk("")))) }
	p := expectPlan(t, side("east"), side("west"), []string{"update disk on east orphaned", "create disk on west"})
	assert.NotContains(t, remarksOf(p), "gives way")
}

func TestACascadeNeedsTheOwnerToBeDeleted(t *testing.T) {
	child := owned("child", helm, disk(""))
	child.Parent = "parent"
	keeps := with(flux, func(p *syncpolicy.Policy) { p.Prunes, p.Cascades = false, false })
	manual := with(argoCD, func(p *syncpolicy.Policy) { p.Manual = true })
	expectPlan(t, tree(owned("parent", flux), child), tree(), []string{"delete parent", "delete child", deleted})
	expectPlan(t, tree(owned("parent", keeps), child), tree(), []string{"delete parent", "update child orphaned", orphaned})
	expectPlan(t, tree(owned("parent", keeps), child), tree(owned("parent", keeps)), []string{"update child orphaned", orphaned}, "is not deleted")
	p := expectPlan(t, tree(owned("parent", manual), child), tree(owned("parent", manual)), []string{"delete child", deleted})
	assert.Contains(t, p.Changes[0].Remarks(), "this waits until somebody syncs the Application")
	assert.Contains(t, p.Changes[1].Remarks(), "this waits until somebody syncs the Application")

	self := owned("self", flux, disk(""))
	self.Parent = "self"
	expectPlan(t, tree(self), tree(), []string{"delete self", deleted})
}

func TestAGeneratorEntryGoes(t *testing.T) {
	side := func(list string, clusters ...string) plan.Side {
		set := parsed("argoproj.io/v1alpha1 ApplicationSet", "set", "", "generators: "+list)
		var units []plan.Unit
		for _, cluster := range clusters {
			unit := on(cluster, owned(cluster, argoCD, disk("")))
			unit.Generator = set
			units = append(units, unit)
		}
		return tree(units...)
	}
	p := expectPlan(t, side("two", "east", "west"), side("one", "east"), []string{"update set", "delete disk on west [data-loss]"}, "this removes (west)")
	assert.Equal(t, "ApplicationSet set: spec.generators changed", p.Changes[0].Cause.String())
	assert.Empty(t, p.Unknown)

	unknown := owned("set", argoCD)
	unknown.Owner, unknown.Unbuilt = parsed("argoproj.io/v1alpha1 ApplicationSet", "set", "", "generators: plugin"), true
	expectPlan(t, side("one", "east"), tree(unknown), []string{"update set", "delete disk on east [data-loss]"}, "if that still generates its owner")
}

func TestARenamedGeneratorEndangersWhatItManages(t *testing.T) {
	side := func(name string) plan.Side {
		unit := owned("app", argoCD, disk(""))
		unit.Generator = parsed("argoproj.io/v1alpha1 ApplicationSet", name, "", "")
		return tree(unit)
	}
	assert.Empty(t, expectPlan(t, side("a"), side("b"), []string{"delete a [data-loss outage]", "create b"}).Unknown)
}

func TestARenamedOwnerEndangersWhatItManages(t *testing.T) {
	unbuilt := func(name string) plan.Side {
		unit := owned(name, flux)
		unit.Unbuilt = true
		return tree(unit)
	}
	expectPlan(t, unbuilt("a"), unbuilt("b"), []string{"delete a [data-loss outage]", "create b"}, "Flux deletes all that it manages", "renamed to b")
	expectPlan(t, tree(owned("a", flux, disk(""))), tree(owned("b", flux, disk(""))), []string{"delete a [outage]", "create b", "update disk [data-loss]"})
}

func TestAnOwnerMovesToAnotherNamespace(t *testing.T) {
	side := func(name, namespace string) plan.Side {
		unit := owned(namespace+"/"+name, helm)
		unit.Owner = fixture.Parse(t, object(ownerTypes[helm.Tool], name+", namespace: "+namespace, "spec: {}"))[0]
		return tree(unit)
	}
	expectPlan(t, side("a", "old"), side("a", "new"), []string{"delete a [outage]", "create a"}, "it moves to the namespace new, which")
	expectPlan(t, side("a", "old"), side("b", "new"), []string{"delete a [outage]", "create b"}, "it moves to the namespace new as b, which")
}

func TestABrokenBuildStopsItsOwner(t *testing.T) {
	side := func(policy syncpolicy.Policy, breaks bool) plan.Side {
		unit := owned("a", policy)
		unit.Unbuilt, unit.Breaks = true, breaks
		return tree(unit)
	}
	expectPlan(t, side(flux, false), side(flux, true), []string{"update a [outage]"}, "Kustomization a can no longer be built")
	suspended := with(flux, func(p *syncpolicy.Policy) { p.Suspended = true })
	expectPlan(t, side(suspended, false), side(suspended, true), nil)
}

func TestAnotherReleaseIsUninstalledFirst(t *testing.T) {
	kept := parsed(claim, "kept", helmKeeps, "")
	renamed := with(helm, func(p *syncpolicy.Policy) { p.Release = "b" })
	whole := func(replicas string) *manifest.Object {
		return fixture.Parse(t, running(deployment, "web", "replicas: "+replicas, "", container("image: a")))[0]
	}
	expectPlan(t, tree(owned("a", helm, whole("2"), disk(""), kept)), tree(owned("a", renamed, whole("2"), disk(""), kept)),
		[]string{"restart web [outage]", deleted}, "uninstalled")
	expectPlan(t, tree(owned("a", helm, web("a"))), tree(owned("a", renamed)), []string{"delete web [outage]"}, "uninstalled")
	expectPlan(t, tree(owned("a", helm, whole("2"))), tree(owned("a", renamed, whole("-1"))), []string{"rejected web [outage]"}, "cannot be created")
}

func TestWhatADeployerRecreates(t *testing.T) {
	claimOf := func(policy syncpolicy.Policy, marks, spec string) plan.Side {
		return tree(owned("a", policy, parsed(claim, "disk", marks, spec)))
	}
	const size = "resources: {requests: {storage: 1Gi}}"
	const refused, accepted = size + ", volumeMode: Block", "resources: {requests: {storage: 2Gi}}"
	forces := with(flux, func(p *syncpolicy.Policy) { p.Recreates = true })
	replaces := with(argoCD, func(p *syncpolicy.Policy) { p.Replaces = true })
	for _, c := range []struct {
		policy            syncpolicy.Policy
		marks, spec, want string
	}{
		{flux, "", refused, "rejected disk"},
		{flux, helmHook, refused, "rejected disk"},
		{helm, helmHook, refused, deleted},
		{forces, "", refused, deleted},
		{forces, "", accepted, "update disk"},
		{replaces, "", accepted, "update disk"},
		{replaces, "", refused, "rejected disk"},
		{argoCD, argo + "Force=true", accepted, "update disk"},
		{replaces, argo + "Force=true", accepted, deleted},
		{replaces, argo + "'Force=true,ServerSideApply=true'", refused, deleted},
		{argoCD, argo + "'Force=true,Replace=true'", accepted, deleted},
		{flux, argo + "'Force=true,Replace=true'", accepted, "update disk"},
		{flux, "kustomize.toolkit.fluxcd.io/ssa: IfNotPresent", refused, "update disk unapplied"},
		{argoCD, "argocd.argoproj.io/hook: Skip", refused, "update disk unapplied"},
	} {
		expectPlan(t, claimOf(c.policy, c.marks, size), claimOf(c.policy, c.marks, c.spec), []string{c.want})
	}
}

func TestAChartsCRDs(t *testing.T) {
	for isInFolder, want := range map[bool][2]string{
		true:  {"update d unapplied", "update d orphaned"},
		false: {"rejected d", "delete d [data-loss]"},
	} {
		side := func(scope string) plan.Side {
			definition := parsed("apiextensions.k8s.io/v1 CustomResourceDefinition", "d", "", "scope: "+scope)
			if isInFolder {
				definition.AddAside(syncpolicy.FromCRDsFolder)
			}
			return tree(owned("a", helm, definition))
		}
		expectPlan(t, side("Cluster"), side("Namespaced"), want[:1])
		expectPlan(t, side("Cluster"), tree(owned("a", helm)), want[1:])
	}
}

func TestIgnoredDifferences(t *testing.T) {
	side := func(rule syncpolicy.IgnoreRule, respects bool, image string) plan.Side {
		return tree(owned("a", with(argoCD, func(p *syncpolicy.Policy) {
			p.Ignored, p.RespectsIgnored = []syncpolicy.IgnoreRule{rule}, respects
		}), web(image)))
	}
	for path, isCovered := range map[string]bool{
		"/spec/template/spec/containers/0/image":                             true,
		"/spec/template":                                                     true,
		"/spec/template/spec/containers/1/image":                             false,
		"/spec/replicas":                                                     false,
		".spec.template.spec.containers[]?.image":                            true,
		`.spec["template"]."spec".containers[0]`:                             true,
		`.spec.template.spec.containers[] | select(.name == "app") | .image`: true,
		`.spec.template.spec.containers[] | select(.name == "log").image`:    false,
		`.spec | keys`: false,
	} {
		rule := syncpolicy.IgnoreRule{Group: "apps", Kind: "*", JSONPointers: []string{path}, JQPathExpressions: []string{path}}
		want := map[bool]string{true: "update web unapplied", false: "restart web"}[isCovered]
		expectPlan(t, side(rule, true, "a"), side(rule, true, "b"), []string{want})
		notes := expectPlan(t, side(rule, false, "a"), side(rule, false, "b"), []string{"restart web"}).Changes[0].Remarks()
		assert.Equal(t, isCovered, len(notes) > 0, path)
	}
	for group, want := range map[string]string{"": "restart web", "*.example.com": "restart web", "[": "restart web", "app*": "update web unapplied"} {
		rule := syncpolicy.IgnoreRule{Group: group, Kind: "{Deployment,StatefulSet}", JSONPointers: []string{"/spec"}}
		expectPlan(t, side(rule, true, "a"), side(rule, true, "b"), []string{want})
	}
}

// Each case edits one field that the deployer is set to ignore, and another field that the deployer does apply.
func TestAnIgnoredFieldRaisesNoAlarm(t *testing.T) {
	const pods, touched = "/spec/template/spec", "a, labels: {v: <a|b>}"
	config := object("v1 ConfigMap", "conf", "data: {a: b}")
	for name, c := range map[string]struct{ path, text, ignored, sent string }{
		"a pod's privilege": {pods + "/containers/0/securityContext", webWithContainer("args: [<a|b>]<|, " + privileged + ">"), "restart a", "restart a [privilege]"},
		"a container by name": {`.spec.template.spec.containers[] | select(.name == "app") | .securityContext`,
			webWith("containers: [<|{name: log, image: a}, >{name: app, image: a<|, " + privileged + ">}]"), "restart web", "restart web [privilege]"},
		"a whole container": {`.spec.template.spec.containers[] | select(.name == "log")`,
			webWith("containers: [<|{name: log, image: a, " + privileged + "}, >{name: app, image: <a|b>}]"), "restart web", "restart web [privilege]"},
		"a role's rules":  {"/rules", role("ClusterRole", touched, rule("<get|'*'>", "pods")), "update a", "update a [privilege]"},
		"a new subject":   {"/subjects", binding("ClusterRoleBinding", touched, "ClusterRole, name: view", "{kind: User, name: <ann|bob>}"), "update a", "update a [privilege]"},
		"a cloud's role":  {"/metadata/annotations", object("v1 ServiceAccount", touched+"<|, annotations: {eks.amazonaws.com/role-arn: admin}>", ""), "update a", "update a [privilege]"},
		"a route's hosts": {"/spec/hostnames", objectOf(httpRoute, "spec: {parentRefs: [{name: in}], hostnames: [<a|b>], rules: [{backendRefs: [{name: <a|b>}]}]}"), "update a", "exposure a"},
		"a policy's pods": {"/spec/podSelector", object(networkPolicy, "deny", "spec: {podSelector: {}}") +
			object(networkPolicy, touched, "spec: {podSelector: {<matchLabels: {app: web}|>}, ingress: [{}]}"), "update a", "exposure a"},
		"a load balancer": {"/metadata/annotations", object(service, touched+", annotations: {<"+awsBalancer+"internal: 'true'|>}", "spec: {type: LoadBalancer, ports: [{port: 80}]}"),
			"update a", "exposure a [outage]"},
		"a selector": {"/spec/selector", running(deployment, "web", "", "tier: a", "") + object(service, touched, "spec: {selector: {tier: <a|b>}, ports: [{port: 80}]}"),
			"update a", "update a [outage]"},
		"a reference": {pods + "/volumes", config + webWith("hostname: <a|b>, volumes: [{name: v, configMap: {name: <conf|other>}}]"), "restart web", "restart web [outage]"},
		"a key in use": {"/data", object("v1 ConfigMap", touched, "data: {<k|l>: b}") + webWith("volumes: [{name: v, configMap: {name: a, items: [{key: k, path: k}]}}]"),
			"update a", "update a [outage]"},
		"reloaded data": {"/data", object("v1 ConfigMap", touched, "data: {k: <b|c>}") + mounting(deployment, "web, annotations: {configmap.reloader.stakater.com/reload: a}", ""),
			"update a", "restart web, update a"},
		"a reloaded generator": {"/spec/encryptedData", object("bitnami.com/v1alpha1 SealedSecret", touched, "spec: {encryptedData: {k: <b|c>}}") +
			running(deployment, "web, annotations: {secret.reloader.stakater.com/reload: a}", "", "", ""), "update a", "restart web, update a"},
		"pods that are refused":  {pods + "/containers/0/image", webWith(container("image: <a|' a'>, args: [<a|b>]")), "restart web", "restart web [outage]"},
		"a port that is lost":    {"/spec/ports", object(service, touched, twoPorts), "update a", "update a [outage]"},
		"a refusal in doubt":     {pods, object(job, touched, "spec: {"+jobOf(container("image: a, args: [<a|'${A}'>]"))+"}"), "update a", "update a"},
		"an immutable key":       {"/data", object(secretType, touched, "immutable: true, stringData: {a: <b|c>}"), "update a", "rejected a"},
		"a version that is gone": {"/spec/minAvailable", object("policy/<v1|v1beta1> PodDisruptionBudget", "a", "spec: {minAvailable: <1|2>}"), "rejected a", "rejected a"},
		"a Cluster's version": {"/spec/topology/version", object(capiCluster, "a", "spec: {topology: {version: <v1.33.0|v1.34.0>, "+
			"workers: {machineDeployments: [{name: a, class: a<|, failureDomain: ''>}]}}}"), "update a", "replace-machines a"},
		"labels without their selector": {"/spec/selector", annotated(deployment, "a", "", newSelector), "rejected a", "rejected a"},
		"a reloaded workload": {pods + "/volumes", object("v1 ConfigMap", "conf", "data: {a: <b|c>}") +
			mounting(deployment, "web, annotations: {configmap.reloader.stakater.com/reload: conf}", "{name: v, configMap: {name: <conf|other>}}"),
			"restart web, update conf", "restart web [outage], update conf"},
	} {
		for respects, want := range map[bool]string{true: c.ignored, false: c.sent} {
			p := plan.Compare(ignoring(t, c.path, respects, c.text, shorthand.Before), ignoring(t, c.path, respects, c.text, shorthand.After), "shop")
			assert.Equal(t, want, strings.Join(describeAll(p, withRisks), ", "), "%s, respected: %t", name, respects)
			if respects {
				assert.Empty(t, p.Unknown, name)
			}
		}
	}
}

// ignoring returns a side with one Application that ignores a path in every object. The path is a JSON pointer or a jq path.
func ignoring(t *testing.T, path string, respects bool, text string, at shorthand.Side) plan.Side {
	t.Helper()
	policy, paths := argoCD, []string{path}
	policy.Ignored, policy.RespectsIgnored = []syncpolicy.IgnoreRule{{Group: "*", Kind: "*", JSONPointers: paths, JQPathExpressions: paths}}, respects
	return tree(owned("app", policy, sideOf(t, text, at).Units[0].Objects...))
}

func TestAFieldRemovedFromAnItemThatMovesUp(t *testing.T) {
	const path = `.spec.template.spec.containers[] | select(.name == "log")`
	text := webWith("containers: [<{name: log, image: a}, |>{name: app, image: a<, args: [a]|>}]")
	p := expectPlan(t, ignoring(t, path, true, text, shorthand.Before), ignoring(t, path, true, text, shorthand.After), []string{"restart web"})
	require.Len(t, p.Changes[0].Decisive(), 1)
	assert.Equal(t, "spec.template.spec.containers[app].args", p.Changes[0].Decisive()[0].Label)
}

func TestAnIgnoredEditWaitsUnlessAnotherStartsASync(t *testing.T) {
	for marks, waits := range map[string]bool{"": false, "argocd.argoproj.io/hook: Skip": true} {
		text := running(deployment, "web", "replicas: <2|3>", "", "") + object("v1 ConfigMap", "conf, annotations: {"+marks+"}", "data: {a: <b|c>}")
		p := plan.Compare(ignoring(t, "/spec/replicas", false, text, shorthand.Before), ignoring(t, "/spec/replicas", false, text, shorthand.After), "shop")
		assert.Equal(t, waits, strings.Contains(remarksOf(p), "this waits for the next sync"), marks)
	}
}

func TestASuspendedUnitWaits(t *testing.T) {
	suspended := with(flux, func(p *syncpolicy.Policy) { p.Suspended = true })
	expectPlan(t, tree(owned("a", flux, web("a"))), tree(owned("a", suspended, web("b"))), []string{"restart web"}, "until the Kustomization is resumed")
}

func TestAnInstallerThatIsNotFollowedIsUnknown(t *testing.T) {
	compare := func(e edit) *plan.Plan { return planOf(t, e.text()) }
	p := compare(edit{typeName: "helm.cattle.io/v1 HelmChart", spec: "version: <v1|v2>"})
	require.Len(t, p.Unknown, 1)
	assert.Equal(t, []string{"a.yaml", "v1", "v2"}, []string{p.Unknown[0].File, p.Unknown[0].From, p.Unknown[0].To})
	assert.True(t, gate.Gates{}.Judge(p).Passed())
	assert.False(t, gate.Gates{FailOn: effect.FailOn{Unknown: true}}.Judge(p).Passed())
	assert.Empty(t, compare(edit{typeName: "helm.cattle.io/v1 HelmChart", annotations: "a: <a|b>"}).Unknown)
}

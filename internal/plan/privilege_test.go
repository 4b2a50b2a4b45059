package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const rbac = "rbac.authorization.k8s.io/v1 "

func role(kind, name, rules string) string { return object(rbac+kind, name, "rules: ["+rules+"]") }

func rule(verbs, resources string) string {
	return "{apiGroups: [''], verbs: [" + verbs + "], resources: [" + resources + "]}"
}

func binding(kind, name, roleRef, subjects string) string {
	return object(rbac+kind, name, "roleRef: {kind: "+roleRef+"}, subjects: ["+subjects+"]")
}

func TestWhoGainsRights(t *testing.T) {
	const ann, robot = "{kind: User, name: ann}", "{kind: ServiceAccount, name: robot, namespace: ns}"
	everywhere := func(name, role, subjects string) string {
		return binding("ClusterRoleBinding", name, "ClusterRole, name: "+role, subjects)
	}
	inNamespace := func(name, role, subjects string) string {
		return binding("RoleBinding", name+", namespace: ns", "ClusterRole, name: "+role, subjects)
	}
	reader := role("ClusterRole", "r", rule("get", "pods"))
	account := func(name string) string { return object("v1 ServiceAccount", name+", namespace: ns", "") }
	runsAs := func(name string) string {
		return object(deployment, "web, namespace: ns", "spec: {template: {spec: {serviceAccountName: "+name+"}}}")
	}
	aggregate := object(rbac+"ClusterRole", "all", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: 'yes'}}]}")
	checkScenes(t, withRisks, map[string]scene{
		"a new admin": {[]string{added(everywhere("b", "cluster-admin", "{kind: Group, name: 'system:authenticated'}"))},
			"create b [privilege]", "Group system:authenticated (everyone who can log in, and every pod), in the whole cluster: every verb on every resource"},
		"an anonymous user": {[]string{added(everywhere("b", "view", "{kind: User, name: 'system:anonymous'}"))},
			"create b [privilege]", "User system:anonymous (anyone, with no login), in"},
		"a user with a group's name": {[]string{added(everywhere("b", "view", "{kind: User, name: 'system:authenticated'}"))},
			"create b [privilege]", "User system:authenticated, in"},
		"a group with a user's name": {[]string{added(everywhere("b", "view", "{kind: Group, name: 'system:anonymous'}"))},
			"create b [privilege]", "Group system:anonymous, in"},
		"a new subject":     {[]string{reader, everywhere("b", "r", ann+"<|, "+robot+">")}, "update b [privilege]", "grants ServiceAccount ns/robot, in the whole cluster: get on pods;"},
		"no role is named":  {[]string{object(rbac+"ClusterRoleBinding", "b", "subjects: ["+ann+"<|, "+robot+">]")}, "update b", ""},
		"a subject goes":    {[]string{reader, everywhere("b", "r", ann+"<, "+robot+"|>")}, "update b", ""},
		"a renamed binding": {[]string{reader, everywhere("<a|b>", "r", ann)}, "delete a, create b", ""},
		"a renamed role":    {[]string{role("ClusterRole", "<r|s>", rule("get", "pods")), everywhere("<a|b>", "<r|s>", ann)}, "delete r, delete a, create s, create b", ""},
		"a refused binding": {[]string{everywhere("b", "<view|cluster-admin>", ann)}, "rejected b", ""},
		"a forced binding":  {[]string{everywhere("b, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}", "<view|admin>", ann)}, "update b [privilege]", "secrets and roles included"},
		"a lesser role":     {[]string{inNamespace("<a|b>", "<admin|view>", ann)}, "delete a, create b", ""},
		"an admin already":  {[]string{everywhere("a", "cluster-admin", ann), added(inNamespace("b", "edit", ann))}, "create b", ""},
		"a wider scope":     {[]string{removed(inNamespace("a", "view", ann)), added(everywhere("b", "view", ann))}, "delete a, create b [privilege]", ""},
		"a narrower scope":  {[]string{removed(everywhere("a", "view", ann)), added(inNamespace("b", "view", ann))}, "delete a, create b", ""},
		"an unknown role":   {[]string{added(inNamespace("b", "other", robot))}, "create b [privilege]", "ServiceAccount robot, in its namespace: whatever the ClusterRole other allows"},
		"nodes in a namespace": {[]string{role("ClusterRole", "r", rule("get", "nodes, nodes/proxy, pods, namespaces")), added(inNamespace("b", "r", ann))},
			"create b [privilege]", "in its namespace: get on namespaces, pods;"},
		"only nodes":      {[]string{role("ClusterRole", "r", rule("get", "nodes")), added(inNamespace("b", "r", ann))}, "create b", ""},
		"nodes in a Role": {[]string{role("Role", "r", rule("get", "pods<|, persistentvolumes>"))}, "update r", ""},
		"another group's nodes": {[]string{role("Role", "r", "<|{apiGroups: ['', longhorn.io], verbs: [get], resources: [nodes]}>")},
			"update r [privilege]", "it: get on nodes.longhorn.io;"},
		"leave to bind a ClusterRole": {[]string{role("Role", "r", "<|{apiGroups: [rbac.authorization.k8s.io], verbs: [bind], resources: [clusterroles]}>")},
			"update r [privilege]", "bind on clusterroles"},
		"a new verb": {[]string{role("ClusterRole", "r", rule("get<|, delete>", "pods<|, secrets>")), inNamespace("b", "r", ann)},
			"update r [privilege]", "User ann, in the namespace ns: delete, get on secrets; delete on pods; this affects RoleBinding ns/b"},
		"a Role": {[]string{role("Role", "r, namespace: ns", rule("<get|'*'>", "pods")), binding("RoleBinding", "b, namespace: ns", "Role, name: r", ann)},
			"update r [privilege]", "User ann, in its namespace: every verb on pods"},
		"rules are regrouped":  {[]string{role("ClusterRole", "r", "<"+rule("get, list", "pods")+"|"+rule("list", "pods")+", "+rule("get", "pods")+">"), everywhere("b", "r", ann)}, "update r", ""},
		"a wildcard is undone": {[]string{role("ClusterRole", "r", rule("<'*'|get>", "pods")), everywhere("b", "r", ann)}, "update r", ""},
		"names are dropped":    {[]string{role("Role", "r", "{apiGroups: [''], verbs: [get], resources: [secrets]<, resourceNames: [a]|>}")}, "update r [privilege]", "whoever is bound to it: get on secrets"},
		"a role nobody has":    {[]string{added(reader)}, "create r", ""},
		"a standard aggregate": {[]string{added(role("ClusterRole", "r, labels: {rbac.authorization.k8s.io/aggregate-to-edit: 'true'}", rule("get", "pods")))},
			"create r [privilege]", "whoever has the role admin or edit: get on pods"},
		"an aggregate": {[]string{aggregate, everywhere("b", "all", ann), role("ClusterRole", "r, labels: {part: '<no|yes>'}", rule("get", "pods"))},
			"update r [privilege]", "User ann, in the whole cluster: get on pods"},
		"a renamed account": {[]string{account("<old|robot>"), inNamespace("b", "edit", "{kind: ServiceAccount, name: <old|robot>}"), runsAs("<old|robot>")},
			"delete old, restart web, create robot, update b", ""},
		"pods take an account": {[]string{everywhere("b", "cluster-admin", robot), runsAs("<default|robot>")}, "restart web [privilege]", "as ServiceAccount robot, its pods gain in the whole cluster: every verb"},
		"pods leave one":       {[]string{everywhere("b", "cluster-admin", robot), runsAs("<robot|default>")}, "restart web", ""},
		"a cloud's role":       {[]string{account("robot, annotations: {<|eks.amazonaws.com/role-arn: admin>}")}, "update robot [privilege]", "the AWS role admin"},
		"Pod Security falls":   {[]string{object("v1 Namespace", "ns, labels: {<pod-security.kubernetes.io/enforce: baseline|>}", "")}, "update ns [privilege]", "from baseline to privileged"},
		"Pod Security rises":   {[]string{object("v1 Namespace", "ns, labels: {pod-security.kubernetes.io/enforce: <baseline|restricted>}", "")}, "update ns", ""},
		"Flux's own rights":    {[]string{object(ownerTypes[flux.Tool], "a", "spec: {<serviceAccountName: tenant|>}")}, "update a [privilege]", "Flux's own rights"},
	})
}

func TestASweepingGrantIsReadFirst(t *testing.T) {
	grant := func(name, role string) string {
		return added(binding("ClusterRoleBinding", name, "ClusterRole, name: "+role, "{kind: User, name: "+name+"}"))
	}
	text := grant("ann", "view") + grant("bob", "cluster-admin")
	assert.Equal(t, "bob", planOf(t, text).Batches()[0].Changes[0].ID.Name)

	roles := role("ClusterRole", "narrow", rule("<get|list>", "pods")) + role("ClusterRole", "wide", "<|{apiGroups: ['*'], resources: ['*'], verbs: ['*']}>")
	assert.Equal(t, "wide", planOf(t, roles).Batches()[0].Changes[0].ID.Name)
}

func TestPodsThatGainTheHost(t *testing.T) {
	pods := func(name, spec, container string) []string {
		return []string{running(deployment, name, "", "", "containers: [{name: c, "+container+"}], "+spec)}
	}
	mount := func(path, options string) []string {
		return pods("a", "volumes: [{name: v, hostPath: {path: "+path+"}}]", "volumeMounts: [{name: v, mountPath: /v, "+options+"}]")
	}
	const gains, same = "restart a [privilege]", "restart a"
	checkScenes(t, withRisks, map[string]scene{
		"privileged":            {pods("a", "", "securityContext: {privileged: <false|true>}"), gains, "its pods gain a privileged container"},
		"no longer privileged":  {pods("a", "", "securityContext: {<privileged: true|capabilities: {add: [SYS_ADMIN]}>}"), same, ""},
		"namespaces":            {pods("a", "<|hostPID: true, hostNetwork: true>", ""), gains, "the node's processes, the node's network"},
		"a new image":           {pods("a", "hostPID: true", "image: <a|b>"), same, ""},
		"a capability":          {pods("a", "", "securityContext: {capabilities: {add: [<|CAP_NET_ADMIN>]}}"), gains, "the capability NET_ADMIN"},
		"a baseline capability": {pods("a", "", "securityContext: {capabilities: {add: [<|NET_BIND_SERVICE>]}}"), same, ""},
		"no seccomp":            {pods("a", "securityContext: {seccompProfile: {type: <RuntimeDefault|Unconfined>}}", ""), gains, "freedom from seccomp"},
		"root":                  {pods("a", "securityContext: {runAsUser: 1000}", "<|securityContext: {runAsUser: 0}>"), gains, "the user root"},
		"root is spelled out":   {pods("a", "", "<|securityContext: {runAsUser: 0}>"), same, ""},
		"a wider path":          {mount("</var/log|/>", "readOnly: true"), gains, "read access to the node's /;"},
		"a narrower path":       {mount("</var|/var/log/>", ""), same, ""},
		"a path to write":       {mount("/var/log", "readOnly: <true|false>"), gains, "write access to the node's /var/log"},
		"the time zone":         {mount("</tmp|/etc/localtime>", ""), same, ""},
		"a new workload":        {[]string{added(pods("a", "hostIPC: true", "image: a")[0])}, "create a [privilege]", ""},
		"a renamed workload":    {pods("<a|b>", "hostIPC: true", "image: a"), "delete a, create b", ""},
	})
}

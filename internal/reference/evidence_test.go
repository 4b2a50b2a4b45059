package reference_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/reference"
)

var object = shorthand.Object

func config(name string) string { return object("v1 ConfigMap", name, "data: {mode: fast}") }

func pod(volumes string) string { return object("v1 Pod", "app", "spec: {volumes: ["+volumes+"]}") }

func mounts(name string) string { return pod("{configMap: {name: " + name + "}}") }

func problemsIn(t *testing.T, text string) string {
	t.Helper()
	type member = reference.Member[struct{}]
	var members []*member
	for _, o := range fixture.Parse(t, text) {
		members = append(members, &member{Object: o, ID: kinds.Resolve(o.ID(), "shop")})
	}
	var table kinds.Table
	graph := reference.New(table, members)
	var problems []string
	for _, m := range members {
		for _, link := range reference.LinksOf(table, m) {
			if fault := graph.Check(link, reference.OneUnit[struct{}]()); fault != nil {
				problems = append(problems, fault.Problem)
			}
		}
	}
	return strings.Join(problems, "; ")
}

func TestAFaultNeedsEvidence(t *testing.T) {
	const missing = "ConfigMap settings is not in the input, but "
	key := pod("{configMap: {name: settings, items: [{key: level}]}}")
	for name, c := range map[string]struct{ objects, want string }{
		"a missing key":        {config("settings") + key, `ConfigMap settings has no key "level"`},
		"a hash suffix":        {config("settings-5k8b7ghm29") + mounts("settings"), missing + "settings-5k8b7ghm29 is"},
		"a lost letter":        {config("setings") + mounts("settings"), missing + "the unused setings is"},
		"swapped letters":      {config("stetings") + mounts("settings"), missing + "the unused stetings is"},
		"a hyphen":             {config("set-tings") + mounts("settings"), missing + "the unused set-tings is"},
		"another kind":         {object("v1 Secret", "settings", "") + mounts("settings"), missing + "an unused Secret of that name is"},
		"another namespace":    {config("settings, namespace: bank") + mounts("settings"), "ConfigMap settings is in the namespace bank, and not in shop"},
		"it is there":          {config("settings") + config("setings") + mounts("settings"), ""},
		"nothing like it":      {config("limits") + mounts("settings"), ""},
		"optional":             {config("setings") + mounts("settings, optional: true"), ""},
		"the like one is used": {config("setings") + pod("{configMap: {name: settings}}, {configMap: {name: setings, optional: true}}"), ""},
		"another number":       {config("shard1") + mounts("shard2"), ""},
		"another short word":   {config("db-ro") + mounts("db-rw"), ""},
		"a variable":           {config("settings") + pod("{configMap: {name: settings, items: [{key: '${KEY}'}]}}"), ""},
		"a script's word":      {config("settings") + pod("{configMap: {name: settings, items: [{key: KEY_PLACEHOLDER}]}}"), ""},
		"one among the keys":   {object("v1 ConfigMap", "settings", "data: {KEY_PLACEHOLDER: a}") + key, ""},
		"filled in later":      {config("settings, labels: {config.openshift.io/inject-trusted-cabundle: 'true'}") + key, ""},
		"empty so far":         {object("v1 ConfigMap", "settings", "") + key, ""},
		"an operator names it": {config("setings") + object("example.com/v1 Widget", "w", "spec: {writesTo: settings}") + mounts("settings"), ""},
		"a ServiceExport's": {object("multicluster.x-k8s.io/v1alpha1 ServiceExport", "store", "") +
			object("multicluster.x-k8s.io/v1alpha1 ServiceImport", "stores", "") + object("gateway.networking.k8s.io/v1 HTTPRoute", "web",
			"spec: {rules: [{backendRefs: [{group: multicluster.x-k8s.io, kind: ServiceImport, name: store}]}]}"), ""},
		"a Certificate's": {object("cert-manager.io/v1 Certificate", "c", "spec: {secretName: server}") + object("v1 Secret", "servers", "") +
			pod("{secret: {secretName: server, items: [{key: tls.crt}]}}"), ""},
	} {
		assert.Equal(t, c.want, problemsIn(t, c.objects), name)
	}
}

package reach_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/sides"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/worker"
)

// Each object is a unit of its own. In an object's text, <a|b> stands for "a" before the change and "b" after it.
func TestAPlanBuildsWhatAChangeConcernsAndNoMore(t *testing.T) {
	object := func(apiVersion, kind, metadata, body string) string {
		return shorthand.Object(apiVersion+" "+kind, metadata+", namespace: shop", body)
	}
	workload := func(metadata, tier, spec, pod string) string {
		return object("apps/v1", "Deployment", metadata, "spec: {template: {metadata: {labels: {tier: "+tier+"}}, spec: {"+pod+"}}, "+spec+"}")
	}
	service := func(tier string) string {
		return object("v1", "Service", "front", "spec: {selector: {tier: "+tier+"}}")
	}
	ingress := object("networking.k8s.io/v1", "Ingress", "door", "spec: {defaultBackend: {service: {name: front}}}")
	reads := func(name string) string {
		return "volumes: [{secret: {secretName: " + name + ", items: [{key: pass}]}}]"
	}
	external := func(key string) string {
		return object("external-secrets.io/v1", "ExternalSecret", "maker", "spec: {target: {name: login}, data: [{secretKey: "+key+"}]}")
	}
	autoscaler := object("autoscaling/v2", "HorizontalPodAutoscaler", "auto", "spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: 9, maxReplicas: 20}")
	listens := func(port string) string {
		return object("v1", "Service", "front", "spec: {ports: [{port: "+port+"}]}")
	}
	mesh := func(port string) string {
		return shorthand.Object("networking.istio.io/v1 VirtualService", "mesh, namespace: edge",
			"spec: {http: [{route: [{destination: {host: front.shop.svc.cluster.local, port: {number: "+port+"}}}]}]}")
	}
	bystander := strings.Replace(workload("till", "blue", "", "hostname: edit, "+reads("login")), "shop", "bank", 1)
	workers := worker.NewPool()
	defer workers.Close()
	for name, c := range map[string]struct {
		objects []string
		// remark is a text that must appear in the plan's remarks on its changes. If it is empty, the plan must have no
		// remarks.
		remark string
	}{
		"a selector":         {[]string{service("<blue|green>"), workload("web", "blue", "", ""), ingress}, "affects Deployment shop/web, Ingress shop/door"},
		"a label":            {[]string{service("blue"), workload("web", "<blue|green>", "", ""), ingress}, "affects Ingress shop/door, Service shop/front"},
		"other pods":         {[]string{service("blue"), workload("web", "<blue|green>", "", ""), workload("spare", "blue", "", "")}, ""},
		"a generated Secret": {[]string{external("<pass|word>"), workload("web", "blue", "", reads("login"))}, `loses the key "pass"`},
		"a new key of a generated Secret": {[]string{external("pass"),
			workload("web", "blue", "", strings.Replace(reads("login"), "pass", "<pass|word>", 1))}, `has no key "word"`},
		"a Service that a host name stands for": {[]string{listens("<80|81>"), mesh("80")}, "VirtualService edge/mesh"},
		"a new port at a host name":             {[]string{listens("80"), mesh("<80|81>")}, `has no port "81"`},
		"a new maker": {[]string{external("pass"), object("v1", "Secret", "old", "data: {pass: eA==}"),
			workload("web", "blue", "", reads("<old|login>"))}, ""},
		"a standard role": {[]string{object("rbac.authorization.k8s.io/v1", "RoleBinding", "<old|new>",
			"roleRef: {kind: ClusterRole, name: <view|edit>}, subjects: [{kind: Group, name: sellers}]")}, "Group sellers"},
		"an autoscaler": {[]string{autoscaler, workload("web", "blue", "<|replicas: 1>", "")}, "9 replicas fall to 1"},
		"Reloader's pattern": {[]string{object("v1", "ConfigMap", "settings", "data: {a: <x|z>}"),
			workload("web, annotations: {configmap.reloader.stakater.com/reload: 's.*'}", "blue", "", "")}, "Reloader restarts it"},
	} {
		dir := t.TempDir()
		for folder, side := range map[string]shorthand.Side{"before": shorthand.Before, "after": shorthand.After} {
			files := map[string]string{}
			for i, text := range append(c.objects, bystander) {
				unit := string(rune('a' + i))
				files[unit+"/kustomization.yaml"], files[unit+"/object.yaml"] = "resources: [object.yaml]\n", side.Of(text)
			}
			testfile.WriteAll(t, filepath.Join(dir, folder), files)
		}
		reader := sides.Reader{Options: source.Options{Catalog: functions.All(), Workers: workers}}
		input, err := reader.Paths(t.Context(), filepath.Join(dir, "before"), filepath.Join(dir, "after"))
		require.NoError(t, err, name)
		var remarks []string
		for _, change := range plan.Compare(input.Before, input.After, "").Changes {
			remarks = append(remarks, change.Remarks()...)
		}
		assert.Contains(t, strings.Join(remarks, "\n"), c.remark, name)
		assert.Equal(t, c.remark == "", len(remarks) == 0, "%s: %v", name, remarks)
		assert.Equal(t, 1, input.Unbuilt, name)
	}
}

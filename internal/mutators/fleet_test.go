package mutators_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

// Each generator has only a few values, so that labels and selectors often match.
var (
	keys       = rapid.SampledFrom([]string{"app", "team", "example.com/tier"})
	values     = rapid.SampledFrom([]string{"blue", "red", "0420", "yes", ""})
	labelSets  = rapid.MapOfN(keys, values, 0, 3)
	namespaces = rapid.SampledFrom([]string{"clusters-a", "clusters-a", "clusters-b", "guest"})
	operators  = rapid.SampledFrom([]metav1.LabelSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist"})
)

// hostedCluster is a parent. Its control-plane namespace is clusters-<name>.
type hostedCluster struct {
	name, platform, restartDate string
	labels                      map[string]string
}

// fleet is a random input. The parents are kept apart from the children, so that a test can change or omit them.
type fleet struct {
	clusters []hostedCluster
	children string
}

func drawFleet(t *rapid.T) fleet {
	var drawn fleet
	for _, name := range []string{"a", "b"} {
		drawn.clusters = append(drawn.clusters, hostedCluster{
			name:        name,
			platform:    rapid.SampledFrom([]string{"KubeVirt", "AWS", "Azure"}).Draw(t, "platform"),
			restartDate: rapid.SampledFrom([]string{"", "2030-01-02"}).Draw(t, "restart date"),
			labels:      labelSets.Draw(t, "parent labels"),
		})
	}
	for i := range rapid.IntRange(1, 5).Draw(t, "workloads") {
		drawn.children += drawWorkload(t, i)
	}
	drawn.children += drawClients(t, "first")
	return drawn
}

func (f fleet) parents() string {
	var text strings.Builder
	for _, c := range f.clusters {
		text.WriteString(document("hypershift.openshift.io/v1beta1", "HostedCluster", "clusters", c.name,
			"  annotations: {hypershift.openshift.io/restart-date: %s}\nspec:\n  labels: %s\n  platform: {type: %s}\n",
			flow(c.restartDate), flow(c.labels), c.platform))
	}
	return text.String()
}

func drawWorkload(t *rapid.T, i int) string {
	namespace, name := namespaces.Draw(t, "namespace"), fmt.Sprint("workload-", i)
	own, pods := flow(labelSets.Draw(t, "own labels")), labelSets.Draw(t, "pod labels")
	switch rapid.IntRange(0, 3).Draw(t, "kind") {
	case 0:
		return document("v1", "Pod", namespace, name, "  labels: %s\n", flow(pods))
	case 1:
		pods["harvesterhci.io/machineSetName"] = strings.Repeat("long", 20)
		return document("kubevirt.io/v1", "VirtualMachine", namespace, name,
			"spec:\n  dataVolumeTemplates:\n    - metadata: {name: root}\n  template:\n    metadata:\n      labels: %s\n", flow(pods))
	default:
		selected := maps.Clone(pods)
		delete(selected, keys.Draw(t, "unselected key"))
		return document("apps/v1", "Deployment", namespace, name,
			"  labels: %s\nspec:\n  selector: {matchLabels: %s}\n  template:\n    metadata:\n      labels: %s\n", own, flow(selected), flow(pods))
	}
}

// drawClients returns objects that select pods. In the batch "first", the first object is named router.
func drawClients(t *rapid.T, batch string) string {
	var text strings.Builder
	for i := range rapid.IntRange(0, 4).Draw(t, "clients") {
		namespace, name := namespaces.Draw(t, "namespace"), fmt.Sprint(batch, "-", i)
		if name == "first-0" {
			name = "router"
		}
		switch rapid.IntRange(0, 2).Draw(t, "kind") {
		case 0:
			text.WriteString(document("v1", "Service", namespace, name, "spec:\n  selector: %s\n", flow(rapid.MapOfN(keys, values, 1, 2).Draw(t, "selector"))))
		case 1:
			text.WriteString(document("policy/v1", "PodDisruptionBudget", namespace, name, "spec:\n  selector: %s\n", flow(drawSelector(t))))
		default:
			text.WriteString(document("networking.k8s.io/v1", "NetworkPolicy", namespace, name, "spec:\n  podSelector: %s\n", flow(drawSelector(t))))
		}
	}
	return text.String()
}

func drawSelector(t *rapid.T) metav1.LabelSelector {
	var selector metav1.LabelSelector
	for range rapid.IntRange(1, 2).Draw(t, "expressions") {
		expression := metav1.LabelSelectorRequirement{Key: keys.Draw(t, "key"), Operator: operators.Draw(t, "operator")}
		if slices.Contains([]metav1.LabelSelectorOperator{"In", "NotIn"}, expression.Operator) {
			expression.Values = rapid.SliceOfN(values, 1, 3).Draw(t, "values")
		}
		selector.MatchExpressions = append(selector.MatchExpressions, expression)
	}
	return selector
}

// document returns an object's YAML. rest is a format for the lines that follow metadata.name.
func document(apiVersion, kind, namespace, name, rest string, args ...any) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata:\n  namespace: %s\n  name: %s\n", apiVersion, kind, namespace, name) +
		fmt.Sprintf(rest, args...)
}

func flow[T string | map[string]string | metav1.LabelSelector](value T) []byte {
	text, _ := json.Marshal(value) // Marshalling cannot fail for any of these types.
	return text
}

package mutators_test

import (
	"encoding/json"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/mutators"
)

// check tests a property on random fleets, with a fixed seed. Pass -rapid.seed or -rapid.checks to try other fleets.
func check(t *testing.T, property func(*rapid.T, fleet)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, func(t *rapid.T) { property(t, drawFleet(t)) })
}

// render runs the default pipeline, and returns what it made of the children.
func render(t *rapid.T, parents, children string) string {
	rendered, untouched := strings.CutPrefix(fixture.Output(t, mutators.Pipeline(), "", parents+children), parents)
	require.True(t, untouched, "a parent was edited")
	return rendered
}

// relabelled returns the parents with new labels.
func (f fleet) relabelled(relabel func(old map[string]string) map[string]string) string {
	f.clusters = slices.Clone(f.clusters)
	for i := range f.clusters {
		f.clusters[i].labels = relabel(maps.Clone(f.clusters[i].labels))
	}
	return f.parents()
}

func TestSecondRunChangesNothing(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		once := render(t, f.parents(), f.children)
		require.Equal(t, once, render(t, f.parents(), once))

		changed := f.relabelled(func(map[string]string) map[string]string { return labelSets.Draw(t, "new labels") })
		once = render(t, changed, once+drawClients(t, "later"))
		require.Equal(t, once, render(t, changed, once))
	})
}

func TestSelectorsStillMatch(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		rendered := render(t, f.parents(), f.children)
		require.Subset(t, matches(t, rendered), matches(t, f.children))

		// New selectors may rely on labels that the parents then change or drop.
		rendered += drawClients(t, "later")
		changed := f.relabelled(func(map[string]string) map[string]string { return labelSets.Draw(t, "new labels") })
		require.Subset(t, matches(t, render(t, changed, rendered)), matches(t, rendered))
	})
}

func TestRemovingALabelRemovesItFromTheChildren(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		rendered := render(t, f.parents(), f.children)
		if len(matches(t, rendered)) != len(matches(t, f.children)) {
			t.Skip("a selector has come to rely on a new label, which then stays")
		}
		key := keys.Draw(t, "removed key")
		without := f.relabelled(func(labels map[string]string) map[string]string {
			delete(labels, key)
			return labels
		})
		requireSameObjects(t, render(t, without, f.children), render(t, without, rendered))
	})
}

func TestUndoRestoresTheOriginalObjects(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		// Keep only Deployments and Pods, since the other objects would not come back as they were. A VM's invalid machine-set
		// label is repaired whatever its parent says, and a router's type is never undone. The selector of a Service, a
		// PodDisruptionBudget or a NetworkPolicy could keep a label from being taken back.
		var deployments string
		for document := range strings.SplitSeq(f.children, "---\n") {
			if strings.Contains(document, "kind: Deployment") || strings.Contains(document, "kind: Pod\n") {
				deployments += "---\n" + document
			}
		}
		rendered := render(t, f.parents(), deployments)
		for i := range f.clusters {
			f.clusters[i].labels, f.clusters[i].restartDate = nil, ""
		}
		requireSameObjects(t, deployments, render(t, f.parents(), rendered))
	})
}

func TestHidingTheParentsRemovesNothing(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		rendered := render(t, f.parents(), f.children)
		require.Equal(t, rendered, render(t, "", rendered))
	})
}

// A function that wrote no label at all would pass the tests above. So this test requires, for each label that is
// missing, that writing it would have changed what a selector matches.
func TestALabelIsWithheldOnlyForASelector(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		after := fixture.Parse(t, render(t, f.parents(), f.children))
		for _, cluster := range f.clusters {
			for i, object := range after {
				pods, found := podsOf(object)
				if !found || object.ID().Namespace != "clusters-"+cluster.name {
					continue
				}
				for key, value := range cluster.labels {
					if label := pods.Labels().Get(key); label.Exists() && label.Text() == value {
						continue
					}
					forced := fixture.Parse(t, f.children)
					pods, _ := podsOf(forced[i])
					require.True(t, shiftsASelector(t, forced, pods.Labels(), key, cluster.labels), "%s lacks %s", object, key)
				}
			}
		}
	})
}

// shiftsASelector reports whether a label changes what a selector matches, either alone or together with some of the
// parent's other labels.
func shiftsASelector(t *rapid.T, objects []*manifest.Object, labels manifest.Field, key string, parent map[string]string) bool {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(parent)), func(other string) bool { return other == key })
	original := labels.Node()
	for subset := range 1 << len(others) {
		labels.Set(original)
		for i, other := range others {
			if subset&(1<<i) != 0 {
				labels.Get(other).SetString(parent[other])
			}
		}
		without := selections(t, objects)
		if labels.Get(key).SetString(parent[key]); !slices.Equal(without, selections(t, objects)) {
			return true
		}
	}
	return false
}

func TestNoSelectorGainsPodsUnnoticed(t *testing.T) {
	check(t, func(t *rapid.T, f fleet) {
		output, results := fixture.Apply(t, mutators.Pipeline(), "", f.parents()+f.children)
		before := selections(t, fixture.Parse(t, f.children))
		for _, pair := range selections(t, fixture.Parse(t, output)) {
			if slices.Contains(before, pair) {
				continue
			}
			hadPods := slices.ContainsFunc(before, func(earlier selection) bool { return earlier.client == pair.client })
			require.False(t, hadPods && (pair.isOwner || pair.client.GroupKind == kinds.Service), "%s gained %s", pair.client, pair.workload)
			require.True(t, slices.ContainsFunc(results, func(r krm.Result) bool {
				return r.Severity == krm.Warning && strings.HasPrefix(r.Message, "starts to match") && r.Field.Object().ID() == pair.client
			}), "%s gained %s with no warning", pair.client, pair.workload)
		}
	})
}

// podsOf returns the one pod template that a generated workload has.
func podsOf(object *manifest.Object) (template kinds.Template, found bool) {
	for _, template := range (kinds.Table{}).PodTemplates(object) {
		return template, true
	}
	return kinds.Template{}, false
}

func requireSameObjects(t *rapid.T, want, got string) {
	require.Equal(t, canonical(fixture.Parse(t, want)), canonical(fixture.Parse(t, got)))
}

// matches returns the selections in a text. It leaves out a workload's selection of another workload's pods, which
// nothing relies on.
func matches(t *rapid.T, text string) []selection {
	return slices.DeleteFunc(selections(t, fixture.Parse(t, text)), func(s selection) bool { return s.isOwner && s.client != s.workload })
}

// selection says that a selector of the client matches the workload's pods.
type selection struct {
	client, workload manifest.ID
	isOwner          bool
}

// selections lists each pair of a selector's object and a workload whose pods it matches. apimachinery does the
// matching.
func selections(t *rapid.T, objects []*manifest.Object) []selection {
	pairs := []selection{}
	for _, client := range objects {
		for _, own := range (kinds.Table{}).OwnSelectors(client) {
			selector := asSelector(t, own)
			for _, workload := range objects {
				pods, found := podsOf(workload)
				if !found || workload.ID().Namespace != client.ID().Namespace {
					continue
				}
				var set labels.Set
				require.NoError(t, json.Unmarshal(pods.Labels().Node().JSON(), &set))
				if selector.Matches(set) {
					pairs = append(pairs, selection{client.ID(), workload.ID(), own.Role == kinds.Owner})
				}
			}
		}
	}
	return pairs
}

func asSelector(t *rapid.T, own kinds.Selector) labels.Selector {
	node := own.Field.Node()
	if own.Form == kinds.LabelMap {
		node = manifest.NewMap(manifest.Entry{Key: "matchLabels", Value: node})
	}
	var typed metav1.LabelSelector
	require.NoError(t, json.Unmarshal(node.JSON(), &typed))
	selector, err := metav1.LabelSelectorAsSelector(&typed)
	require.NoError(t, err)
	return selector
}

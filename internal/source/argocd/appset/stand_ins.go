package appset

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kascade/kascade/internal/destination"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
)

// A stand-in is a cluster that nobody has declared, but that the repository shows signs of, such as a folder overlays/east.
// Its name, server, labels and annotations are placeholders until they are known. A placeholder, such as
// stand-in-label-env, is valid in an object's name, and can be recognised in the output of a template.
const (
	placeholderPrefix = "stand-in-"
	namePlaceholder   = destination.StandInPrefix
	maxStandIns       = 500

	declareClusters = "list them under clusters in .kascade.yaml"
)

var (
	errUndeclared = diag.Errorf("what the clusters generator deploys depends on clusters that the repository does not show; " + declareClusters)
	placeholders  = regexp.MustCompile(placeholderPrefix + `(cluster|server|label|annotation)`)
	// metadataUse finds the labels and annotations that a template reads. It matches both metadata.labels.env and index
	// .metadata.labels "env", where the quotes may be escaped as in JSON.
	metadataUse = regexp.MustCompile(`metadata\.(labels|annotations)(?:\.([\w./-]+)|\s+\\?["` + "`" + `]([\w./-]+))`)
)

func hasPlaceholder(texts ...string) bool {
	return slices.ContainsFunc(texts, placeholders.MatchString)
}

func standInServer(name string) string {
	if name == api.InClusterName {
		return api.InClusterServer
	}
	return "https://" + placeholderPrefix + "server.invalid/" + name
}

// withMetadata returns a copy of the cluster with a label or an annotation added. If value is empty, a placeholder is used.
func (c cluster) withMetadata(field, key, value string) cluster {
	value = cmp.Or(value, placeholderPrefix+strings.TrimSuffix(field, "s")+"-"+strings.ReplaceAll(normalize(key), ".", "-"))
	if field == "labels" {
		c.Labels = labels.Merge(c.Labels, labels.Set{key: value})
	} else {
		c.Annotations = labels.Merge(c.Annotations, labels.Set{key: value})
	}
	return c
}

func (c cluster) isNamed() bool { return c.Name != "" && !hasPlaceholder(c.Name) }

// completed gives a stand-in a server and a name, if it lacks them. The name is made from the labels and annotations, as in
// stand-in-cluster-prod.
func (c cluster) completed() cluster {
	if !c.isNamed() {
		words := []string{namePlaceholder}
		for _, pairs := range []map[string]string{c.Labels, c.Annotations} {
			for _, key := range slices.Sorted(maps.Keys(pairs)) {
				if value := pairs[key]; value == "true" {
					words = append(words, path.Base(key))
				} else if key != api.SecretTypeLabel && !hasPlaceholder(value) {
					words = append(words, value)
				}
			}
		}
		c.Name = strings.ReplaceAll(normalize(strings.Join(words, "-")), ".", "-")
	}
	if c.Server == "" || hasPlaceholder(c.Server) {
		c.Server = standInServer(c.Name)
	}
	return c
}

// clustersNamedIn returns a stand-in for each row of a merge that identifies a cluster. A row does so if the merge keys
// include a cluster's name, server, label or annotation.
func clustersNamedIn(rows []row, keys *manifest.Node) (named []cluster) {
	for _, r := range rows {
		c := cluster{basis: "a merged generator names it"}
		for _, key := range keys.Items() {
			value, _ := r.params[key.Text()].(string)
			switch use := metadataUse.FindStringSubmatch(key.Text()); {
			case value == "" || r.cluster != nil && r.cluster.basis == "":
			case key.Text() == "name" || key.Text() == "nameNormalized":
				c.Name = value
			case key.Text() == "server":
				c.Server = value
			case use != nil:
				c = c.withMetadata(use[1], use[2], value)
			}
		}
		switch {
		case r.cluster != nil && r.cluster.basis != "":
			c = *r.cluster
		case c.Name == "" && c.Server != "":
			c.Name = normalize(strings.TrimPrefix(c.Server, "https://"))
		case c.Name == "" && len(c.Labels)+len(c.Annotations) == 0:
			continue
		}
		named = append(named, c)
	}
	return named
}

// addStandIns adds stand-ins to the clusters that were selected from Git. It adds a stand-in for each cluster that a merge
// names. If Git has no matching cluster, it also adds a stand-in for each set of labels that the selector accepts.
func (e *expansion) addStandIns(selected []cluster, requirements []kinds.Requirement, filter *manifest.Node, named []cluster) ([]cluster, error) {
	var standIns []cluster
	for _, c := range named {
		if fitting := e.fitted(c, requirements); len(fitting) > 0 {
			standIns = append(standIns, fitting[0])
		}
	}
	isRegistered := func(c cluster) bool { return c.Server != api.InClusterServer && !c.hasNoSecret }
	if len(selected) == 0 || len(requirements) > 0 && len(named) > 0 && !slices.ContainsFunc(selected, isRegistered) {
		for _, c := range namedByFilter(filter) {
			standIns = append(standIns, e.fitted(c, requirements)...)
		}
	}
	taken := map[string]bool{}
	for _, known := range e.known() {
		taken[normalize(known.Name)], taken[known.Server] = true, true
	}
	for _, standIn := range standIns {
		for _, c := range e.guesses.refined(standIn) {
			mayBeOwn := len(requirements) == 0 && len(named) == 0 && c.Name == namePlaceholder
			if e.guesses.awaitFinal = e.guesses.awaitFinal || mayBeOwn; mayBeOwn && e.guesses.areFinal && !e.guesses.wasStuck {
				// A generator with no selector always gives the cluster that Argo CD runs in, so that cluster is a safe
				// guess.
				c.Name, c.Server = api.InClusterName, api.InClusterServer
			}
			if !taken[normalize(c.Name)] && !taken[c.Server] {
				selected, taken[normalize(c.Name)] = append(selected, c), true
			}
		}
	}
	if len(selected) > maxStandIns {
		return nil, errUndeclared
	}
	return selected, nil
}

// namedByFilter returns a stand-in for each cluster name that the selector on a generator's rows asks for. If the selector
// asks for no name, it returns a single nameless stand-in.
func namedByFilter(filter *manifest.Node) (clusters []cluster) {
	for _, requirement := range kinds.RequirementsOf(filter) {
		if requirement.Operator == kinds.In && (requirement.Key == "name" || requirement.Key == "nameNormalized") {
			for _, value := range requirement.Values {
				c := cluster{basis: "a selector names it"}
				c.Name = value.Text()
				clusters = append(clusters, c)
			}
			return clusters
		}
	}
	return []cluster{{basis: "a stand-in for all that the generator selects"}}
}

// fitted returns a copy of a stand-in for each choice of labels that meets the requirements. Each copy has a placeholder
// for every other label and annotation that the set's templates read.
func (e *expansion) fitted(c cluster, requirements []kinds.Requirement) []cluster {
	choices := []cluster{c.withMetadata("labels", api.SecretTypeLabel, "cluster")}
	for _, requirement := range requirements {
		var next []cluster
		for _, choice := range choices[:min(len(choices), maxStandIns+1)] {
			switch _, has := choice.Labels[requirement.Key]; {
			case has || requirement.Operator == kinds.NotIn || requirement.Operator == kinds.DoesNotExist:
				next = append(next, choice)
			case requirement.Operator == kinds.Exists:
				next = append(next, choice.withMetadata("labels", requirement.Key, ""))
			default:
				for _, value := range requirement.Values {
					choice.Labels = labels.Merge(choice.Labels, labels.Set{requirement.Key: value.Text()})
					next = append(next, choice)
				}
			}
		}
		choices = next
	}
	choices = slices.DeleteFunc(choices, func(c cluster) bool { return !meets(c.Labels, requirements) })
	for i, choice := range choices {
		for _, use := range e.metadataUses() {
			field, key := use[1], use[2]+use[3]
			_, has := asParams(asParams(choice.params()["metadata"])[field])[key]
			if more := choice.withMetadata(field, key, ""); !has && meets(more.Labels, requirements) {
				choice = more
			}
		}
		choices[i] = choice.completed()
	}
	return choices
}

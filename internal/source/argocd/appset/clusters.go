package appset

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
)

// cluster is a cluster that a clusters generator gives.
type cluster struct {
	api.Cluster
	// basis is set only for a stand-in, which is a cluster that kascade has guessed (see stand_ins.go). It gives the
	// evidence for the guess, such as "the repository has overlays/east".
	basis string
	// hasNoSecret is set for the cluster that Argo CD runs in, if no Secret registers that cluster. Templates then get no
	// metadata parameter.
	hasNoSecret bool
}

func inCluster() cluster {
	return cluster{Cluster: api.Cluster{Cluster: deploy.Cluster{Name: api.InClusterName, Server: api.InClusterServer}}, hasNoSecret: true}
}

// clusters returns a row for each cluster that clusters.selector matches. filter is the generator's other selector, which
// is written beside the clusters key and which the caller applies to the rows. It is read here only to find names for
// stand-ins.
func (e *expansion) clusters(body, filter *manifest.Node, in place) (rows []row, err error) {
	requirements := kinds.RequirementsOf(body.Get("selector"))
	var selected []cluster
	for _, known := range e.known() {
		c := cluster{Cluster: known}
		c.Labels = labels.Merge(c.Labels, labels.Set{api.SecretTypeLabel: "cluster"})
		if c.Server = cmp.Or(c.Server, standInServer(c.Name)); meets(c.Labels, requirements) {
			selected = append(selected, c)
		}
	}
	isDeclared := len(e.scope.Clusters()) > 0
	hasOwn := slices.ContainsFunc(selected, func(c cluster) bool { return c.Server == api.InClusterServer || c.Name == api.InClusterName })
	if len(requirements) == 0 && !hasOwn && (isDeclared || len(selected) > 0) {
		own := inCluster()
		if isDeclared {
			own.basis = "the generator has no selector, and so gives the cluster that Argo CD runs in too"
		}
		selected = append(selected, own)
	}
	if !isDeclared {
		if selected, err = e.addStandIns(selected, requirements, filter, in.named); err != nil {
			return nil, err
		}
	}
	for i := range selected {
		rows = append(rows, row{e.inDialect(selected[i].params()), &selected[i]})
	}
	if rows, err = e.addValues(rows, body.Get("values")); err != nil || !body.Get("flatList").IsTrue() {
		return rows, err
	}
	all := []any{}
	for _, r := range rows {
		if all = append(all, r.params); !isDeclared && r.cluster.basis != "" {
			return nil, errUndeclared
		}
	}
	return []row{{params: params{"clusters": all}}}, nil
}

func (c cluster) params() params {
	p := params{"name": c.Name, "nameNormalized": normalize(c.Name), "server": c.Server, "project": c.Project}
	if c.hasNoSecret {
		return p
	}
	metadata := params{"labels": textMap(c.Labels)}
	if len(c.Annotations) > 0 {
		metadata["annotations"] = textMap(c.Annotations)
	}
	p["metadata"] = metadata
	return p
}

package argocd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/source/deploy"
)

func applicationSet(spec, name, source string) string {
	server := "{{server}}"
	if strings.Contains(spec, "goTemplate") {
		server = "{{.server}}"
	}
	return "-- argocd/set.yaml --\napiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\nspec: {" + spec +
		", template: {metadata: {name: '" + name + "'}, spec: {destination: {server: '" + server + "'}, source: {repoURL: $REPO, " + source + "}}}}\n"
}

// summaries returns "CLUSTER: SOURCE" for each unit. For a unit whose recipe is [deploy.Unknown], it returns "unknown:
// [FOLDERS]".
func summaries(t *testing.T, archive string, clusters ...deploy.Cluster) (lines []string) {
	t.Helper()
	for _, n := range deployed(t, archive, clusters...) {
		if unknown, isUnknown := n.Deployment.Recipe.(deploy.Unknown); isUnknown {
			lines = append(lines, fmt.Sprint("unknown: ", unknown.Folders))
		} else {
			lines = append(lines, n.Cluster+": "+n.Deployment.Source)
		}
	}
	return lines
}

const fleet = web + `-- overlays/base/a.txt --
-- overlays/east/a.txt --
-- overlays/west/a.txt --
-- overlays/README.md --
-- fleet/east/config.yaml --
dir: west
-- chart/values-prod.yaml --
-- chart/values-test.yaml --
`

func TestStandIns(t *testing.T) {
	const all, prod = "generators: [clusters: {}]", "generators: [clusters: {selector: {matchLabels: {stage: prod}}}]"
	for name, c := range map[string]struct {
		spec, source string
		want         []string
	}{
		"the same everywhere": {all, "path: web", []string{": web"}},
		"a selector's labels": {prod, "path: web", []string{"stand-in-cluster-prod: web"}},
		"each choice of labels": {
			"generators: [clusters: {selector: {matchExpressions: [{key: side, operator: In, values: [east, west]}]}}]", "path: 'overlays/{{metadata.labels.side}}'",
			[]string{"stand-in-cluster-east: overlays/east", "stand-in-cluster-west: overlays/west"},
		},
		"folders by name": {prod, "path: 'overlays/{{name}}'", []string{"east: overlays/east", "west: overlays/west"}},
		"files by label": {
			"goTemplate: true, " + all, `path: chart, helm: {valueFiles: ['values-{{index .metadata.labels "env"}}.yaml']}`,
			[]string{"stand-in-cluster-prod: chart", "stand-in-cluster-test: chart"},
		},
		"files of a git generator": {
			"generators: [matrix: {generators: [clusters: {}, git: {repoURL: $REPO, files: [path: 'fleet/{{name}}/config.yaml']}]}]", "path: 'overlays/{{dir}}'",
			[]string{"east: overlays/west"},
		},
		"a merged list": {
			`generators: [merge: {mergeKeys: [nameNormalized], generators: [clusters: {values: {dir: base}},
  list: {elements: [{nameNormalized: east, values.dir: east}, {nameNormalized: gone, values.dir: gone}]}]}]`, "path: 'overlays/{{values.dir}}'",
			[]string{"east: overlays/east", "stand-in-cluster: overlays/base"},
		},
		"a filter by name": {"generators: [{clusters: {}, selector: {matchLabels: {name: north}}}]", "path: web", []string{"north: web"}},
		"a value that nothing shows": {
			prod, "path: chart, helm: {parameters: [{name: a, value: '{{metadata.annotations.account}}'}]}", []string{"unknown: [chart]"},
		},
		"a label that looks like a placeholder": {
			"generators: [clusters: {selector: {matchLabels: {note: 'stand-in-cluster('}}}]", "path: 'overlays/{{name}}'",
			[]string{"east: overlays/east", "west: overlays/west"},
		},
		"a path that nothing fits": {prod, "path: 'overlays/{{name}}/app'", []string{"unknown: [overlays]"}},
		"a git generator that nothing fits": {
			"generators: [matrix: {generators: [clusters: {}, git: {repoURL: $REPO, files: [path: 'none/{{name}}.yaml']}]}]", "path: 'overlays/{{dir}}'",
			[]string{"unknown: [overlays]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			name := "web-{{name}}"
			if strings.Contains(c.spec, "goTemplate") {
				name = "web-{{.name}}"
			}
			assert.Equal(t, c.want, summaries(t, fleet+applicationSet(c.spec, name, c.source)))
		})
	}
}

func TestDeclaredClustersTakeThePlaceOfStandIns(t *testing.T) {
	clusters := []deploy.Cluster{{Name: "east", Labels: map[string]string{"stage": "prod"}}, {Name: "west", Server: "https://west.example.com"}}
	set := func(selector string) string {
		return fleet + applicationSet("generators: [clusters: {"+selector+"}]", "web-{{name}}", "path: 'overlays/{{name}}'")
	}
	assert.Equal(t, []string{"east: overlays/east"}, summaries(t, set("selector: {matchLabels: {stage: prod}}"), clusters...))
	assert.Equal(t, []string{"east: overlays/east", "west: overlays/west"}, summaries(t, set(""), clusters...))
}

func TestAGeneratorThatFailsLeavesOutOnlyItself(t *testing.T) {
	many := "list: {elements: [" + strings.Repeat("{dir: east},", 300) + "]}"
	for generator, want := range map[string]string{
		"pullRequest: {github: {owner: shop}}":                                        "the pullRequest generator asks a service",
		"list: {elements: [{dir: 1}]}":                                                "a value that is not a string",
		"matrix: {generators: [list: {}]}":                                            "exactly two generators",
		"matrix: {generators: [list: {elements: [a: b]}, list: {elements: [a: c]}]}":  "both generators of a matrix set a",
		"matrix: {generators: [" + many + ", " + many + "]}":                          "the limit of 50000 rows",
		"merge: {mergeKeys: [a], generators: [list: {elements: [{}, {}]}, list: {}]}": `have the keys {"a":null}`,
		"git: {repoURL: 'https://git.example.com/other', files: [path: none/a.yaml]}": "run kascade fetch",
	} {
		spec := "generators: [{" + generator + "}, list: {elements: [{dir: west, server: ''}]}]"
		units := deployed(t, fleet+applicationSet(spec, "web-{{dir}}", "path: 'overlays/{{dir}}'"))
		require.Len(t, units, 2, generator)
		require.ErrorContains(t, units[0].Build().Err, want)
		assert.Equal(t, []string{"overlays"}, units[0].Deployment.Recipe.(deploy.Unknown).Folders)
		assert.Equal(t, "overlays/west", units[1].Deployment.Source)
	}
}

func TestTemplatesAreRepeatableAndBounded(t *testing.T) {
	for template, want := range map[string]string{
		`{{env "HOME"}}`:                  "not the same on every run",
		`{{getHostByName "localhost"}}`:   "not the same on every run",
		`{{randAlpha 5}}`:                 "not the same on every run",
		`{{.a`:                            "unclosed action",
		`{{repeat 1000000000000 "a"}}`:    "the limit on time or memory",
		`{{$d := dict}}{{set $d "a" $d}}`: "the limit on time or memory",
	} {
		units := deployed(t, web+applicationSet("goTemplate: true, generators: [list: {elements: [a: b]}]", template, "path: web"))
		assert.ErrorContains(t, units[0].Build().Err, want, template)
	}
}

func TestKeysAndValuesAreSortedListsEvenIfEmpty(t *testing.T) {
	// The map "some" has nine keys so that a missing sort shows. With eight or fewer, Go often iterates in the order of
	// insertion, and here that is the sorted order, since the keys come from sorted JSON.
	const spec = "goTemplate: true, generators: [list: {elements: [{none: {}, some: {b: 8, a: 9, c: 7, d: 6, e: 5, f: 4, g: 3, h: 2, i: 1}}]}]"
	const path = `path: '{{keys .none | toJson}}{{values .none | toJson}}{{keys .some}}{{values .some}}'`
	units := deployed(t, web+applicationSet(spec, "web", path))
	require.Len(t, units, 1)
	assert.Equal(t, "[][][a b c d e f g h i][9 8 7 6 5 4 3 2 1]", units[0].Deployment.Source)
}

// In Argo CD 3.4, the values of a matrix's second generator see only that generator's parameters. In later versions they
// also see the first generator's parameters, and kascade follows the later versions.
func TestValuesInAMatrixSeeBothGenerators(t *testing.T) {
	const spec = `goTemplate: true, generators: [matrix: {generators: [list: {elements: [{top: overlays, server: ""}]},
  git: {repoURL: $REPO, directories: [path: fleet/*], values: {first: '{{.top}}', own: '{{.path.basename}}'}}]}]`
	assert.Equal(t, []string{": overlays/east"}, summaries(t, fleet+applicationSet(spec, "web", "path: '{{.values.first}}/{{.values.own}}'")))
}

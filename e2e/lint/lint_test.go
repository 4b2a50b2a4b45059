// Package lint_test checks that kascade lint reports an error exactly when kubectl or a real API
// server rejects a manifest.
package lint_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the random mutations")
	mutations = flag.Int("mutations", 3000, "the number of random mutations")
)

func TestWrittenCases(t *testing.T) {
	b, cases := decodeFile[bases](t, "testdata/bases.yaml"), readCases(t)
	server := startCluster(t, b)
	manifests, accepted := make([]string, len(cases)), 0
	for i, c := range cases {
		manifests[i] = b.manifest(t, c.change)
		if c.rule == "" {
			accepted++
		}
	}
	for i, errors := range server.lintErrors(t, manifests) {
		t.Run(cases[i].name, func(t *testing.T) {
			rule, rejection := cases[i].rule, server.askKubectl(t, manifests[i])
			if rule == "" {
				assert.Empty(t, rejection)
				assert.Empty(t, errors)
				return
			}
			assert.NotEmpty(t, rejection, "the cluster accepts it")
			assert.True(t, slices.ContainsFunc(errors, func(f finding) bool { return f.Rule == rule }),
				"lint gives no %s, but %v; the cluster says: %.500s", rule, errors, rejection)
		})
	}

	page := testfile.Read(t, testfile.Root("docs", "validation.md"))
	version := server.Version(t)
	for _, fact := range []string{
		"kube-apiserver " + version[1:strings.LastIndex(version, ".")], fmt.Sprintf("%d written cases, %d of them valid", len(cases), accepted),
	} {
		assert.Contains(t, page, fact, "docs/validation.md is out of date")
	}
}

func TestRandomMutations(t *testing.T) {
	b := decodeFile[bases](t, "testdata/bases.yaml")
	server, mutator := startCluster(t, b), newMutator(t, readCases(t), *seed)
	var manifests []string
	for seen := map[string]bool{}; len(manifests) < *mutations; {
		if manifest := b.manifest(t, mutator.next()...); !seen[manifest] {
			seen[manifest], manifests = true, append(manifests, manifest)
		}
	}
	accepted := 0
	for i, errors := range server.lintErrors(t, manifests) {
		agrees := func(rejection string) bool { return (rejection != "") == (len(errors) > 0) }
		rejection := server.askServer(t, manifests[i])
		if !agrees(rejection) {
			rejection = server.askKubectl(t, manifests[i]) // kubectl refuses some manifests itself, and tidies others.
		}
		if rejection == "" {
			accepted++
		}
		if !agrees(rejection) && !isAboutRanges(rejection) {
			t.Errorf("mutation %d of seed %d:\n%.2000s\nlint: %v\ncluster: %.500s", i, *seed, manifests[i], errors, rejection)
		}
	}
	t.Logf("the cluster accepts %d of %d mutations", accepted, len(manifests))
	assert.Greater(t, min(accepted, len(manifests)-accepted), len(manifests)/10, "the mutations must test both verdicts")
}

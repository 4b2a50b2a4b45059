package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// scene is some objects, and what lint must find in them.
type scene struct {
	name    string
	objects []string
	want    string // the IDs of the findings' rules, with spaces between
}

func checkScenes(t *testing.T, scenes []scene) {
	t.Helper()
	checkScenesUnder(t, syncpolicy.Policy{}, scenes)
}

// checkScenesUnder lints each scene as if it were applied with the given sync policy.
func checkScenesUnder(t *testing.T, applied syncpolicy.Policy, scenes []scene) {
	t.Helper()
	policy := lint.Policy{Disable: []string{"invalid-field"}} // The scenes' pods have no containers, to stay short.
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			file, err := manifest.ParseFile("input.yaml", []byte(strings.Join(s.objects, "\n---\n")))
			require.NoError(t, err)
			require.Len(t, file.Objects, len(s.objects))
			var ids []string
			for _, finding := range lint.Check(rules.Input{Objects: file.Objects, Policy: applied}, policy).Findings {
				ids = append(ids, finding.Rule.ID)
				_, shown := finding.Excerpt()
				assert.True(t, shown, "nothing edits this input, so %s must point to its line", finding.Rule.ID)
			}
			assert.Equal(t, s.want, strings.Join(ids, " "))
		})
	}
}

// object takes a type such as "apps/v1 Deployment", an ID such as "shop/cart", and the spec's entries.
func object(typeName, id, spec string) string {
	namespace, name, _ := strings.Cut(id, "/")
	return shorthand.Object(typeName, fmt.Sprintf("%s, namespace: %q", name, namespace), "spec: {"+spec+"}")
}

package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
)

// settingsWith returns a side with one ConfigMap. The argument base goes under a YAML anchor, so data can merge it with `<<:
// *base`.
func settingsWith(t *testing.T, base, data string) plan.Side {
	t.Helper()
	file, err := manifest.ParseFile("a.yaml", []byte("--- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, x-base: &base {"+base+"}, data: {"+data+"}}"))
	require.NoError(t, err)
	file.Objects[0].Get("x-base").Delete()
	return plan.Side{Units: []plan.Unit{{Name: ".", Objects: file.Objects}}}
}

func TestQuotesAroundAKeyThatKubectlRespellsAreAChange(t *testing.T) {
	p := expectPlan(t, settingsWith(t, "", "on: a"), settingsWith(t, "", `"on": a`), []string{"update a"})
	assert.Len(t, p.Changes[0].Fields, 2, "true goes, and on comes")
	expectPlan(t, settingsWith(t, "", "on: a, 8080: b"), settingsWith(t, "", `"true": a, "8080": b`), nil)
}

func TestAnEditThatToolsReadInDifferentWaysIsUnknown(t *testing.T) {
	const disputed, settled = "k: own, <<: *base", "<<: *base, k: own"
	for name, c := range map[string]struct{ base, before, after, want string }{
		"the merged value changes": {"k: two", disputed, disputed, "data.k is written before a <<"},
		"the key's value changes":  {"k: one", disputed, "k: other, <<: *base", "move the key below"},
		"the key moves up":         {"k: one", settled, disputed, "move the key below"},
		"the key moves down":       {"k: one", disputed, settled, "before the change, data.k"},
		"another key changes":      {"k: one", disputed, disputed + ", more: a", ""},
		"the key is below":         {"k: two", settled, settled, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := plan.Compare(settingsWith(t, "k: one", c.before), settingsWith(t, c.base, c.after), "")
			if c.want == "" {
				assert.Empty(t, p.Unknown)
			} else if assert.Len(t, p.Unknown, 1) {
				assert.Contains(t, p.Unknown[0].Reason, c.want)
			}
		})
	}
}

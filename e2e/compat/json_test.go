package compat_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestJSONOutputs checks that each released key is still there with the same type, and that the values which programs act on are unchanged.
func TestJSONOutputs(t *testing.T) {
	t.Parallel()
	for name, line := range map[string]string{
		"lint-json":     "lint --format json invalid",
		"lint-sarif":    "lint --format sarif invalid",
		"plan-json":     "plan --format json before after",
		"resource-list": "fn label-propagator < list.json",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := run(t, line)
			var document any
			require.NoError(t, json.Unmarshal([]byte(result.Stdout), &document), result.Stderr)
			assertKept(t, name+".txt", describe("", "", document))
		})
	}
}

var (
	// valuesHeld are the keys whose values must not change, since programs act on them. For example, GitHub reopens an alert
	// whose SARIF fingerprint changes.
	valuesHeld = []string{"rule", "ruleId", "severity", "level", "effect", "function", "field", "path", "kascade/v1", "columnKind"}
	// usersData are the keys whose values are copied from the input. The test checks only that these keys exist.
	usersData = []string{"items", "functionConfig", "before", "after"}
)

func describe(path, key string, value any) []string {
	if slices.Contains(usersData, key) {
		return []string{path}
	}
	var facts []string
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			facts = append(facts, describe(path+"."+key, key, member)...)
		}
	case []any:
		for _, item := range value {
			facts = append(facts, describe(path+"[]", key, item)...)
		}
	default:
		if slices.Contains(valuesHeld, key) {
			return []string{fmt.Sprintf("%s = %#v", path, value)}
		}
		return []string{fmt.Sprintf("%s: %T", path, value)}
	}
	return facts
}

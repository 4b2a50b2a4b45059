package compat_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
)

// TestConfigs checks that each function still accepts every config field and choice of the release. It gives
// each config both as a typed object and as a ConfigMap. A config's metadata.name is the name of its function.
func TestConfigs(t *testing.T) {
	t.Parallel()
	configs := objects.Read(t, "testdata/configs.yaml")
	require.NotEmpty(t, configs)
	for _, config := range configs {
		function := config.Text("metadata", "name")
		configMap := objects.Object{
			"apiVersion": "v1", "kind": "ConfigMap", "metadata": config["metadata"],
			"data": flatten(t, "", config["spec"]),
		}
		for _, form := range []objects.Object{config, configMap} {
			t.Run(function+"/"+form.Text("kind"), func(t *testing.T) {
				t.Parallel()
				list := objects.Object{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": objects.Set{}, "functionConfig": form}
				kascade(t, "fn", function).WithStdin(objects.JSON(t, list)).MustRun(t)
			})
		}
	}
}

// flatten writes a spec as a ConfigMap's data: nested keys get dots, a list of strings is joined by commas, and any other list becomes YAML.
func flatten(t *testing.T, key string, value any) map[string]string {
	t.Helper()
	data := map[string]string{}
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			maps.Copy(data, flatten(t, strings.TrimPrefix(key+"."+name, "."), member))
		}
	case []any:
		data[key] = objects.JSON(t, value)
		if texts := []string{}; json.Unmarshal([]byte(data[key]), &texts) == nil {
			data[key] = strings.Join(texts, ",")
		}
	default:
		data[key] = fmt.Sprint(value)
	}
	return data
}

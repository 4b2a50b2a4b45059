package objects

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// Get returns the value under a path of map keys and list indexes, or nil.
func Get(value any, path ...string) any {
	for _, step := range path {
		switch container := value.(type) {
		case Object:
			value = container[step]
		case map[string]any:
			value = container[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index >= len(container) {
				return nil
			}
			value = container[index]
		default:
			return nil
		}
	}
	return value
}

// Text is like Get, but returns a string. It returns "" if the value is missing or is not a string.
func Text(value any, path ...string) string {
	text, _ := Get(value, path...).(string)
	return text
}

// First returns the first item that matches, and fails the test if there is none.
func First[T any](t testing.TB, list []T, matches func(T) bool) T {
	t.Helper()
	i := slices.IndexFunc(list, matches)
	require.GreaterOrEqual(t, i, 0, "nothing matches in %+v", list)
	return list[i]
}

// JSON returns a value as one line of JSON, which is also YAML.
func JSON(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// Stream returns objects as a stream of YAML documents, each on one line.
func Stream[O ~map[string]any](t testing.TB, objects []O) string {
	t.Helper()
	var stream strings.Builder
	for _, object := range objects {
		stream.WriteString("---\n" + JSON(t, object) + "\n")
	}
	return stream.String()
}

// Decode reads one YAML or JSON document into a T.
func Decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

package plan

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/slips"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// object is a manifest, or a map in one.
type object = map[string]any

// suite is one manifest and a list of edits to it. It holds no expected results, since the test gets those from the server.
//
// In a suite's manifest and edits, NAME stands for a name and ADDRESS for a cluster IP. Each pair gets its own values for them.
type suite struct {
	// Given holds the objects that the manifest refers to. They exist both before and after each edit.
	Given    []object `json:"given"`
	Manifest object   `json:"manifest"`
	Edits    []edit   `json:"edits"`
}

// edit makes a pair from the suite's manifest. At is the dotted path of a map in the manifest. The pair's
// before side has Both and then Before merged into that map. Its after side has Both and then After.
type edit struct {
	Name   string `json:"name"`
	At     string `json:"at"`
	Both   object `json:"both"`
	Before object `json:"before"`
	After  object `json:"after"`
}

// pair is one object before and after a change.
type pair struct {
	title         string
	before, after object
	// hasUnknownField is set if the after side may have a field that the server does not know.
	hasUnknownField bool
	// mayReverse is set if the test may swap the two sides.
	mayReverse bool
}

func (p pair) name() string { return objects.Text(p.before, "metadata", "name") }

func readSuites(t *testing.T, pattern string) (suites []suite) {
	t.Helper()
	for _, file := range testfile.Glob(t, pattern) {
		// YAML's merge keys (<<) are resolved first, since the strict reader refuses a key that overrides a merged one.
		data, err := yaml.YAMLToJSON([]byte(testfile.Read(t, file)))
		require.NoError(t, err, file)
		var inFile []suite
		require.NoError(t, yaml.UnmarshalStrict(data, &inFile), file)
		suites = append(suites, inFile...)
	}
	return suites
}

func (s suite) writtenPairs() []pair {
	var pairs []pair
	for _, e := range s.Edits {
		side := func(own object) object {
			return replaced(s.Manifest, steps(e.At), overlay(overlay(objects.Get(s.Manifest, steps(e.At)...), e.Both), own)).(object)
		}
		pairs = append(pairs, pair{title: objects.Text(s.Manifest, "kind") + ": " + e.Name, before: side(e.Before), after: side(e.After)})
	}
	return pairs
}

func (p pair) numbered(t *testing.T, number int) pair {
	t.Helper()
	return pair{title: p.title, before: named(t, p.before, number), after: named(t, p.after, number)}
}

// named fills in a manifest's NAME and ADDRESS from a pair's number. [slips.Named] also gives it a name and a namespace.
func named(t *testing.T, manifest object, number int) object {
	t.Helper()
	const perOctet = 200
	address := fmt.Sprintf("10.96.%d.%d", number/perOctet, number%perOctet+10)
	addressed := objects.Decode[object](t, strings.ReplaceAll(objects.JSON(t, manifest), "ADDRESS", address))
	return slips.Named(addressed, fmt.Sprint("p", number))
}

// overlay returns lower with upper merged into it. Maps are merged key by key, and any other value in upper replaces the lower one.
func overlay(lower any, upper object) any {
	if upper == nil {
		return lower
	}
	merged := object{}
	if existing, isMap := lower.(object); isMap {
		maps.Copy(merged, existing)
	}
	for key, value := range upper {
		if inner, isMap := value.(object); isMap {
			value = overlay(merged[key], inner)
		}
		merged[key] = value
	}
	return merged
}

func steps(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' })
}

// replaced returns a copy of value in which replacement stands at path. A nil replacement removes the key or
// list item at path.
func replaced(value any, path []string, replacement any) any {
	if len(path) == 0 {
		return replacement
	}
	if list, isList := value.([]any); isList {
		index, _ := strconv.Atoi(path[0])
		items := append([]any{}, list[:index]...)
		if item := replaced(list[index], path[1:], replacement); item != nil {
			items = append(items, item)
		}
		return append(items, list[index+1:]...)
	}
	entries := overlay(value, object{}).(object)
	if entries[path[0]] = replaced(entries[path[0]], path[1:], replacement); entries[path[0]] == nil {
		delete(entries, path[0])
	}
	return entries
}

package lint_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// group is an entry of a file in testdata/cases. Each value in Accepted or Rejected makes one case at each place in At.
type group struct {
	// At lists places such as Pod/spec.affinity. A place is the name of an object in testdata/bases.yaml, a
	// slash, and a path in that object.
	At []string
	// Accepted maps a case's name to its value.
	Accepted map[string]yaml.Node
	// Rejected maps a rule's ID to the cases that the rule must report. Each inner map has the same form as Accepted.
	Rejected map[string]map[string]yaml.Node
}

// change sets a value at a path in a base object. The value stays a YAML node, since many cases test how a value is spelled.
type change struct {
	base, path string
	value      *yaml.Node
}

type writtenCase struct {
	change
	name string
	// rule is the ID of the rule that must report the case. It is empty for a valid case.
	rule string
}

func readCases(t *testing.T) []writtenCase {
	t.Helper()
	files := testfile.Glob(t, "testdata/cases/*.yaml")
	var cases []writtenCase
	for _, file := range files {
		for _, g := range decodeFile[[]group](t, file) {
			cases = append(cases, g.cases("", g.Accepted)...)
			for _, rule := range slices.Sorted(maps.Keys(g.Rejected)) {
				cases = append(cases, g.cases(rule, g.Rejected[rule])...)
			}
		}
	}
	return cases
}

func (g group) cases(rule string, values map[string]yaml.Node) []writtenCase {
	var cases []writtenCase
	for _, place := range g.At {
		base, path, _ := strings.Cut(place, "/")
		for _, name := range slices.Sorted(maps.Keys(values)) {
			cases = append(cases, writtenCase{change{base, path, new(values[name])}, place + "/" + name, rule})
		}
	}
	return cases
}

func decodeFile[T any](t *testing.T, path string) T {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(testfile.Read(t, path)))
	decoder.KnownFields(true)
	var value T
	require.NoError(t, decoder.Decode(&value), path)
	return value
}

// bases holds the valid objects of testdata/bases.yaml, by name. Each case is a change to one of them.
type bases map[string]yaml.Node

// manifest returns the text of a base object with changes made to it. It expands repetitions, so <x*63> becomes 63 letters x.
func (b bases) manifest(t *testing.T, changes ...change) string {
	t.Helper()
	require.Contains(t, b, changes[0].base)
	object := clone(new(b[changes[0].base]))
	for _, c := range changes {
		put(object, strings.FieldsFunc(c.path, func(r rune) bool { return r == '.' }), clone(c.value))
	}
	text, err := yaml.Marshal(object)
	require.NoError(t, err)
	return shorthand.ExpandRepetitions(string(text))
}

// put sets the value at a path. If the old and new values are both maps, the new entries are merged into the
// old map, one level deep.
func put(node *yaml.Node, path []string, value *yaml.Node) {
	switch {
	case len(path) > 0:
		put(child(node, path[0]), path[1:], value)
	case node.Kind == yaml.MappingNode && value.Kind == yaml.MappingNode:
		for entry := range slices.Chunk(value.Content, 2) {
			if at := indexOfKey(node, entry[0].Value); at >= 0 {
				node.Content[at+1] = entry[1]
			} else {
				node.Content = append(node.Content, entry...)
			}
		}
	default:
		*node = *value
	}
}

// child returns the item of a list at an index, or the value of a map's key. It adds the key if the map lacks it.
func child(node *yaml.Node, step string) *yaml.Node {
	if index, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && index < len(node.Content) {
		return node.Content[index]
	}
	if node.Kind != yaml.MappingNode {
		*node = yaml.Node{Kind: yaml.MappingNode}
	}
	if indexOfKey(node, step) < 0 {
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: step}, &yaml.Node{Kind: yaml.MappingNode})
	}
	return node.Content[indexOfKey(node, step)+1]
}

func indexOfKey(mapping *yaml.Node, key string) int {
	for at := 0; at < len(mapping.Content); at += 2 {
		if mapping.Content[at].Value == key {
			return at
		}
	}
	return -1
}

// clone copies a tree, with its aliases expanded.
func clone(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return clone(node.Alias)
	}
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, inner := range node.Content {
		copied.Content = append(copied.Content, clone(inner))
	}
	return copied
}

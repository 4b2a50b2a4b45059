package lint_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/kascade/kascade/internal/fixture/chance"
	"github.com/kascade/kascade/internal/fixture/shorthand"
)

// oddValues may replace any value. The mutator also reuses the values of the written cases.
const oddValues = `[null, "", " ", {}, [], [null], [{}], [""], {a: b}, [a], 0, 1, -1, 1.0, 1.5, 1e2, 0x50, 2147483648, "1", true, no,
  a, A, a-, a.b, a_b, a/b, a--b, 1a, ., é, None, <x*63>, <x*64>, <x*254>]`

// mutator makes random manifests from the written cases. It alters only the fields that a written case sets, so it tries
// values near the edge of each lint rule. TestSlipsInAnyField covers the other fields.
type mutator struct {
	random *rand.Rand
	cases  []writtenCase
	byBase map[string][]writtenCase
	odd    []*yaml.Node
	// byKey holds the values that the cases give each key, and the items of each key's lists.
	byKey map[string][]*yaml.Node
}

func newMutator(t *testing.T, cases []writtenCase, seed uint64) *mutator {
	t.Helper()
	m := &mutator{
		random: rand.New(rand.NewPCG(seed, 0)), odd: parse(t, oddValues).Content,
		byBase: map[string][]writtenCase{}, byKey: map[string][]*yaml.Node{},
	}
	for _, c := range cases {
		if c.base == "List" || c.path == "" {
			continue // These cases set whole objects, whose kind and namespace must not be altered.
		}
		m.cases, m.byBase[c.base] = append(m.cases, c), append(m.byBase[c.base], c)
		for _, s := range slotsOf(clone(c.value), c.path) {
			m.byKey[s.key] = append(m.byKey[s.key], s.node)
		}
	}
	return m
}

// next picks up to three cases of the same base object, and alters the value of the last one. Most of the picked cases are
// valid, so that the alteration is the manifest's only possible fault. With an invalid case, lint would report that case's
// own fault, and the test would pass even if lint overlooked the alteration.
func (m *mutator) next() []change {
	changes := []change{m.pickCase(m.cases)}
	for range m.random.IntN(3) {
		changes = append(changes, m.pickCase(m.byBase[changes[0].base]))
	}
	last := &changes[len(changes)-1]
	last.value = clone(last.value)
	for range 1 + m.random.IntN(2) {
		// The mutator alters an entry or item inside the case's value, and never replaces that whole value. If the case's path
		// ends in spec or metadata, the keys at the top of its value are not mistyped.
		if slots := slotsOf(last.value, last.path); len(slots) > 0 {
			s := chance.Pick(m.random, slots...)
			m.alter(s, s.parent != last.value || !strings.HasSuffix(last.path, "spec") && !strings.HasSuffix(last.path, "metadata"))
		}
	}
	return changes
}

func (m *mutator) pickCase(from []writtenCase) change {
	for {
		if c := chance.Pick(m.random, from...); c.rule == "" || m.random.IntN(5) == 0 {
			return c.change
		}
	}
}

// alter changes, removes or repeats a value, or mistypes its key.
func (m *mutator) alter(s slot, mayMistypeKey bool) {
	inList, isScalar := s.parent.Kind == yaml.SequenceNode, s.node.Kind == yaml.ScalarNode
	switch roll := m.random.IntN(12); {
	case roll < 3 && len(m.byKey[s.key]) > 0:
		*s.node = *clone(chance.Pick(m.random, m.byKey[s.key]...))
	case roll < 6 && isScalar:
		m.mistype(s.node)
	case roll < 8:
		*s.node = *clone(chance.Pick(m.random, m.odd...))
	case roll < 9 && inList:
		s.parent.Content = slices.Delete(s.parent.Content, s.index, s.index+1)
	case roll < 9:
		s.parent.Content = slices.Delete(s.parent.Content, s.index-1, s.index+1)
	case inList:
		s.parent.Content = append(s.parent.Content, clone(chance.Pick(m.random, append([]*yaml.Node{s.node}, m.byKey[s.key]...)...)))
	case roll < 11 && mayMistypeKey:
		m.mistype(s.parent.Content[s.index-1])
	case isScalar:
		s.node.Tag, s.node.Style = "", s.node.Style^yaml.DoubleQuotedStyle
	}
}

// mistype adds or replaces one character.
func (m *mutator) mistype(scalar *yaml.Node) {
	text := []rune(scalar.Value)
	at := m.random.IntN(len(text) + 1)
	if shorthand.HasRepetition(scalar.Value) {
		at = len(text)
	}
	end := min(at+m.random.IntN(2), len(text))
	scalar.Tag, scalar.Value = "", string(slices.Replace(text, at, end, chance.Pick(m.random, []rune("aeZ019-_./:,% é")...)))
}

// slot is a value in a map or list.
type slot struct {
	node, parent *yaml.Node
	index        int
	key          string
}

// slotsOf returns a slot for every value below parent, at any depth. key is the key under which parent stands.
// The items of a list get that key with "[]" added.
func slotsOf(parent *yaml.Node, key string) []slot {
	var slots []slot
	for i, node := range parent.Content {
		s := slot{node, parent, i, key + "[]"}
		if parent.Kind == yaml.MappingNode {
			if i%2 == 0 {
				continue
			}
			s.key = parent.Content[i-1].Value
		}
		slots = append(append(slots, s), slotsOf(node, s.key)...)
	}
	return slots
}

func parse(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(text), &document))
	return document.Content[0]
}

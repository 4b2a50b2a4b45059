// Package slips makes random, repeatable edits ("slips") to valid objects. Most of the edits are mistakes. The
// package draws the fields from a real server's OpenAPI document. It knows nothing of kascade's rules, or of
// whether the server will accept an edit.
package slips

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/internal/fixture/chance"
)

// Object is a manifest, or a map in one.
type Object = map[string]any

// Fault is what an edit does to a field.
type Fault string

// These are the kinds of edit. Plausible sets a value of the right type, which the server often accepts.
const (
	WrongType  Fault = "wrong type"
	OutOfRange Fault = "out of range"
	BadEnum    Fault = "bad enum"
	BadFormat  Fault = "bad format"
	Removed    Fault = "removed"
	Misspelt   Fault = "misspelt key"
	Plausible  Fault = "plausible"
)

// Slip is an object before and after an edit to one field. Each slip's object has a name of its own, and is in
// a namespace that is named after its kind.
type Slip struct {
	Kind, Path    string
	Fault         Fault
	Valid, Edited Object
}

func (s Slip) String() string { return fmt.Sprintf("%s %s (%s)", s.Kind, s.Path, s.Fault) }

//go:embed objects.yaml
var objectsText []byte

// Generator makes slips. The same seed and server give the same slips.
type Generator struct {
	random  *rand.Rand
	objects []Object
	schemas []*schema
	made    map[string]bool
}

// New reads the schemas of the valid objects from a server, and creates their namespaces in it.
func New(t testing.TB, server *apiserver.Server, seed uint64) *Generator {
	t.Helper()
	g := &Generator{random: rand.New(rand.NewPCG(seed, 0)), made: map[string]bool{}}
	require.NoError(t, yaml.Unmarshal(objectsText, &g.objects))
	groups := map[string]definitions{}
	for _, object := range g.objects {
		apiVersion, kind := fmt.Sprint(object["apiVersion"]), fmt.Sprint(object["kind"])
		if groups[apiVersion] == nil {
			groups[apiVersion] = fetchDefinitions(t, server, apiVersion)
		}
		g.schemas = append(g.schemas, groups[apiVersion].of(apiVersion, kind))
		require.NotContains(t, g.schemas, (*schema)(nil), "the server has no schema for %s", kind)
		server.EnsureNamespace(t, NamespaceOf(object))
	}
	return g
}

// Objects returns the valid objects, with names that no slip has.
func (g *Generator) Objects() (objects []Object) {
	for i, object := range g.objects {
		objects = append(objects, Named(object, "valid"+strconv.Itoa(i)))
	}
	return objects
}

// Next returns a slip that differs from all the earlier ones.
func (g *Generator) Next() Slip {
	for {
		w := &walk{random: g.random}
		at := w.bySize(len(g.objects), func(i int) any { return g.objects[i] })
		edited, _ := w.edit(g.objects[at], g.schemas[at]).(Object)
		if key := toJSON(edited); w.fault != "" && !g.made[key] && key != toJSON(g.objects[at]) {
			g.made[key] = true
			name := "s" + strconv.Itoa(len(g.made))
			return Slip{fmt.Sprint(edited["kind"]), strings.Join(w.path, "."), w.fault, Named(g.objects[at], name), Named(edited, name)}
		}
	}
}

// NamespaceOf returns the namespace for objects of this object's kind. Each kind has its own namespace, so that
// the ResourceQuotas and LimitRanges under test refuse no pod.
func NamespaceOf(object Object) string { return strings.ToLower(fmt.Sprint(object["kind"])) }

// Named returns a copy of an object, with name in place of each NAME in its text. If the object has no name or
// no namespace, the copy gets the given name and the namespace from [NamespaceOf].
func Named(object Object, name string) (result Object) {
	_ = json.Unmarshal([]byte(strings.ReplaceAll(toJSON(object), "NAME", name)), &result) // The text has just been encoded, so it decodes.
	metadata := Object{"name": name, "namespace": NamespaceOf(object)}
	own, _ := result["metadata"].(Object)
	maps.Copy(metadata, own)
	result["metadata"] = metadata
	return result
}

func toJSON(value any) string {
	data, _ := json.Marshal(value) // The value holds only JSON's types, so it encodes.
	return string(data)
}

// untouched lists the paths that no slip edits: the fields that identify an object, and the fields that only the server writes.
var untouched = strings.Fields(`apiVersion kind status metadata.name metadata.namespace metadata.uid metadata.resourceVersion
	metadata.generation metadata.creationTimestamp metadata.deletionTimestamp metadata.deletionGracePeriodSeconds
	metadata.managedFields metadata.selfLink`)

// walk goes down a schema at random, and edits the field at which it stops. If it enters a map or list that
// the object lacks, it first makes one up from the schema.
type walk struct {
	random *rand.Rand
	path   []string
	// fault stays empty if the walk finds nothing to do.
	fault Fault
}

func (w *walk) chance(percent int) bool { return w.random.IntN(100) < percent }

// bySize returns the index of a random value. It picks a large value more often, since that has more fields to edit.
func (w *walk) bySize(count int, value func(int) any) int {
	const bytesToAField = 100
	var lots []int
	for i := range count {
		lots = append(lots, slices.Repeat([]int{i}, 1+len(toJSON(value(i)))/bytesToAField)...)
	}
	return chance.Pick(w.random, lots...)
}

// edit returns a changed copy of a value. In both the argument and the result, nil stands for a field that is absent.
func (w *walk) edit(value any, s *schema) any {
	const stops, longest = 4, 14
	goesOn := len(w.path) == 0 || len(w.path) == 1 && w.path[0] == "metadata" || !w.chance(stops) && len(w.path) < longest
	switch {
	case goesOn && (len(s.Properties) > 0 || s.AdditionalProperties != nil):
		return w.editMap(w.orSample(value, s), s)
	case goesOn && s.Items != nil:
		items, _ := w.orSample(value, s).([]any)
		items = slices.Clone(items)
		at := w.random.IntN(len(items))
		w.path = append(w.path, strconv.Itoa(at))
		if items[at] = w.edit(items[at], s.Items); items[at] == nil {
			return slices.Delete(items, at, at+1)
		}
		return items
	default:
		return w.slip(value, s)
	}
}

func (w *walk) orSample(value any, s *schema) any {
	if value == nil {
		return w.sample(s, 0)
	}
	return value
}

func (w *walk) editMap(value any, s *schema) any {
	const present, misspelt, badKey = 70, 2, 15
	own, _ := value.(Object)
	entries, keys := maps.Clone(own), slices.Sorted(maps.Keys(s.Properties))
	var key string
	if len(entries) > 0 && (len(keys) == 0 || w.chance(present)) {
		keys = slices.Sorted(maps.Keys(entries))
		key = keys[w.bySize(len(keys), func(i int) any { return entries[keys[i]] })]
	} else {
		key = chance.Pick(w.random, keys...)
	}
	w.path = append(w.path, key)
	inner := s.Properties[key]
	switch {
	case slices.Contains(untouched, strings.Join(w.path, ".")):
	case inner == nil && w.chance(badKey):
		w.fault, entries[chance.Pick(w.random, badTexts...)] = BadFormat, entries[key]
	case inner != nil && key != "metadata" && w.chance(misspelt):
		w.fault, entries[chance.Pick(w.random, key+"s", key[1:]+"x", strings.ToUpper(key[:1])+key[1:])] = Misspelt, w.orSample(entries[key], inner)
		delete(entries, key)
	default:
		if inner == nil {
			inner = s.AdditionalProperties
		}
		if entries[key] = w.edit(entries[key], inner); entries[key] == nil {
			delete(entries, key)
		}
	}
	return entries
}

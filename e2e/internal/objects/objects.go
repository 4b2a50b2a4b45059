// Package objects reads manifests as kubectl would, and compares sets of them.
// It uses none of kascade's code for that, so it can judge kascade's output.
package objects

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	yaml11 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"
)

// Object is one manifest in its JSON form: no comments, anchors, quotes or key order.
type Object map[string]any

// Set is a list of objects whose order does not matter.
type Set []Object

// Parse reads a stream of YAML documents. Empty ones are passed over.
func Parse(t testing.TB, stream string) Set {
	t.Helper()
	set, err := parse(stream)
	require.NoError(t, err, "parsing:\n%s", stream)
	return set
}

// Read reads a file, or every .yaml, .yml and .json file below a folder.
func Read(t testing.TB, root string) Set {
	t.Helper()
	var all Set
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		set, err := parse(string(text))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, set...)
		return nil
	}))
	return all
}

func parse(stream string) (Set, error) {
	var set Set
	decoder := yaml11.NewDecoder(strings.NewReader(stream))
	for {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return set, nil
		} else if err != nil {
			return nil, err
		}
		if document == nil {
			continue
		}
		text, err := yaml11.Marshal(document)
		if err != nil {
			return nil, err
		}
		var object Object
		if err := yaml.Unmarshal(text, &object); err != nil {
			return nil, err
		}
		set = append(set, object)
	}
}

// Applied leaves out the objects that are marked as local configuration.
func (s Set) Applied() Set {
	return slices.DeleteFunc(slices.Clone(s), func(o Object) bool {
		mark := o.Get("metadata", "annotations", "config.kubernetes.io/local-config")
		return mark != nil && mark != "false"
	})
}

// Find returns the object whose ID is id, and fails the test if there is none.
func (s Set) Find(t testing.TB, id string) Object {
	t.Helper()
	byID := s.byID()
	require.Len(t, byID[id], 1, "looking for one %s among %q", id, slices.Sorted(maps.Keys(byID)))
	return byID[id][0]
}

func (s Set) byID() map[string]Set {
	groups := map[string]Set{}
	for _, object := range s {
		groups[object.ID()] = append(groups[object.ID()], object)
	}
	return groups
}

// ID is "Kind namespace/name", or "Kind name" for an object without a namespace.
func (o Object) ID() string {
	name := o.Text("metadata", "name")
	if namespace := o.Text("metadata", "namespace"); namespace != "" {
		name = namespace + "/" + name
	}
	return o.Text("kind") + " " + name
}

// Get is the function [Get] on this object.
func (o Object) Get(path ...string) any { return Get(o, path...) }

// Text is the function [Text] on this object.
func (o Object) Text(path ...string) string { return Text(o, path...) }

// OnPods returns a label or annotation of a workload's pod template. field is "labels" or "annotations".
func (o Object) OnPods(field, key string) string {
	return o.Text("spec", "template", "metadata", field, key)
}

// Drop removes keys from the object's labels or annotations; field is "labels" or "annotations". If that
// leaves the map empty, Drop removes the map too.
func (o Object) Drop(field string, keys ...string) {
	metadata, _ := o.Get("metadata").(map[string]any)
	entries, _ := metadata[field].(map[string]any)
	for _, key := range keys {
		delete(entries, key)
	}
	if len(entries) == 0 {
		delete(metadata, field)
	}
}

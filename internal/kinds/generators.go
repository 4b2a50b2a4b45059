package kinds

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Generator says which ConfigMap or Secret a controller makes from an object, and which parts of the
// object's spec decide its data. Every path starts at the top of the object.
//
// Omit, Entries and Templates decide which parts of the spec go into users' stored checksums, so they must never change.
type Generator struct {
	Kind manifest.GroupKind
	// Name is the path of the field that names the ConfigMap or Secret. If the path has [] in it, each item of that list
	// names a separate ConfigMap or Secret.
	Name string
	// Fallbacks are the paths that are tried, in order, if the field at Name is empty.
	Fallbacks []string
	// NamespaceKey is the key of a field next to the name, which can put the ConfigMap or Secret in another namespace.
	NamespaceKey string
	// Everywhere is set for a cluster-scoped kind, which makes a copy in each namespace that it selects.
	Everywhere bool
	// If reports whether the object asks for this ConfigMap or Secret. A nil If means that it always does.
	If func(object *manifest.Node) bool

	// Omit has the fields that have no bearing on the data, such as labels and refresh intervals.
	Omit []string
	// Entries is the path of a map or list that has one entry for each data key. If it is a list, EntryKey is the field of
	// each item that names the data key.
	Entries, EntryKey string
	// Templates are the paths of fields that can copy any entry into any data key. If an object sets one of them, a
	// pod depends on every entry, even if it reads only one data key.
	Templates []string
	// References are the fields that name other objects, and that a kustomization may therefore rewrite.
	References []string
}

const ownName = "metadata.name"

// Generated is a ConfigMap or Secret that is not in the input, and that a controller makes from an object that is.
// A SecretProviderClass also counts as generated from itself, since its spec decides the files that a pod mounts.
type Generated struct {
	// ID has no namespace if the manifest gives none, or if Everywhere is set.
	ID         manifest.ID
	Everywhere bool
	// From is the object that the controller reads, such as an ExternalSecret. HasOwnName is set if the ConfigMap or Secret
	// is named after From.
	From       *manifest.Object
	HasOwnName bool

	rule *Generator
	// recipe is a copy of From that holds only what decides the data.
	recipe *manifest.Object
}

// Generated returns what a controller makes from an object.
func (t Table) Generated(object *manifest.Object) []Generated {
	var all []Generated
	rules := t.Of(object.GroupKind()).Generates
	for i := range rules {
		rule := &rules[i]
		if rule.If != nil && !rule.If(object.Node()) {
			continue
		}
		for _, recipe := range rule.split(object) {
			if generated := rule.describe(object, recipe); generated.ID.Name != "" {
				all = append(all, generated)
			}
		}
	}
	return all
}

// split returns one copy of the object for each ConfigMap or Secret that it asks for. If the object lists several, each copy
// keeps only one item of the list.
//
// An object that asks for only one is copied too. Reading a malformed field records a fault on the object, and a fault on
// the original would fail the function that is running.
func (g *Generator) split(object *manifest.Object) []*manifest.Object {
	list, _, isList := strings.Cut(g.Name, "[]")
	if !isList {
		return []*manifest.Object{object.Clone()}
	}
	var copies []*manifest.Object
	for _, item := range object.Clone().Root().At(list).Items() {
		single := object.Clone()
		single.Root().At(list).Set(manifest.NewList(item.Node()))
		copies = append(copies, single)
	}
	return copies
}

func (g *Generator) describe(object, recipe *manifest.Object) Generated {
	generated := Generated{ID: manifest.ID{GroupKind: g.Kind}, Everywhere: g.Everywhere, From: object, rule: g, recipe: recipe}
	if !g.Everywhere {
		generated.ID.Namespace = object.ID().Namespace
	}
	for _, path := range append([]string{g.Name}, g.Fallbacks...) {
		name := recipe.Root().All(path)[0]
		if generated.ID.Name == "" {
			generated.ID.Name, generated.HasOwnName = name.Text(), path == ownName
		}
		if namespace := name.Parent().Get(g.NamespaceKey); g.NamespaceKey != "" && namespace.Text() != "" {
			generated.ID.Namespace = namespace.Text()
			remove(namespace)
		}
		remove(name)
	}
	for _, path := range g.Omit {
		for _, field := range recipe.Root().All(path) {
			remove(field)
		}
	}
	return generated
}

// remove deletes a field, and then each map above it that has become empty. The object then looks as if the field had never
// been set. The loop checks for the top of the object, since Parent returns the top itself there.
func remove(field manifest.Field) {
	field.Delete()
	for field = field.Parent(); field.Node().Len() == 0 && field.Last().IsKey() && len(field.Path()) > 0; field = field.Parent() {
		field.Delete()
	}
}

// HasEncryptedName reports whether SOPS has encrypted the name, so that no pod's reference can be matched with it.
func (g Generated) HasEncryptedName() bool {
	return g.From.IsEncrypted() && manifest.IsCiphertext(g.ID.Name)
}

// Keys returns the data keys of the ConfigMap or Secret. It returns nil unless the generator shows them all.
func (g Generated) Keys() (keys []string) {
	for _, key := range generatedKeys(g.From) {
		keys = append(keys, key.Name)
	}
	return keys
}

// Spec returns the part of the generator's spec that decides what a pod reads.
func (g Generated) Spec(use *ConfigUse) *manifest.Node {
	root := g.recipe.Clone().Root()
	hasTemplate := slices.ContainsFunc(g.rule.Templates, func(path string) bool { return root.At(path).Node().Len() > 0 })
	if use.Whole || g.rule.Entries == "" || hasTemplate {
		return root.Get("spec").Node()
	}
	entries := root.At(g.rule.Entries)
	all := entries.Node()
	var used []manifest.Entry
	for key, value := range all.Entries() {
		if slices.Contains(use.Keys, key) {
			used = append(used, manifest.Entry{Key: key, Value: value})
		}
	}
	byKey := manifest.NewMap(used...)
	for _, item := range all.Items() {
		if key := item.Get(g.rule.EntryKey).Text(); slices.Contains(use.Keys, key) {
			byKey = byKey.With(key, item)
		}
	}
	entries.Set(byKey)
	return root.Get("spec").Node()
}

// References returns the names by which the generator refers to other objects, such as an Issuer.
func (g Generated) References() []string {
	var names []string
	for _, field := range g.referencesIn(g.recipe.Clone()) {
		names = append(names, field.Text())
	}
	return names
}

// WithReferences returns a copy in which each of the names that References gives is renamed.
func (g Generated) WithReferences(rename func(string) string) Generated {
	g.recipe = g.recipe.Clone()
	for _, field := range g.referencesIn(g.recipe) {
		field.SetString(rename(field.Text()))
	}
	return g
}

func (g Generated) referencesIn(recipe *manifest.Object) []manifest.Field {
	var fields []manifest.Field
	for _, path := range g.rule.References {
		fields = append(fields, recipe.Root().All(path)...)
	}
	return slices.DeleteFunc(fields, func(field manifest.Field) bool { return !field.Exists() })
}

// GeneratorKinds returns the kinds from which a controller makes objects of a kind.
func GeneratorKinds(of manifest.GroupKind) (found []manifest.GroupKind) {
	for _, row := range generatorRows {
		if slices.ContainsFunc(row.Generates, func(g Generator) bool { return g.Kind == of }) {
			found = append(found, row.Kind)
		}
	}
	return found
}

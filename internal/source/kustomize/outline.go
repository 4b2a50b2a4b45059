package kustomize

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// Outline predicts which objects a build would give, at a small part of the build's cost. plan uses it to find the
// unchanged units that refer to a changed object, or that a changed object refers to.
type Outline struct {
	Objects []Sketch
	// Open is set if the build may give other objects too.
	Open bool
	// AddsKinds is set if the config of one of kascade's functions may declare kinds of its own. See [kinds.Table].
	AddsKinds bool
	// Mentions reports whether a word is in any file that the build reads.
	Mentions func(word string) bool
}

// Sketch is the predicted identity of one object in an [Outline].
type Sketch struct {
	manifest.ID
	// Hashed is set if kustomize will add a digest of the content to the name.
	Hashed bool
	// Uncertain is set if a patch or plugin may rename, move or remove the object.
	Uncertain bool
	// Copied is set if a replacement or var may copy a value from the object into others.
	Copied bool
	// Local is set if the object is never applied.
	Local bool
}

// Outline predicts the objects of a folder's build. It applies name prefixes, suffixes and namespaces. If anything else
// may change an object's identity, it marks the object as Uncertain.
func (x *Index) Outline(dir string) Outline {
	o := &outliner{index: x, entered: map[string]bool{}}
	if o.Mentions, o.Open = x.mentions(dir), x.checkSize(dir) != nil; !o.Open {
		o.Objects = o.visit(x.Files.Resolve(dir), nil)
	}
	return o.Outline
}

type outliner struct {
	index *Index
	Outline
	entered map[string]bool
}

// visit returns a kustomization's objects. A Component starts from those of the kustomization that lists it.
func (o *outliner) visit(dir string, objects []Sketch) []Sketch {
	folder := o.index.Of(dir)
	if folder.broken || o.entered[dir] {
		o.Open = true
		return objects
	}
	o.entered[dir] = true
	defer delete(o.entered, dir)
	k := folder.content
	o.Open = o.Open || folder.hasRemote || folder.hasCharts || folder.hasForeignSteps || folder.hasPluginFolders || len(k.Generators) > 0
	for _, path := range folder.Resources {
		if slices.Contains(folder.bases, path) {
			objects = append(objects, o.visit(path, nil)...)
		} else {
			file := o.index.outlineFile(path)
			objects, o.Open = append(objects, file.Objects...), o.Open || file.Open
		}
	}
	objects = addGenerated(objects, k.Kustomization)
	for _, component := range k.Components {
		objects = o.visit(o.index.Files.Resolve(workspace.From(dir, component)), objects)
	}
	o.markUncertain(objects, folder)
	o.markCopied(objects, folder)
	for i, object := range objects {
		objects[i].ID = renamed(object.ID, k.Kustomization)
	}
	return objects
}

func (x *Index) outlineFile(path string) Outline {
	if x.base != nil && !x.isOverlaid(path) {
		return x.base.outlineFile(path)
	}
	return x.sketches.Get(path, func() (outline Outline) {
		file, err := manifest.ParseHeaders(path, x.content(path))
		if err != nil {
			return Outline{Open: true}
		}
		for _, object := range file.Objects {
			outline.Objects = append(outline.Objects, Sketch{ID: object.ID(), Local: object.IsLocalConfig()})
		}
		return outline
	})
}

// content returns a file's bytes, or nothing if it cannot be read. The build reports that fault.
func (x *Index) content(path string) []byte {
	data, _ := x.Files.Over(x.Files.FS).Read(workspace.Entry{Path: path})
	return data
}

func addGenerated(objects []Sketch, k types.Kustomization) []Sketch {
	add := func(kind manifest.GroupKind, args types.GeneratorArgs) {
		options := cmp.Or(types.MergeGlobalOptionsIntoLocal(copyOf(args.Options), k.GeneratorOptions), &types.GeneratorOptions{})
		_, mayBeLocal := options.Annotations[localConfig]
		if behavior := types.NewGenerationBehavior(args.Behavior); behavior != types.BehaviorMerge && behavior != types.BehaviorReplace {
			id := manifest.ID{GroupKind: kind, Namespace: args.Namespace, Name: args.Name}
			objects = append(objects, Sketch{ID: id, Hashed: !options.DisableNameSuffixHash, Uncertain: mayBeLocal})
			return
		}
		for i, object := range objects {
			if object.GroupKind == kind && (mayBeLocal || object.Hashed && options.DisableNameSuffixHash) {
				objects[i].Uncertain = true
			}
		}
	}
	for _, generator := range k.ConfigMapGenerator {
		add(kinds.ConfigMap, generator.GeneratorArgs)
	}
	for _, generator := range k.SecretGenerator {
		add(kinds.Secret, generator.GeneratorArgs)
	}
	return objects
}

// copyOf copies generator options, since kustomize's merge edits them while other goroutines read them.
func copyOf(options *types.GeneratorOptions) *types.GeneratorOptions {
	return types.MergeGlobalOptionsIntoLocal(nil, options)
}

// renamed applies a kustomization's namespace, prefix and suffix to an ID. As in kustomize, a Namespace, CRD or APIService
// gets no prefix or suffix.
func renamed(id manifest.ID, k types.Kustomization) manifest.ID {
	switch {
	case id.GroupKind == kinds.Namespace:
		id.Name = cmp.Or(k.Namespace, id.Name)
		return id
	case id.Kind == kinds.CustomResourceDefinition.Kind || id.Kind == "APIService":
		return id
	case !kinds.IsClusterScoped(id.GroupKind):
		id.Namespace = cmp.Or(k.Namespace, id.Namespace)
	}
	id.Name = k.NamePrefix + id.Name + k.NameSuffix
	return id
}

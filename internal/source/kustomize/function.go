package kustomize

import (
	"fmt"
	"strconv"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/step"
)

// A generator function sets these annotations on its output, to ask for a hash suffix or for a behavior such as merge.
const (
	needsHashAnnotation = "kustomize.config.k8s.io/needs-hash"
	behaviorAnnotation  = "kustomize.config.k8s.io/behavior"
)

// function is a KRM function that a kustomization lists as a generator, transformer or validator.
type function struct {
	*build
	declaration step.Declaration
	// listedIn is the name of the kustomization file that lists the function. Messages about the function's new objects
	// point at that file.
	listedIn string
}

func (b *build) functionHook(s stage, r *resource.Resource, config *manifest.Object) (*hook, error) {
	declaration, err := Declared(config)
	if err != nil {
		return nil, err
	}
	declaration.Dir, declaration.Package = s.dir(), b.shown(s.dir())
	if err := b.Runner.Check(declaration); err != nil {
		return nil, err
	}
	f := function{build: b, declaration: declaration, listedIn: b.shown(s.listedIn)}
	h := &hook{transform: f.transform, generate: f.generate, standsFor: yaml.ResourceIdentifier{
		TypeMeta: yaml.TypeMeta{APIVersion: r.GetApiVersion(), Kind: r.GetKind()},
		NameMeta: yaml.NameMeta{Name: r.GetName(), Namespace: r.GetNamespace()},
	}}
	if s.use == asValidator {
		h.transform = f.validate
	}
	return h, nil
}

// Declared returns the step that a function config declares, by its annotation or by its kind. If it succeeds, it also
// edits config: it sets the annotation config.kubernetes.io/local-config to "true". Pass a clone to leave the config
// unchanged.
func Declared(config *manifest.Object) (step.Declaration, error) {
	annotation := config.Get("metadata", "annotations", runtimeutil.FunctionAnnotationKey)
	d := step.Declaration{Config: config, Where: annotation.Position()}
	spec, err := runtimeutil.GetFunctionSpec(yaml.NewRNode(config.Node().ToYAML()))
	if err != nil {
		return d, diag.ErrorAt(d.Where, "%s: %s; declare the function as container or exec", config, withoutDumps(err.Error()))
	}
	if spec != nil {
		d.Image, d.Network = spec.Container.Image, spec.Container.Network
		d.Env = append(spec.Container.Env, spec.Exec.Env...) //nolint:gocritic // spec is ours to change
		if spec.Exec.Path != "" {
			d.Exec = append([]string{spec.Exec.Path}, spec.Exec.Args...)
		}
		for _, m := range spec.Container.StorageMounts {
			d.Mounts = append(d.Mounts, step.Mount{Type: m.MountType, Source: m.Src, Target: m.DstPath, Writable: m.ReadWriteMode})
		}
	}
	if d.Image == "" && d.Exec == nil && config.GroupKind().Group != krm.Group {
		return d, diag.UnavailableAt(d.Where,
			"%s names no image or command, and kascade does not run kustomize's legacy plugins; declare one in the annotation %s, or use apiVersion %s",
			config, runtimeutil.FunctionAnnotationKey, krm.APIVersion).AsStep()
	}
	config.Get("metadata", "annotations", konfig.IgnoredByKustomizeAnnotation).SetString("true")
	return d, nil
}

// isForeign reports whether a function config, listed in the folder dir, is for somebody else's program. That is so if its
// kind is not kascade's, or if it declares another image or command, such as a wrapper script.
func isForeign(runner *step.Runner, dir string, config *manifest.Object) bool {
	declaration, err := Declared(config.Clone())
	if config.GroupKind().Group != krm.Group || err != nil {
		return true
	}
	declaration.Dir = dir
	own, err := runner.Function(declaration)
	// An error means that the step is declared wrongly, as with a misspelt name of one of kascade's functions. Such a
	// step starts no program, so it does not count as foreign.
	return own == nil && err == nil
}

func (f function) run(objects []*manifest.Object) ([]*manifest.Object, error) {
	objects, err := f.Runner.Run(f.ctx, f.declaration, objects)
	if err != nil {
		return nil, f.fail(err)
	}
	f.secrets.AddObjects(objects)
	return objects, nil
}

// transform runs the function, and updates the resources as kustomize would. Each resource keeps its place in the list. A
// resource that the function renamed counts as new, and goes last.
func (f function) transform(m resmap.ResMap) error {
	resources := m.Resources()
	before, err := f.inputOf(resources)
	if err != nil {
		return err
	}
	trees, resourceOf := make([]*manifest.Node, len(before)), map[*manifest.Object]*resource.Resource{}
	for i, object := range before {
		trees[i] = object.Node()
	}
	clear(f.current)
	after, err := f.run(before)
	if err != nil {
		return err
	}
	survives := map[*manifest.Object]bool{}
	for _, object := range after {
		survives[object] = true
	}
	for i, object := range before {
		r, id := resources[i], resources[i].CurId()
		if object.Node() != trees[i] {
			r.SetYNode(object.Node().ToYAML())
		}
		if survives[object] && id.Equals(r.CurId()) {
			resourceOf[object] = r
			// Another program may write numbers and annotations in a form that kustomize would change. After such a
			// program has run, the objects are not marked as up to date, so that they are converted again.
			if !f.Runner.RanPrograms {
				f.current.add(r)
			}
		} else {
			r.SetYNode(nil)
		}
	}
	m.DropEmpties()
	for _, object := range after {
		if resourceOf[object] == nil {
			if err := m.Append(f.resourceOf(object)); err != nil {
				return f.fail(diag.ErrorAt(f.declaration.Where, "%s gave %s twice; make it give each object once", f.declaration, object))
			}
		}
	}
	return nil
}

func (f function) inputOf(resources []*resource.Resource) ([]*manifest.Object, error) {
	f.locate(resources, f.listedIn)
	objects := make([]*manifest.Object, len(resources))
	for i, r := range resources {
		if objects[i] = f.objects[r]; f.current.has(r) {
			continue
		}
		// kustomize also sets the annotations again before it calls a function. Doing so turns every annotation value into
		// a string.
		if err := r.SetAnnotations(r.GetAnnotations()); err != nil {
			return nil, err
		}
		if err := f.refresh(r); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// resourceOf returns a resource for an object that a function made or renamed.
func (f function) resourceOf(object *manifest.Object) *resource.Resource {
	r := &resource.Resource{RNode: *yaml.NewRNode(object.Node().ToYAML())}
	if !object.Respelled() {
		object.LocateAt(manifest.NewObject(nil, f.listedIn))
		object.MarkRespelled()
	}
	f.objects[r] = object
	return r
}

func (f function) validate(m resmap.ResMap) error {
	// kustomize fails a validator that changes a node in any way, even in its YAML style. inputOf changes styles, so it
	// gets copies of the resources.
	resources := m.Resources()
	f.locate(resources, f.listedIn)
	for i, r := range resources {
		resources[i] = r.DeepCopy()
		f.objects[resources[i]] = f.objects[r]
	}
	originals, err := f.inputOf(resources)
	if err != nil {
		return err
	}
	copies := manifest.CloneAll(originals)
	after, err := f.run(copies)
	if err != nil {
		return err
	}
	changed := len(after) != len(originals)
	for i, object := range originals {
		changed = changed || !manifest.Equal(withoutValidatedBy(object), withoutValidatedBy(copies[i]))
	}
	if changed {
		return f.fail(diag.ErrorAt(f.declaration.Where, "%s changed the objects, which a validator must not; list it under transformers", f.declaration))
	}
	return nil
}

// withoutValidatedBy leaves out the one label that kustomize lets a validator set.
func withoutValidatedBy(object *manifest.Object) *manifest.Node {
	metadata := object.Node().Get("metadata")
	labels := metadata.Get("labels").With(konfig.ValidatedByLabelKey, nil)
	if labels.Len() == 0 {
		labels = nil
	}
	return object.Node().With("metadata", metadata.With("labels", labels))
}

// generate gives the function its own config as the only item, as kustomize does.
func (f function) generate() (resmap.ResMap, error) {
	objects, err := f.run([]*manifest.Object{f.declaration.Config.Clone()})
	if err != nil {
		return nil, err
	}
	generated := resmap.New()
	for _, object := range objects {
		needsHash, behavior := object.Annotation(needsHashAnnotation), object.Annotation(behaviorAnnotation)
		object.DropAnnotations(func(key string) bool { return key == needsHashAnnotation || key == behaviorAnnotation })
		r := f.resourceOf(object)
		if wanted, err := strconv.ParseBool(needsHash); wanted {
			r.EnableHashSuffix()
		} else if err != nil && needsHash != "" {
			return nil, fmt.Errorf("%s gave %s the annotation %s with a value that is neither true nor false", f.declaration, object, needsHashAnnotation)
		}
		r.SetBehavior(types.NewGenerationBehavior(behavior))
		if err := generated.Append(r); err != nil {
			return nil, err
		}
	}
	return generated, nil
}

package source

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/kpt"
)

// kptPackage is a folder with a Kptfile.
type kptPackage struct {
	dir      string
	children []*kptPackage // in name order
	kptfile  *kpt.Kptfile
	steps    *steps
	// objects are the package's own, without those of its subpackages.
	objects []*manifest.Object
}

func (p *kptPackage) kptfilePath() string { return filepath.Join(p.dir, kpt.Name) }

// family returns the package and all those under it, level by level.
func (p *kptPackage) family() []*kptPackage {
	family := []*kptPackage{p}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].children...)
	}
	return family
}

// gather moves the objects of the package and of its subpackages to the end of a list. The package's own objects come
// first.
func (p *kptPackage) gather(objects []*manifest.Object) []*manifest.Object {
	objects, p.objects = append(objects, p.objects...), nil
	for _, child := range p.children {
		objects = child.gather(objects)
	}
	return objects
}

func (r *rendering) renderPackage(ctx context.Context) error {
	root, sources := r.walkPackage()
	if err := r.load(ctx, sources); err != nil {
		return err
	}
	for _, source := range r.sources {
		source.owner.objects = append(source.owner.objects, source.file.Objects...)
	}
	err := r.readPipelines(root.family())
	switch {
	case err != nil:
		return err
	case root.kptfile.BreadthFirst:
		r.objects, err = r.renderTopDown(ctx, root)
	default:
		r.objects, err = r.renderBottomUp(ctx, root)
	}
	if err != nil || r.override == nil {
		return err
	}
	return r.runOnAll(ctx, r.override)
}

// readPipelines reads and checks the steps of each package. If [Options.Pipeline] is set, the packages get no steps.
func (r *rendering) readPipelines(packages []*kptPackage) error {
	errs, pipelines := make([]error, len(packages)), make([]*steps, len(packages))
	for i, p := range packages {
		if errs[i] = r.readPipeline(p); r.override != nil {
			p.steps = &steps{}
		}
		pipelines[i] = p.steps
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return r.check(pipelines...)
}

func (r *rendering) readPipeline(p *kptPackage) (err error) {
	name := r.files.Name(p.kptfilePath())
	var objects []*manifest.Object
	if source := r.byName[name]; source != nil {
		objects, err = source.file.Objects, source.file.Err()
	} else {
		// The Kptfile was not loaded under this name. Either .krmignore hides it, or it was loaded through a link.
		objects, err = readDocuments(r.files, entryOf(p.kptfilePath()))
	}
	if err != nil {
		return err
	}
	if p.kptfile, err = kpt.Read(name, objects); err != nil {
		return err
	}
	p.steps, err = stepsOf(p.kptfile, func(f kpt.Function) (*manifest.Object, error) { return r.configAt(p, f) })
	r.dependOnFilesOfPrograms(p)
	return err
}

// configAt returns the config that a step's configPath names. It returns the package's own object and not a copy, so that
// the step sees the edits that earlier steps have made to its config.
func (r *rendering) configAt(p *kptPackage, f kpt.Function) (*manifest.Object, error) {
	path := filepath.Join(p.dir, f.ConfigPath)
	name := r.files.Name(path)
	r.configs[name] = true
	source := r.byName[name]
	if source == nil {
		return readConfig(r.files, f, path)
	}
	if err := source.file.Err(); err != nil {
		return nil, err
	}
	return soleConfig(f, source.file.Objects)
}

// renderBottomUp runs the subpackages' pipelines, and then the package's own over everything.
func (r *rendering) renderBottomUp(ctx context.Context, p *kptPackage) ([]*manifest.Object, error) {
	var objects []*manifest.Object
	for _, child := range p.children {
		rendered, err := r.renderBottomUp(ctx, child)
		if err != nil {
			return nil, err
		}
		objects = append(objects, rendered...)
	}
	return r.runSteps(ctx, p.steps, p.dir, append(objects, p.objects...))
}

// renderTopDown runs each package's pipeline over all the objects under the package, and then runs the pipelines of its
// subpackages.
func (r *rendering) renderTopDown(ctx context.Context, root *kptPackage) ([]*manifest.Object, error) {
	var done []*manifest.Object
	for _, p := range root.family() {
		rendered, err := r.runSteps(ctx, p.steps, p.dir, p.gather(nil))
		if err != nil {
			return nil, err
		}
		for _, object := range rendered {
			if source := r.byName[object.File()]; source != nil && source.owner != p {
				source.owner.objects = append(source.owner.objects, object)
			} else {
				done = append(done, object)
			}
		}
	}
	return done, nil
}

package source

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/shape"
	"github.com/kascade/kascade/internal/workspace"
)

// readOverride reads the pipeline that [Options.Pipeline] names. The pipeline's files are never read as manifests, even if
// they lie in an input folder.
func (b *Builder) readOverride() (err error) {
	switch b.Pipeline {
	case "":
		return nil
	case Default:
		b.override = defaultSteps()
		return nil
	}
	files := b.files
	if b.TrustPipeline {
		files = &workspace.Workspace{}
	}
	documents, err := readDocuments(files, workspace.Entry{Path: b.Pipeline, Named: true})
	if err != nil {
		return err
	}
	b.unread[files.Resolve(b.Pipeline)] = true
	if len(documents) == 0 {
		return files.Errorf(b.Pipeline, "the pipeline is empty; give it a Kptfile, or one or more function configs")
	}
	if !slices.ContainsFunc(documents, kpt.Is) {
		b.override, err = stepsOfConfigs(documents, filepath.Dir(b.Pipeline))
		return err
	}
	file, err := kpt.Read(files.Name(b.Pipeline), documents)
	if err != nil {
		return err
	}
	b.override, err = stepsOf(file, func(f kpt.Function) (*manifest.Object, error) {
		path := filepath.Join(filepath.Dir(b.Pipeline), f.ConfigPath)
		b.unread[files.Resolve(path)] = true
		return readConfig(files, f, path)
	})
	return err
}

func stepsOfConfigs(configs []*manifest.Object, dir string) (*steps, error) {
	pipeline := &steps{}
	var errs []error
	for _, config := range configs {
		declaration, err := kustomize.Declared(config)
		declaration.Dir = dir
		pipeline.mutators, errs = append(pipeline.mutators, task{Declaration: declaration}), append(errs, err)
	}
	return pipeline, errors.Join(errs...)
}

func readDocuments(files *workspace.Workspace, entry workspace.Entry) ([]*manifest.Object, error) {
	data, err := files.Read(entry)
	if err != nil {
		return nil, err
	}
	return manifest.ParseDocuments(files.Name(entry.Path), data)
}

// readConfig reads the file that a step's configPath names, when that file is not among the unit's own files.
func readConfig(files *workspace.Workspace, f kpt.Function, path string) (*manifest.Object, error) {
	documents, err := readDocuments(files, workspace.Entry{Path: path})
	if err != nil {
		return nil, shape.Errorf(f.Field.Get("configPath"), "%v", err)
	}
	return soleConfig(f, documents)
}

func soleConfig(f kpt.Function, objects []*manifest.Object) (*manifest.Object, error) {
	if len(objects) != 1 {
		return nil, shape.Errorf(f.Field.Get("configPath"), "%s must hold exactly one object; give each config a file of its own", filepath.ToSlash(f.ConfigPath))
	}
	return objects[0], nil
}

// HasSamePipeline reports whether [Options.Pipeline] gives two builders the same mutators, or is set for neither.
func (b *Builder) HasSamePipeline(other *Builder) bool {
	if b.override == nil || other.override == nil {
		return b.override == other.override
	}
	return slices.EqualFunc(b.override.mutators, other.override.mutators, func(a, b task) bool {
		sameConfig := a.Config == b.Config || a.Config != nil && b.Config != nil && manifest.Equal(a.Config.Node(), b.Config.Node())
		return sameConfig && manifest.Equal(a.scope.Field.Node(), b.scope.Field.Node())
	})
}

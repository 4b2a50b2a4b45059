package kustomize

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
	"github.com/kascade/kascade/internal/workspace"
)

// use is the field of a kustomization that lists a plugin.
type use uint8

const (
	asGenerator use = iota
	asTransformer
	asValidator
)

const (
	stagePrefix = ".kascade-stage-"
	stageFile   = "configs"
)

var builtinKinds = slices.Sorted(slices.Values(krusty.GetBuiltinPluginNames()))

// stage is a made-up kustomization that replaces one entry under generators, transformers or validators. The entry is the
// stage's only resource, and a [hook] is its only transformer. An entry can be a folder whose kustomization generates or
// patches plugin configs, and the hook sees those configs in their final form.
type stage struct {
	// listedIn is the path of the kustomization file that has the entry. written is that file's content.
	listedIn string
	written  *manifest.Object
	entry    string
	use      use
}

func (s stage) dir() string { return filepath.Dir(s.listedIn) }

// staged makes a [stage] for each of a kustomization's plugin entries, and returns the names of the stages' folders. path
// is the kustomization file.
func (b *build) staged(path string, k file, entries []string, use use) []string {
	// kustomize runs inline configs before the others, wherever they are listed.
	inline := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return !isInline(entry) })
	entries = slices.Concat(inline, slices.DeleteFunc(entries, isInline))
	for i, entry := range entries {
		entries[i] = b.addStage(stage{listedIn: path, written: k.written, entry: entry, use: use})
	}
	return entries
}

// addStage returns the name of the stage's folder, which is beside the kustomization file.
func (b *build) addStage(s stage) string {
	name := stagePrefix + strconv.Itoa(len(b.stages))
	b.stages[filepath.Join(s.dir(), name)] = s
	return name
}

// stagedResource returns the path that a stage lists under resources. A local file is served under a made-up name inside
// the stage, since kustomize would refuse to read a file from the folder above.
func (b *build) stagedResource(s stage) string {
	if isInline(s.entry) {
		return stageFile
	}
	if (reference{target: s.entry, role: asManifests}).isRemote() {
		return s.entry
	}
	if _, info, _ := b.find(workspace.From(s.dir(), s.entry)); !info.IsDir() {
		return stageFile
	}
	return workspace.From("..", s.entry)
}

func (b *build) readStage(s stage, name string) ([]byte, error) {
	switch name {
	case konfig.DefaultKustomizationFileName():
		review := b.addHook(&hook{transform: func(configs resmap.ResMap) error { return b.review(s, configs) }})
		return json.Marshal(types.Kustomization{Resources: []string{b.stagedResource(s)}, Transformers: []string{review}})
	case stageFile:
		data, err := b.readEntry(s)
		if err != nil {
			return nil, b.fail(err)
		}
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func (b *build) readEntry(s stage) ([]byte, error) {
	if isInline(s.entry) {
		return []byte(s.entry), nil
	}
	resolved, _, err := b.find(workspace.From(s.dir(), s.entry))
	if err != nil {
		return nil, err
	}
	data, err := b.read(resolved)
	if err != nil {
		return nil, err
	}
	return b.inspect(b.shown(resolved), data, asManifests)
}

// review checks the final configs of one entry. It replaces the config of each KRM function with the config of a hook that
// runs the function.
func (b *build) review(s stage, configs resmap.ResMap) error {
	// An inline config has no lines of its own, so messages give the entry's.
	b.locate(configs.Resources(), positionOf(s.written, s.entry).String())
	objects, err := b.objectsOf(configs.Resources())
	if err != nil {
		return err
	}
	for i, r := range configs.Resources() {
		origin, err := r.GetOrigin()
		if err != nil {
			return err
		}
		if err := b.reviewConfig(s, r, objects[i]); b.omit(s.classify(err), s.use == asTransformer) {
			r.SetYNode(yaml.MustParse(b.addHook(idleHook())).YNode())
		} else if err != nil {
			return b.fail(err)
		}
		if origin != nil {
			origin.Path = s.unstaged(origin.Path)
			if err := r.SetOrigin(origin); err != nil {
				return err
			}
		}
	}
	return nil
}

// classify clears IsStep on the error of a generator that cannot run. `render --partial` skips any function whose error
// has IsStep set, and it must not skip a generator, since the generator's objects would be missing from the output.
func (s stage) classify(err error) error {
	if part, ok := errors.AsType[*diag.Unavailable](err); ok && s.use == asGenerator {
		part.IsStep = false
	}
	return err
}

func (b *build) reviewConfig(s stage, r *resource.Resource, config *manifest.Object) error {
	if !isBuiltin(config) {
		h, err := b.functionHook(s, r, config)
		if err != nil {
			return err
		}
		r.SetYNode(yaml.MustParse(b.addHook(h)).YNode())
		return nil
	}
	if !slices.Contains(builtinKinds, r.GetKind()) {
		return diag.ErrorAt(config.Get("kind").Position(), "kustomize has no builtin plugin %q; %s", r.GetKind(), suggest.Remedy(r.GetKind(), builtinKinds))
	}
	in, err := inputsOfBuiltin(config)
	if err != nil {
		return err
	}
	return b.admit(config, s.dir(), in)
}

// unstaged returns the path that kustomize would have recorded for a config without the stage.
func (s stage) unstaged(path string) string {
	folder, name := filepath.Split(path)
	if name != stageFile || !strings.HasPrefix(filepath.Base(folder), stagePrefix) {
		return path
	}
	if isInline(s.entry) {
		return filepath.Join(folder, "..", filepath.Base(s.listedIn))
	}
	return filepath.Join(folder, "..", s.entry)
}

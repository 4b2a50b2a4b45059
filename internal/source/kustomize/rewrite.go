package kustomize

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/shape"
)

// file is a parsed kustomization file. The embedded Kustomization is what kustomize decodes, and written is the same
// document with line numbers.
type file struct {
	types.Kustomization
	written *manifest.Object
	repeats []manifest.Repeat
}

func parseFile(name string, data []byte) (file, error) {
	k, err := parseMaybeEmpty(name, data)
	if err == nil && k.CheckEmpty() != nil {
		return file{}, diag.ErrorAt(diag.Position{File: name}, "the kustomization is empty; list its files under resources")
	}
	return k, err
}

func parseMaybeEmpty(name string, data []byte) (file, error) {
	var parser manifest.Lenient
	documents, err := parser.ParseDocuments(name, data)
	if err != nil {
		return file{}, err
	}
	if len(documents) > 1 {
		return file{}, diag.ErrorAt(documents[1].Root().Position(), "kustomize would ignore this second document; merge it into the first")
	}
	k := file{repeats: parser.Repeats}
	if len(documents) == 1 {
		k.written = documents[0]
		if err := k.Unmarshal(manifest.ToUTF8(data)); err != nil {
			return file{}, explainDecoding(k.written, err)
		}
	}
	k.FixKustomization()
	if len(k.EnforceFields()) > 0 {
		return file{}, k.explainType()
	}
	return k, nil
}

// explainType says which of kind and apiVersion kustomize refuses, and what to write there.
func (k file) explainType() error {
	version, isKnown := map[string]string{types.KustomizationKind: types.KustomizationVersion, types.ComponentKind: types.ComponentVersion}[k.Kind]
	if !isKnown {
		return diag.ErrorAt(k.written.Get("kind").Position(),
			"kustomize cannot build a file of kind %s; write Kustomization or Component, or give the file another name", diag.Quote(k.Kind))
	}
	return diag.ErrorAt(k.written.Get("apiVersion").Position(), "kustomize has no %s in %s; set apiVersion to %s", k.Kind, diag.Quote(k.APIVersion), version)
}

// explainDecoding finds the field that kustomize's decoder refused, since the decoder's own error gives no line.
func explainDecoding(written *manifest.Object, err error) error {
	if misfits := (shape.Decoder{ViaJSON: true}).Misfits(written.Root(), reflect.TypeFor[types.Kustomization]()); len(misfits) > 0 {
		return misfits[0]
	}
	return diag.ErrorAt(written.Root().Position(), "%s; correct the field", withoutDumps(err.Error()))
}

// rewrite checks a kustomization file, and returns the text that kustomize is to build in its place. The text is
// written from the checked value, so it holds nothing that the checks did not see. For a base that this worker has
// built before, the text only calls a hook that adds the earlier result.
func (b *build) rewrite(path, resolved string, data []byte) ([]byte, error) {
	dir, name := filepath.Dir(path), b.shown(path)
	if err := b.checkRestriction(name, dir, resolved); err != nil {
		return nil, err
	}
	k, err := parseFile(name, data)
	if err != nil {
		return nil, err
	}
	b.hasBuildMetadata = b.hasBuildMetadata || len(k.BuildMetadata) > 0
	key := baseKey{dir, name, string(data), b.confine}
	if filler, isReused := b.reuseBase(key); isReused {
		b.written[dir] = k.written
		return json.Marshal(types.Kustomization{Transformers: []string{filler}, SortOptions: k.SortOptions})
	}
	start := b.progress()
	if err := b.check(dir, &k); err != nil {
		return nil, err
	}
	endScope := b.scopeSources(k.Kind)
	b.addGenerated(k.Kustomization, name)
	locator := b.addHook(&hook{transform: func(resources resmap.ResMap) error {
		b.locate(resources.Resources(), name)
		endScope()
		if b.leave(); k.Kind != types.ComponentKind {
			b.keepBase(key, start, resources.Resources())
		}
		return nil
	}})
	k.Generators = b.staged(path, k, k.Generators, asGenerator)
	k.Transformers = append([]string{locator}, b.staged(path, k, k.Transformers, asTransformer)...)
	k.Validators = b.staged(path, k, k.Validators, asValidator)
	return json.Marshal(k.Kustomization)
}

// check runs [build.admit] on everything that a kustomization names. It also removes from k the entries that the build is
// to leave out.
func (b *build) check(dir string, k *file) error {
	if b.enter(dir, *k); !isUsual(k.Kustomization) {
		b.unusual++
	}
	b.noteRepeats(k.repeats)
	if b.SkipValidators {
		b.noteValidators(dir, *k)
		k.Validators = nil
	}
	b.dropOrphans(dir, k)
	if err := b.linkEntries(k.written, k.Resources, k.Components, k.Generators, k.Transformers, k.Validators); err != nil {
		return err
	}
	err := b.admit(k.written, dir, inputsOf(k.Kustomization))
	if b.Partial && errors.As(err, new(*diag.Unavailable)) {
		b.leaveOut(dir, k)
		err = b.admit(k.written, dir, inputsOf(k.Kustomization))
	}
	b.noteComponents(dir, *k)
	b.hasOwnSchema = b.hasOwnSchema || len(k.OpenAPI) > 0
	return err
}

package argocd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/gobwas/glob"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/argocd/jsonnet"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// directory reads a folder of plain manifests and Jsonnet.
func (b *build) directory(ctx context.Context, tools deploy.Tools) (objects []*manifest.Object, err error) {
	settings := *cmp.Or(b.Directory, &api.Directory{})
	err = b.walk(settings, func(file workspace.Child, text []byte) (err error) {
		var found []*manifest.Object
		if strings.HasSuffix(file.Name, ".jsonnet") {
			found, err = jsonnet.Evaluate(ctx, tools.Workers(), b.files, b.program(file.Path, settings.Jsonnet))
		} else {
			found, err = parseManifests(tools, b.files.Name(file.Path), text)
		}
		objects = append(objects, found...)
		return err
	})
	return objects, err
}

// walk visits each file that the settings choose. It goes on after a fault, so that a plan learns of every file that the
// source depends on.
func (b *build) walk(settings api.Directory, visit func(file workspace.Child, text []byte) error) (err error) {
	var faults []error
	walk := Walk{
		Files:  b.files,
		Enters: func(folder workspace.Child) bool { return settings.Recurse && folder.Name != ".git" },
		Reads:  func(name string) bool { return settings.DisableExtensionFilter || IsManifestName(name) },
		IsDead: isDeadInCheckout,
		Failed: func(fault *diag.Diagnostic) { faults = append(faults, fault) },
		Found:  func(file workspace.Child, text []byte) { faults = append(faults, visit(file, text)) },
	}
	if walk.Include, err = compile("directory.include", settings.Include); err != nil {
		return err
	}
	if walk.Exclude, err = compile("directory.exclude", settings.Exclude); err != nil {
		return err
	}
	walk.Run(b.folder)
	return errors.Join(faults...)
}

// isDeadInCheckout is the [Walk.IsDead] for a whole checkout. Argo CD sees the same files, so a link's target that is
// missing here is always missing for Argo CD too.
func isDeadInCheckout(workspace.Child) bool { return true }

// compile compiles a pattern with the library that Argo CD uses, in which * matches a slash too. An empty pattern gives
// nil.
func compile(field, pattern string) (glob.Glob, error) {
	if pattern == "" {
		return nil, nil
	}
	compiled, err := glob.Compile(pattern)
	if err != nil {
		return nil, diag.Errorf("%s is not a pattern (%w); write it like {*.yaml,*.yml}", field, err)
	}
	return compiled, nil
}

// parseManifests returns a file's objects. As in Argo CD, a file with no objects is skipped without an error, unless it
// looks like a broken manifest, for example because its text has apiVersion:, kind: and metadata:.
func parseManifests(tools deploy.Tools, name string, text []byte) ([]*manifest.Object, error) {
	var parser manifest.Lenient
	file := parser.Parse(name, text)
	has := func(key string) bool { return bytes.Contains(text, []byte(key)) }
	hasKeys := has("apiVersion:") && has("kind:") && has("metadata:")
	if len(file.Objects) == 0 && !hasKeys && (file.Foreign || !strings.HasSuffix(name, ".json")) {
		return nil, nil
	}
	for _, repeat := range parser.Repeats {
		tools.Note(repeat.Note())
	}
	return file.Objects, file.Err()
}

func (b *build) program(path string, settings api.Jsonnet) jsonnet.Program {
	substituted := func(variables []api.JsonnetVar) (result []api.JsonnetVar) {
		for _, variable := range variables {
			variable.Value = b.substitute(variable.Value)
			result = append(result, variable)
		}
		return result
	}
	program := jsonnet.Program{Path: path, Libraries: []string{b.checkout.Dir}, ExtVars: substituted(settings.ExtVars), TLAs: substituted(settings.TLAs)}
	for _, library := range settings.Libs {
		program.Libraries = append(program.Libraries, filepath.Join(b.checkout.Root, library))
	}
	return program
}

package argocd

import (
	"io/fs"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	argosource "github.com/kascade/kascade/internal/source/argocd"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/workspace"
)

// Claim says why the Application is kascade's to render, or gives "" if it is not.
//
// Claim never fails, because Argo CD treats a failure as "not this plugin's", and may then apply the manifests
// unrendered. A file that is broken but mentions kascade is therefore claimed, and rendering reports the fault.
func (a *App) Claim(catalog krm.Catalog) string {
	if i := slices.IndexFunc(a.parameters, argosource.Parameter.IsKnown); i >= 0 {
		return "the Application sets " + a.parameters[i].Name
	}
	s := &search{files: a.workspace(), runner: &step.Runner{Catalog: catalog}, visited: map[visit]bool{}}
	if file := s.inApp("."); file != "" {
		return s.files.Name(file) + " uses kascade"
	}
	return ""
}

// search looks for a step of kascade's. Each method that is named "in..." returns the file that has one, or "".
type search struct {
	files   *workspace.Workspace
	runner  *step.Runner
	visited map[visit]bool
}

// visit identifies one visit to a kustomization's folder. asPlugins is set if the folder was listed under generators,
// transformers or validators, so that its resources are plugin configs.
type visit struct {
	dir       string
	asPlugins bool
}

func (s *search) inApp(dir string) string {
	if file := s.inKustomization(dir, false); file != "" {
		return file
	}
	if _, fault := s.files.Stat(filepath.Join(dir, kpt.Name)); fault != nil {
		return ""
	}
	return s.inPackage(dir)
}

func (s *search) inPackage(dir string) (file string) {
	// A folder that cannot be listed holds nothing that Argo CD could apply either.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == kpt.Name && s.isOurKptfile(path) {
			file = path
			return fs.SkipAll
		}
		return nil
	})
	return file
}

func (s *search) isOurKptfile(path string) bool {
	text := s.read(path)
	documents, err := manifest.ParseDocuments(path, text)
	if err != nil {
		return argosource.MentionsKascade(text)
	}
	file, err := kpt.Read(path, documents)
	if err != nil {
		return argosource.MentionsKascade(text)
	}
	return slices.ContainsFunc(slices.Concat(file.Mutators, file.Validators), func(f kpt.Function) bool {
		// The runner needs the config to tell a third party's image from a misspelt one of ours.
		d := step.Declaration{Image: f.Image, Exec: f.Exec, Config: f.ConfigMap}
		if f.ConfigPath != "" {
			config := s.read(filepath.Join(filepath.Dir(path), f.ConfigPath))
			if s.hasOurConfig(config) {
				return true
			}
			if parsed, err := manifest.ParseDocuments("", config); err == nil && len(parsed) > 0 {
				d.Config = parsed[0]
			}
		}
		return s.isOurs(d)
	})
}

// listings are the fields of a kustomization that can lead to a function.
type listings struct {
	Resources, Bases, Components         []string
	Generators, Transformers, Validators []string
}

// inKustomization searches a kustomization and everything that it lists. It parses as leniently as kustomize, which
// accepts a duplicate key and any letter case in a field's name. A file that cannot be parsed is skipped, since Argo
// CD's own kustomize fails on that file too.
func (s *search) inKustomization(dir string, asPlugins bool) string {
	// Symbolic links are resolved first, because kustomize resolves ".." against a folder's real location.
	here := visit{workspace.Resolve(dir), asPlugins}
	path, found := kustomize.FileIn(s.files.Files(), here.dir)
	if !found || s.visited[here] {
		return ""
	}
	s.visited[here] = true
	var k listings
	if yaml.Unmarshal(s.read(path), &k) != nil {
		return ""
	}
	plugins := slices.Concat(k.Generators, k.Transformers, k.Validators)
	for i, entry := range slices.Concat(plugins, k.Resources, k.Bases, k.Components) {
		if file := s.inEntry(path, entry, asPlugins || i < len(plugins)); file != "" {
			return file
		}
	}
	return ""
}

// inEntry follows an entry of a kustomization file: a folder, a file, or configs written in place.
func (s *search) inEntry(listedIn, entry string, asPlugins bool) string {
	path := filepath.Join(filepath.Dir(listedIn), entry)
	switch info, fault := s.files.Stat(path); {
	case fault == nil && info.IsDir():
		return s.inKustomization(path, asPlugins)
	case asPlugins && fault == nil && s.hasOurConfig(s.read(path)):
		return path
	case asPlugins && fault != nil && s.hasOurConfig([]byte(entry)):
		return listedIn
	}
	return ""
}

func (s *search) hasOurConfig(text []byte) bool {
	configs, err := manifest.ParseDocuments("", text)
	if err != nil {
		return argosource.MentionsKascade(text)
	}
	if file, err := manifest.ParseFile("", text); err == nil {
		configs = file.Objects // ParseFile replaces a List with its items.
	}
	return slices.ContainsFunc(configs, func(config *manifest.Object) bool {
		if config.GroupKind().Group == krm.Group {
			return true
		}
		declaration, err := kustomize.Declared(config)
		return err == nil && s.isOurs(declaration)
	})
}

// isOurs reports whether a step is meant for kascade. A misspelt function of ours counts too: the runner returns an
// error for it, and returns none for somebody else's function.
func (s *search) isOurs(d step.Declaration) bool {
	function, err := s.runner.Function(d)
	return function != nil || err != nil
}

// read returns a file's content. It returns nil if the file cannot be read, or lies outside the repository.
func (s *search) read(path string) []byte {
	text, _ := s.files.Read(workspace.Entry{Path: path})
	return text
}

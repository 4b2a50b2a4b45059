// Package project opens the input of a command: the files, the repository that they are in, and its config file.
package project

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/exclude"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/git"
	"github.com/kascade/kascade/internal/workspace"
)

// Flags are the command-line flags that name the config file, or override its settings.
type Flags struct {
	Config  string
	Exclude []string
	// HasPartial is set if the user has chosen [source.Options.Partial] with a flag, either on or off.
	HasPartial bool
}

// Tree is some paths in the work tree or in a revision, ready to build.
type Tree struct {
	Options source.Options
	Config  *config.Config
	Git     *git.Tree
	// Paths are the paths to read. Path is the only path if there is one, and otherwise a folder that holds them all.
	Paths []string
	Path  string
	// Absent is set if the tree has none of the paths.
	Absent bool

	// top is the top folder of the repository, with symbolic links resolved. It is "" if no repository was found.
	top string
}

// Open opens paths in the work tree. With no paths, it opens the current folder. The caller must close the result.
func Open(ctx context.Context, options source.Options, flags Flags, paths []string) (*Tree, error) {
	t := newTree(options, git.OpenLazily(ctx, paths...), paths)
	if err := t.configure(flags); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// ForRender returns the options of kascade render, with the config file's exclude, partial and crds settings added. It reads
// the disk directly, and does not run git.
func ForRender(options source.Options, flags Flags, paths []string) (source.Options, error) {
	t := newTree(options, nil, paths)
	err := t.configure(flags)
	options.Exclude, options.Partial, options.CRDs = t.Options.Exclude, t.Options.Partial, t.Options.CRDs
	return options, err
}

// Close ends the programs that read from Git.
func (t *Tree) Close() { t.Git.Close() }

func newTree(options source.Options, files *git.Tree, paths []string) *Tree {
	paths = workspace.OrHere(paths)
	t := &Tree{Options: options, Config: &config.Config{}, Git: files, Paths: paths, Path: commonFolder(paths)}
	if files != nil {
		t.Options.Files, t.top = files, files.Top
	}
	return t
}

// commonFolder returns the folder that holds all the paths. If there is only one path, it returns that path.
func commonFolder(paths []string) string {
	common := paths[0]
	for _, path := range paths[1:] {
		for at := workspace.Absolute(common); !workspace.Contains(at, workspace.Absolute(path)) && at != filepath.Dir(at); at = filepath.Dir(at) {
			common = filepath.Join(common, "..")
		}
	}
	return common
}

// PathOf turns the name by which messages call a file into the file's path.
func (t *Tree) PathOf(name string) string { return t.files().PathOf(name) }

func (t *Tree) files() *workspace.Workspace {
	return &workspace.Workspace{FS: t.Options.Files, NamesFrom: t.Options.NamesFrom}
}

// filesUnder returns a workspace that reads nothing outside a resolved folder. Messages name its files by relative paths, unless the user gave an absolute one.
func (t *Tree) filesUnder(top string) *workspace.Workspace {
	files := t.files()
	if files.Confine = top; files.NamesFrom == "" && !filepath.IsAbs(t.Path) {
		files.NamesFrom = files.Resolve(".")
	}
	return files
}

// start returns the resolved path at which the search for the config file starts.
func (t *Tree) start() string {
	if workspace.IsStream(t.Path) {
		return t.files().Resolve(".")
	}
	start := t.files().Resolve(t.Path)
	if t.top != "" && !workspace.Contains(t.top, start) {
		return t.top
	}
	return start
}

func (t *Tree) configure(flags Flags) error {
	if err := t.readConfig(flags.Config); err != nil {
		return err
	}
	t.applyWorld(t.configTop())
	t.applyGate(t.Config, t.patternStart(), flags)
	return t.readCRDs()
}

// readConfig reads the file that the user has named, or else the nearest one.
func (t *Tree) readConfig(named string) error {
	files := t.files()
	if named == "" {
		dir, found := config.Find(files, t.start(), t.top)
		if !found {
			return nil
		}
		files, named = t.filesUnder(cmp.Or(t.top, dir)), filepath.Join(dir, source.ConfigFile)
	}
	read, err := config.Read(files, named)
	if err == nil {
		t.Config = read
	}
	return err
}

// configTop returns the folder that counts as the top of the repository. That is the config file's folder, if that folder
// holds the paths and is inside the Git repository. Otherwise it is the top of the Git repository.
func (t *Tree) configTop() string {
	if dir := t.Config.Dir; dir != "" && workspace.Contains(dir, t.start()) && (t.top == "" || workspace.Contains(t.top, dir)) {
		return dir
	}
	return t.top
}

// patternStart returns the resolved folder at which the config file's patterns start. Call it after applyWorld.
func (t *Tree) patternStart() string {
	return cmp.Or(t.configTop(), t.files().Resolve(t.Options.Repository.Top))
}

func (t *Tree) applyWorld(top string) {
	var remotes func() []string
	if t.Git != nil {
		remotes = sync.OnceValue(t.Git.Remotes)
	}
	paths := t.Paths
	if t.Absent {
		paths = []string{t.Path}
	}
	t.Options.Repository = source.NewRepository(t.files().Files(), top, paths, remotes)
	t.Config.ApplyTo(&t.Options)
}

// applyGate sets the options Partial and Exclude from a config file and the flags. The config file's patterns are relative
// to dir, which must have its symbolic links resolved.
func (t *Tree) applyGate(gate *config.Config, dir string, flags Flags) {
	if !flags.HasPartial {
		t.Options.Partial = t.Options.Partial || gate.Partial
	}
	patterns := slices.Clone(gate.Exclude)
	for _, schemas := range gate.AllCRDs() {
		patterns = append(patterns, path.Join("/", schemas))
	}
	files := t.files()
	named := []string{t.start()}
	if len(t.Paths) > 1 {
		named = nil
		for _, path := range t.Paths {
			named = append(named, files.Resolve(path))
		}
	}
	// If the config file excludes every path that the user has named, the user still wants those paths read.
	all := slices.Concat(exclude.New(patterns, dir).Sparing(named),
		exclude.New(flags.Exclude, files.Resolve(t.Options.Repository.Top), files.Resolve(".")))
	if len(all) > 0 {
		t.Options.Exclude = all.Match
	}
}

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

// Flags are those that name the config file, or outrank it.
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
	// Paths are those to read, and Path is the only one or a folder that holds them all.
	Paths []string
	Path  string
	// Absent is set if the tree has none of the paths.
	Absent bool

	// top is the resolved top of the repository, or "" if nothing shows one.
	top string
}

// Open opens paths in the work tree; none means the current folder. Call Close after it, unless it fails.
func Open(ctx context.Context, options source.Options, flags Flags, paths []string) (*Tree, error) {
	t := newTree(options, git.OpenLazily(ctx, paths...), paths)
	if err := t.configure(flags); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// ForRender applies the config file to a render, which reads the disk as it is and starts no git.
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

// commonFolder returns a lone path itself, and for several the folder that holds them all.
func commonFolder(paths []string) string {
	common := paths[0]
	for _, path := range paths[1:] {
		for at := workspace.Absolute(common); !workspace.Contains(at, workspace.Absolute(path)) && at != filepath.Dir(at); at = filepath.Dir(at) {
			common = filepath.Join(common, "..")
		}
	}
	return common
}

// PathOf returns the path of a file that messages call by a name.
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

// configTop returns the folder that counts as the top of the repository. That is the config file's
// folder if it holds the paths and lies within Git's top. Otherwise it is Git's top.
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

// applyGate sets Partial and Exclude from a config and the flags. The config's patterns start at dir, which is resolved.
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
	// A user who names only excluded paths wants them read.
	all := slices.Concat(exclude.New(patterns, dir).Sparing(named),
		exclude.New(flags.Exclude, files.Resolve(t.Options.Repository.Top), files.Resolve(".")))
	if len(all) > 0 {
		t.Options.Exclude = all.Match
	}
}

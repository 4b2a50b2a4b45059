package sides

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// origin is where one side comes from.
type origin struct {
	// path is the folder or file. If there are several paths, it is a folder that holds them all.
	path    string
	paths   []string
	options source.Options
	// absent is set if the side has no objects, and its path is not to be read.
	absent bool
	// prefix is put before the side's messages, as in "at main: ". excused is set if the side's problems do not stop the
	// plan.
	prefix  string
	excused bool
}

func originOf(tree *project.Tree, prefix string) origin {
	return origin{path: tree.Path, paths: tree.Paths, options: tree.Options, absent: tree.Absent, prefix: prefix}
}

// side is an origin whose units have been found.
type side struct {
	origin
	plan.Side
	graph   *graph.Graph
	objects int
	notes   []diag.Diagnostic
	// needsPartial is set if a unit needs a program or the network that no flag allows.
	needsPartial bool
	// err is set if one of the side's paths, or the pipeline, cannot be read.
	err error
}

func (s origin) open(ctx context.Context) *side {
	opened := &side{origin: s}
	if s.absent {
		s.options.Pipeline, s.options.Roots = "", nil
	}
	opened.graph, opened.err = graph.New(s.options)
	if opened.err == nil && !s.absent {
		opened.Top, opened.graph.KeyOf = opened.files().Name(s.path), opened.within
		opened.err = opened.graph.Discover(ctx, s.paths)
	}
	if opened.err != nil {
		opened.err = fmt.Errorf("%s%w", s.prefix, opened.err)
	}
	return opened
}

// dir returns the side's path, or "" if the side has no objects.
func (s *side) dir() string {
	if s.absent {
		return ""
	}
	return s.path
}

func (s *side) files() *workspace.Workspace { return s.graph.Builder.Workspace() }

// resolve returns the real path of a file, given the name by which objects and messages call it.
func (s *side) resolve(name string) string { return s.files().Resolve(s.files().PathOf(name)) }

// add adds a unit and its objects to the side. A unit that could not be built is added too, with no objects.
func (s *side) add(unit plan.Unit, b *graph.Build) {
	unit.Objects, unit.Local = b.Objects, b.Local
	s.Units = append(s.Units, unit)
	s.Kinds, s.objects, s.notes = s.Kinds.Union(b.Kinds), s.objects+len(b.Objects), append(s.notes, b.Notes...)
}

func (s *side) addProblems(b *graph.Build) {
	add := func(function string, d *diag.Diagnostic, unreadable bool) {
		s.Problems = append(s.Problems, plan.Problem{Diagnostic: *d, Origin: s.prefix + function, Unreadable: unreadable, Excused: s.excused})
	}
	if b.Err != nil {
		s.needsPartial = s.needsPartial || b.Unavailable() != nil
		add("", diag.ErrorAt(diag.Position{}, "%v", b.Err), true)
	}
	for _, fault := range b.Unreadable {
		add("", fault, true)
	}
	for _, result := range b.Results {
		if result.Severity == krm.Error {
			add(result.Function+": ", result.Diagnostic(), result.Reason == krm.WrongConfig)
		}
	}
}

// dropRepeatedProblems keeps one copy of each problem, since a fault in a base comes up once for each overlay.
func (s *side) dropRepeatedProblems() {
	s.Problems = distinct.By(s.Problems, plan.Problem.String)
}

// basesAmong returns the names of the other side's units that this side has only as a base of another kustomization.
func (s *side) basesAmong(others []plan.Unit) map[string]bool {
	own, bases := map[string]bool{".": true}, map[string]bool{}
	for _, unit := range s.Units {
		own[unit.Name] = true
	}
	for _, unit := range others {
		if !own[unit.Name] && unit.Owner == nil {
			file, found := kustomize.FileIn(s.files().Files(), filepath.Join(s.path, unit.Name))
			bases[unit.Name] = found && s.graph.Builds(file)
		}
	}
	return bases
}

// within returns a file's path relative to the side's own folder, so that the file has the same path on both sides. It
// returns "." for a file outside that folder.
func (s *side) within(name string) string {
	if name, inside := workspace.Within(workspace.Absolute(s.files().PathOf(s.Top)), workspace.Absolute(s.files().PathOf(name))); inside {
		return name
	}
	return "."
}

// unreadableFiles returns the files that a build could not read. The keys are paths from [side.within]. A nil build has none.
func (s *side) unreadableFiles(b *graph.Build) map[string]bool {
	files := map[string]bool{}
	if b != nil {
		for _, fault := range b.Unreadable {
			files[s.within(fault.File)] = true
		}
	}
	return files
}

// unreadable returns, as one error, the problems that would make a plan show false deletions or creations.
func (s *side) unreadable() error {
	var errs []error
	for _, problem := range s.Problems {
		if problem.Unreadable && !problem.Excused {
			errs = append(errs, errors.New(problem.String()))
		}
	}
	return errors.Join(errs...)
}

// withHint ends an error with the flag that would avoid it, if there is one.
func (s *side) withHint(err error) error {
	if s.needsPartial {
		return source.SuggestPartial(err)
	}
	return err
}

// notesBeyond returns this side's notes, except those whose text is also in a note of the other side.
func (s *side) notesBeyond(other *side) []diag.Diagnostic {
	said := map[string]bool{}
	for _, note := range other.notes {
		said[note.Text()] = true
	}
	return slices.DeleteFunc(s.notes, func(note diag.Diagnostic) bool { return said[note.Text()] })
}

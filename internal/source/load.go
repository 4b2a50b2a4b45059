package source

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	noteForeign = "skipped, as it is not a Kubernetes manifest"
	noteEmpty   = "the file holds no objects"

	notManifest    = "this is not a Kubernetes manifest; it needs apiVersion, kind and metadata.name"
	notInPackage   = "this is not a Kubernetes manifest, and kpt allows no other YAML or JSON in a package; list it in .krmignore"
	nothingPipedIn = "no Kubernetes objects came in; check the command that feeds kascade"
)

// load reads the files into r.sources. In a strict build, which Render runs, a file that cannot be read is an error.
func (r *rendering) load(ctx context.Context, sources []inputFile) error {
	// A file may be found under several names, as through a link. It is read once, under the first name.
	r.sources = distinct.By(slices.Clone(sources), func(s inputFile) string { return s.resolved })
	entries := make([]workspace.Entry, len(r.sources))
	for i, source := range r.sources {
		entries[i] = source.Entry
	}
	files, err := r.loadUntil(ctx, entries)
	if err != nil {
		return err
	}
	for i, file := range files {
		r.sources[i].file = file
	}
	r.dropOwnOutput()
	r.byName = make(map[string]*inputFile, len(r.sources))
	for i := range r.sources {
		source := &r.sources[i]
		r.byName[source.file.Path] = source
		r.judge(source)
		r.read += len(source.file.Objects)
	}
	if r.strict {
		return diag.Join(r.unreadable)
	}
	return nil
}

// loadUntil reads the files, and returns early if the context ends. It reads in a goroutine, since a read from a pipe
// cannot be cancelled.
func (r *rendering) loadUntil(ctx context.Context, entries []workspace.Entry) ([]*manifest.File, error) {
	var files []*manifest.File
	done := make(chan error, 1)
	go func() {
		var err error
		files, err = r.files.Load(entries, r.progress)
		done <- err
	}()
	select {
	case err := <-done:
		return files, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// judge decides whether a file that is not a valid manifest is an error, or is skipped with a note.
func (r *rendering) judge(s *inputFile) {
	fail := func(format string, args ...any) {
		r.unreadable = append(r.unreadable, r.files.Errorf(s.Path, format, args...))
	}
	if reason := r.reasonToPassOver(s); reason != "" {
		r.note(s.Path, "%s", reason)
		s.file = &manifest.File{Path: s.file.Path, Foreign: true}
		return
	}
	switch file := s.file; {
	case file.Foreign && s.owner != nil && s.Path != s.owner.kptfilePath():
		fail(notInPackage)
	case file.Foreign && s.owner == nil && !s.Named:
		r.note(s.Path, noteForeign)
	case len(file.Errors) > 0:
		r.unreadable = append(r.unreadable, file.Errors...)
	case file.Foreign:
		fail(notManifest)
	case len(file.Objects) == 0 && s.Path == workspace.Stdin:
		fail(nothingPipedIn)
	case len(file.Objects) == 0:
		r.note(s.Path, noteEmpty)
	}
}

func entryOf(path string) workspace.Entry { return workspace.Entry{Path: path} }

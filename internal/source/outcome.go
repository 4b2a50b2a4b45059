package source

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
	"github.com/kascade/kascade/internal/workspace"
)

// Outcome is the result of building one unit or, from [Render], several.
type Outcome struct {
	// Objects are ready to apply, in input order.
	Objects []*manifest.Object
	// Local are the objects that are never applied: local config, Kptfiles and function configs. A function may still copy
	// values from them to other objects.
	Local []*manifest.Object
	// Results are what the functions reported. Functions names the functions that ran, in order.
	Results   []krm.Result
	Functions []string
	Notes     []diag.Diagnostic
	// Kinds has the kinds that the functions' configs added.
	Kinds kinds.Table
	// Unreadable lists the files and documents that could not be read.
	Unreadable []*diag.Diagnostic

	// Omitted has the parts that were left out of the build, such as a remote base that is not in the cache, or a program
	// that no flag allows.
	Omitted []*diag.Unavailable
	// Inputs lists the files and folders that the build read, and the files that it looked for and did not find.
	Inputs []workspace.Input
	// Impure is set if the build ran a program or used the network. The result may then depend on more than Inputs.
	Impure bool

	read     int // the number of objects before any step ran
	rendered []*rendering
}

func (o *Outcome) add(other *Outcome) {
	if other == nil {
		return
	}
	o.Objects, o.Local = append(o.Objects, other.Objects...), append(o.Local, other.Local...)
	o.Results, o.Notes = append(o.Results, other.Results...), append(o.Notes, other.Notes...)
	o.Unreadable, o.rendered = append(o.Unreadable, other.Unreadable...), append(o.rendered, other.rendered...)
	o.Kinds = o.Kinds.Union(other.Kinds)
	o.Omitted, o.read = append(o.Omitted, other.Omitted...), o.read+other.read
	o.Functions = distinct.Union(o.Functions, other.Functions)
}

// Without returns a copy of the outcome without the objects, results, notes and errors that come from some files. It is
// meant for plain manifests. The keys of files are names as [manifest.Object.File] returns them.
func (o *Outcome) Without(files map[string]bool) *Outcome {
	isDropped := func(object *manifest.Object) bool { return object != nil && files[object.File()] }
	rest := *o
	rest.Objects, rest.Local = slices.DeleteFunc(slices.Clone(o.Objects), isDropped), slices.DeleteFunc(slices.Clone(o.Local), isDropped)
	rest.Results = slices.DeleteFunc(slices.Clone(o.Results), func(r krm.Result) bool { return isDropped(r.Field.Object()) })
	rest.Notes = slices.DeleteFunc(slices.Clone(o.Notes), func(note diag.Diagnostic) bool { return files[note.File] })
	rest.Unreadable = slices.DeleteFunc(slices.Clone(o.Unreadable), func(fault *diag.Diagnostic) bool { return files[fault.File] })
	return &rest
}

// AreSame reports whether two lists have objects with the same content, in the same order.
func AreSame(earlier, later []*manifest.Object) bool {
	return slices.EqualFunc(earlier, later, func(a, b *manifest.Object) bool { return manifest.Equal(a.Node(), b.Node()) })
}

// outcome sorts the objects into those that are applied and those that are not.
func (r *rendering) outcome() *Outcome {
	outcome := &Outcome{
		Results: r.runner.Session.Results, Functions: r.runner.Session.Functions, Kinds: r.runner.Session.Kinds,
		Notes: r.notes, Unreadable: r.unreadable, read: r.read, rendered: []*rendering{r},
		Omitted: r.omitted, Inputs: r.recorder.Inputs(), Impure: r.impure || r.runner.RanPrograms,
	}
	for _, object := range r.objects {
		if r.NoRecords {
			record.Drop(object)
		}
		if !krm.IsApplied(object) || r.configs[filepath.ToSlash(object.File())] {
			outcome.Local = append(outcome.Local, object)
		} else {
			outcome.Objects = append(outcome.Objects, r.withoutBookkeeping(object))
		}
	}
	return outcome
}

// withoutBookkeeping returns the object without the annotations that tools keep for themselves. It edits a copy, since the
// original may be written back to its file, where the annotations must stay.
func (r *rendering) withoutBookkeeping(object *manifest.Object) *manifest.Object {
	isDropped := func(key string) bool {
		switch key {
		case "config.kubernetes.io/origin":
			// kustomize writes this annotation only if buildMetadata asks for it, so it stays in the output of a build.
			return r.unit.Kind != Kustomization && r.unit.Kind != Deployed
		case "postrenderer.helm.sh/postrender-filename":
			// Helm needs this annotation back from a post-renderer, so it stays on objects from standard input.
			return object.File() != r.stdinName()
		}
		return manifest.IsBookkeeping(key)
	}
	for key := range object.Node().Get("metadata", "annotations").Entries() {
		if isDropped(key) {
			clone := object.Clone()
			clone.DropAnnotations(isDropped)
			return clone
		}
	}
	return object
}

// Package caveats says where an accepted edit may not do what its diff suggests: the cluster ignores a part of it,
// the result depends on something that Git does not show, or kascade does not know the kind's controller.
package caveats

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
)

// fieldNote is a note for a changed field whose consequence the input does not show.
type fieldNote struct {
	paths []string
	// becomes limits the note to an edit that gives the field this value. If it is empty, any edit gets the note.
	becomes string
	note    string
}

const staleRollingUpdate = "a server-side apply, as Flux makes, is refused if the server had filled in rollingUpdate; patch that away first"

func (c fieldNote) appliesTo(f fields.Change) bool {
	return f.Under(c.paths...) && (c.becomes == "" || f.After.Text() == c.becomes)
}

var fieldNotes = map[manifest.GroupKind][]fieldNote{
	kinds.Deployment:  {{paths: []string{"spec.strategy.type"}, becomes: "Recreate", note: staleRollingUpdate}},
	kinds.StatefulSet: {{paths: []string{"spec.updateStrategy.type"}, becomes: "OnDelete", note: staleRollingUpdate}},
	kinds.Pod: {{paths: []string{"spec.containers.*.image"},
		note: "a container whose image changes restarts in place, in the same pod"}},
	kinds.PersistentVolumeClaim: {
		{paths: []string{"spec.resources.requests.storage"}, note: "the claim must be bound, and its StorageClass must allow expansion"},
		{paths: []string{"spec.storageClassName", "spec.volumeName"}, note: "this is refused if the cluster has already chosen another value"},
	},
}

// Note adds the caveats to an edit, unless its effect is rejected or delete. Call it once the edit has its effect.
func Note(e *change.Edit) {
	if e.Effect != effect.Rejected && e.Effect != effect.Delete {
		if !e.Recreated {
			addFieldNotes(e)
		}
		addRuleNotes(e)
	}
}

func addFieldNotes(e *change.Edit) {
	for _, c := range fieldNotes[e.ID.GroupKind] {
		// The note on rollingUpdate warns that a server-side apply may be refused. If kascade knows how the object is
		// applied, it has already tried that kind of apply, and the warning is not needed.
		isAnswered := c.note == staleRollingUpdate && (e.Pair.After.In.Deployer() != "" || e.Pair.After.In.AppliesServerSide(e.Applied))
		if !isAnswered && slices.ContainsFunc(e.Sent, c.appliesTo) {
			e.Note(c.note)
		}
	}
	if e.ID.GroupKind == kinds.Service && e.Before.Get("spec", "selector").Len() > 0 && e.After.Get("spec", "selector").Len() == 0 {
		e.Note("with no selector, its endpoints no longer follow its pods; keep the selector, or write its EndpointSlices yourself")
	}
}

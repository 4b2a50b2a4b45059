package caveats

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/reference"
)

// AddIneffectiveFields adds the fields that change in the manifest and stay the same in the cluster. Without them, the plan
// would show no change for an edit that its author expects to have an effect.
func AddIneffectiveFields(e *change.Edit) {
	addIgnoredEdits(e, e.Pair.Before.Object)
	addLostEdits(e)
}

// addIgnoredEdits adds the removals that kubectl apply accepts and does not carry out.
func addIgnoredEdits(e *change.Edit, before *manifest.Object) {
	old, written := before.Node(), e.Applied.Node()
	switch e.ID.GroupKind {
	case kinds.Service:
		if address := e.After.Get("spec", "clusterIP"); address.Text() == "None" && written.Get("spec", "clusterIP").Text() == "" &&
			old.Get("spec", "clusterIP").Text() == "None" {
			ignored(e, fields.At(address, nil, "spec", "clusterIP"), "the Service stays headless; to give it an address, delete it first")
		}
	case kinds.Secret:
		inData, inStrings, remains := written.Get("data").Lookup(), written.Get("stringData").Lookup(), e.After.Get("data").Lookup()
		hidden := manifest.SecretData.HiddenKeys(e.Before.Get("data"), e.After.Get("data"))
		var left []string
		for key := range old.Get("stringData").Entries() {
			if inData(key) == nil && inStrings(key) == nil && remains(key) != nil {
				if hidden[key] {
					key = fields.HiddenKeys
				}
				left = append(left, key)
			}
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(left))) {
			removal := fields.At(fields.Mask, nil, "data", key)
			removal.Hidden = true
			ignored(e, removal, "kubectl apply leaves a key in the Secret when it is removed from stringData; set it to null under data")
		}
	default:
		addIgnoredServiceAccount(e, before)
	}
}

func addIgnoredServiceAccount(e *change.Edit, before *manifest.Object) {
	earlier, templates := e.Kinds.PodTemplates(before), e.Kinds.PodTemplates(e.Applied)
	// Only built-in kinds store the account as both serviceAccount and serviceAccountName, and each has one pod template.
	if len(earlier) != 1 || len(templates) != 1 {
		return
	}
	old, template := earlier[0], templates[0]
	was, wanted := reference.AccountOf(old.Spec.Node()), reference.AccountOf(template.Spec.Node())
	kept := reference.AccountOf(e.After.Follow(template.Spec.Path()))
	if kept.Text() != wanted.Text() && was.Text() != wanted.Text() && kept.Text() == was.Text() {
		ignored(e, fields.Change{Before: was, After: wanted}.Below(template.Spec.Path(), "serviceAccountName"),
			"the pods keep their service account, which the server also stores as serviceAccount; set serviceAccountName to the one you want")
	}
}

func ignored(e *change.Edit, field fields.Change, note string) {
	e.Fields = append(e.Fields, change.Field{Change: field, Ineffective: true})
	e.Note(note)
}

// addLostEdits adds the edited fields that the server accepts but does not store.
func addLostEdits(e *change.Edit) {
	for _, loss := range e.Losses {
		for _, field := range loss.Fields {
			e.Fields = append(e.Fields, change.Field{Change: field, Ineffective: true})
		}
	}
}

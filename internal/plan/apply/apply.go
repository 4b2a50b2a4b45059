// Package apply works out what a cluster holds after a deployer (kubectl, Flux, Helm or Argo CD) applies a manifest, and why
// the API server may refuse the manifest. Package apiserver gives the verdicts, and this package ties each verdict to the
// changed fields that cause it.
package apply

import (
	"cmp"
	"encoding/base64"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// Request describes one apply: an object before and after a change, and the server that receives it.
type Request struct {
	// Before is nil for a new object. It may also be the live object, as kubectl get prints it.
	Before, After *manifest.Object
	Server        *apiserver.Server
	// EarlierCRDs are the CRDs that the cluster has before the change.
	EarlierCRDs []*manifest.Object
	Policy      syncpolicy.Policy
	Origin      unfinished.Origin
	// Compares is how the kind's controller compares pod templates.
	Compares kinds.Comparison
	// StorageClass returns the class of that name if it is in the input, or nil.
	StorageClass func(name string) *manifest.Object
}

func (r Request) mode() apiserver.Mode { return apiserver.ModeOf(r.Policy, r.After) }

// startsLive reports whether a manifest is applied over an object that was read from a cluster.
func (r Request) startsLive() bool { return isLive(r.Before.Node()) && !isLive(r.After.Node()) }

// Update is the result of applying an edited manifest.
type Update struct {
	// Before and After are the object as the server stores it. They leave out apiVersion, kind, namespace, status and the
	// metadata that the server writes.
	Before, After *manifest.Node
	// Changed are the fields that differ between Before and After. If none differs and the edit is refused, they are the
	// fields that differ between the two manifests.
	Changed  []fields.Change
	Refusals []Refusal
	// Doubts are notes on refusals that may or may not happen, depending on something that Git does not show.
	Doubts []string
	// Losses are the parts of the edit that are accepted and not carried out.
	Losses []Loss
	// RefusedPods says why the server would refuse the pods of a workload that it accepts.
	RefusedPods []apiserver.Problem

	request Request
	outcome *apiserver.Outcome
}

// Edit applies the request's Before manifest, applies its After manifest over that, and returns the result.
func Edit(r Request) *Update {
	u := merge(r)
	u.RefusedPods = r.certain(u.outcome.Later)
	u.findRefusals()
	markUnknownKeys(u.Changed, u.outcome.Invalid)
	if len(u.Refusals) == 0 {
		u.findLosses()
	}
	return u
}

// Difference returns the fields that differ between two objects, as an API server with no CRDs would store them.
func Difference(before, after *manifest.Object) []fields.Change {
	return merge(Request{Before: before, After: after, Server: new(apiserver.Cache).Server(apiserver.Cluster{})}).Changed
}

func merge(r Request) *Update {
	edit := apiserver.Edit{
		Before: r.sent(r.Before), After: r.sent(r.After), EarlierCRDs: r.EarlierCRDs, Mode: r.mode(), KeepsUnits: r.Compares == kinds.ByStoredText,
	}
	if r.startsLive() {
		edit.LastApplied = manifest.NewObject(authored(lastApplied(r.Before), r.Before.GroupKind()), "")
	}
	u, filled := &Update{request: r, outcome: r.Server.Update(edit)}, implied{}
	u.Before, u.After = r.view(u.outcome.Before, r.Before, filled), r.view(u.outcome.After, r.After, filled)
	if u.Changed = r.diff(u.Before, u.After, filled); len(u.Changed) == 0 {
		u.Changed = r.diff(u.Before, u.After, nil) // No written field differs, so report any defaults that differ.
	}
	return u
}

func (r Request) diff(before, after *manifest.Node, filled implied) []fields.Change {
	return fields.Differ{IsImplied: filled.has, Secrecy: cmp.Or(r.Before.Secrecy(), r.After.Secrecy())}.Diff(before, after)
}

// writtenChanges returns the fields that differ between the manifests.
func (r Request) writtenChanges() []fields.Change {
	last := r.Before.Node()
	if r.startsLive() {
		last = lastApplied(r.Before)
	}
	return r.diff(content(last, r.Before), content(r.After.Node(), r.After), nil)
}

// sent returns a manifest as its deployer sends it.
func (r Request) sent(object *manifest.Object) *manifest.Object {
	root, kind := object.Typed(), object.GroupKind()
	switch {
	case isLive(root):
		root = authored(root, kind)
	case kind == kinds.Pod:
		root = within("spec", withoutDefaultTolerations)(root)
	case kind == kinds.Secret && r.Policy.Tool.MovesStringData():
		root = encodeStringData(root)
	}
	return manifest.NewObject(root, "")
}

// encodeStringData moves a Secret's stringData into its data, as Flux does before it applies. A key that is removed from
// stringData is then removed from the Secret too.
func encodeStringData(secret *manifest.Node) *manifest.Node {
	texts, data := secret.Get("stringData"), secret.Get("data")
	if texts.Kind() != manifest.Map || data.Kind() != manifest.Map && data.Kind() != manifest.Null {
		return secret
	}
	for key, value := range texts.Entries() {
		if value.Kind() != manifest.String {
			return secret
		}
		// SOPS ciphertext is not encoded, since later checks recognise an encrypted value by its text.
		if !manifest.IsCiphertext(value.Text()) {
			value = manifest.NewString(base64.StdEncoding.EncodeToString([]byte(value.Text())))
		}
		data = data.With(key, value)
	}
	return secret.With("stringData", nil).With("data", data)
}

package admission

import (
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// requestFor describes how a new or edited object is applied, and to what server.
func (a *Checker) requestFor(p *match.Pair) apply.Request {
	earlier, later := a.CRDsOf(p)
	return apply.Request{
		Before: p.Before.Object, After: p.After.Object, Policy: p.After.In.SyncPolicy(), Compares: a.Kinds.Of(p.ID.GroupKind).Compares,
		Server: a.servers.Server(apiserver.Cluster{Version: p.After.In.Server.Version, CRDs: later}), EarlierCRDs: earlier, Origin: p.After.In.Origin,
		StorageClass: func(name string) *manifest.Object {
			if class := a.Find(p.After, manifest.ID{GroupKind: kinds.StorageClass, Name: name}); class != nil {
				return class.After.Object
			}
			return nil
		},
	}
}

// CheckCreation rejects a new object that the API server would refuse. It raises an outage if the server would accept the
// object and refuse its pods.
func (a *Checker) CheckCreation(c *change.Change) {
	if c.Pair.Local {
		return
	}
	refused, refusedPods := apply.Creation(a.requestFor(c.Pair))
	for _, p := range refused {
		c.Reject(nil, noteCreationRefused+apply.Describe(p))
	}
	raiseRefusedPods(c, refusedPods)
}

const noteCreationRefused = "it cannot be created: "

func raiseRefusedPods(c *change.Change, problems []apiserver.Problem) {
	for _, p := range problems {
		c.Raise(effect.Harm{Risk: effect.Outage, Cause: "the API server accepts it and refuses its pods: " + p.Message, Remedy: p.Advice()})
	}
}

// Edit applies the later manifest of an object over the earlier one.
func (a *Checker) Edit(c *change.Change) *change.Edit {
	return change.NewEdit(c, apply.Edit(a.requestFor(c.Pair)), a.Kinds)
}

// Reapply asks the API server again, this time with [change.Change.Applied] as the later manifest. Call it once the fields
// that the deployer never writes have their earlier values back, so that the verdict is on what is really sent.
func (a *Checker) Reapply(e *change.Edit) {
	r := a.requestFor(e.Pair)
	r.After = e.Applied
	sent := apply.Edit(r)
	e.Refusals, e.Doubts, e.Losses, e.RefusedPods = sent.Refusals, sent.Doubts, sent.Losses, sent.RefusedPods
}

// Refusals returns every reason for which the API server or a webhook refuses an edit.
func Refusals(e *change.Edit) []apply.Refusal {
	return append(serverRefusals(e), webhookRefusals(e)...)
}

// serverRefusals returns the API server's refusals. It drops a refusal if the deployer, such as Argo CD, is set to ignore
// every field that causes it. Such a refusal outlasts [Checker.Reapply] if the manifest gives the field under another name,
// as when a Secret has stringData and the ignored path is /data.
func serverRefusals(e *change.Edit) []apply.Refusal {
	if len(e.Sent) == len(e.Changed) {
		return e.Refusals
	}
	ineffective := map[string]bool{}
	for _, field := range e.Fields {
		ineffective[field.Label] = field.Ineffective
	}
	return slices.DeleteFunc(e.Refusals, func(r apply.Refusal) bool {
		return !slices.ContainsFunc(r.Fields, func(c fields.Change) bool { return !ineffective[c.Label] })
	})
}

// TellRemarks adds notes and harms to an edit that the server accepts. They report refusals that may still happen, parts of
// the edit that the server drops, and pods that the server will refuse.
func TellRemarks(e *change.Edit) {
	if e.Effect == effect.Rejected {
		return
	}
	for _, doubt := range e.Doubts {
		e.Note(doubt)
		e.Doubt = doubt
	}
	for _, loss := range e.Losses {
		e.Note(loss.Note)
		if loss.Port != "" {
			e.Raise(effect.Harm{Risk: effect.Outage, Cause: "it loses its port " + loss.Port + ", although its manifest keeps that"})
		}
	}
	raiseRefusedPods(e.Change, e.RefusedPods)
}

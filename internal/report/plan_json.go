package report

import (
	"io"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
)

type jsonPlan struct {
	Changes []jsonChange          `json:"changes"`
	Unknown []jsonUnknown         `json:"unknown"`
	Summary map[effect.Effect]int `json:"summary"`
}

type jsonUnknown struct {
	File     string       `json:"file"`
	Resource jsonResource `json:"resource,omitzero"`
	Cluster  string       `json:"cluster,omitempty"`
	From     string       `json:"from,omitempty"`
	To       string       `json:"to,omitempty"`
	Reason   string       `json:"reason"`
}

type jsonChange struct {
	Effect       effect.Effect `json:"effect"`
	Pods         *int          `json:"pods"`
	Machines     *int          `json:"machines,omitempty"`
	MetadataOnly bool          `json:"metadataOnly"`
	Orphaned     bool          `json:"orphaned,omitempty"`
	Unapplied    bool          `json:"unapplied,omitempty"`
	Recreated    bool          `json:"recreated,omitempty"`
	Risks        []effect.Risk `json:"risks"`
	Harms        []jsonHarm    `json:"harms,omitempty"`
	Notes        []string      `json:"notes"`
	Resource     jsonResource  `json:"resource"`
	Cluster      string        `json:"cluster,omitempty"`
	Unit         string        `json:"unit,omitempty"`
	Cause        string        `json:"cause,omitempty"`
	Fields       []jsonField   `json:"fields"`
}

type jsonHarm struct {
	Risk     effect.Risk `json:"risk"`
	Cause    string      `json:"cause"`
	Affected []jsonName  `json:"affected,omitempty"`
	Remedy   string      `json:"remedy,omitempty"`
}

type jsonName struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

type jsonField struct {
	Path   string         `json:"path"`
	Before *manifest.Node `json:"before"`
	After  *manifest.Node `json:"after"`
	// Incidental is set for a changed field that does not cause the effect, such as spec.replicas in a restart
	// that a new image causes.
	Incidental bool `json:"incidental,omitempty"`
}

func planJSON(w io.Writer, p Plan) error {
	document := jsonPlan{Changes: make([]jsonChange, len(p.Changes)), Unknown: []jsonUnknown{}, Summary: map[effect.Effect]int{}}
	for i, c := range p.Changes {
		document.Changes[i] = changeToJSON(c)
		document.Summary[c.Effect]++
	}
	for _, u := range p.Unknown {
		resource := jsonResource{u.APIVersion, u.Resource.Kind, u.Resource.Namespace, u.Resource.Name}
		document.Unknown = append(document.Unknown, jsonUnknown{u.File, resource, u.Cluster, u.From, u.To, u.Reason})
	}
	return encodeIndented(w, document)
}

func changeToJSON(c *plan.Change) jsonChange {
	change := jsonChange{
		Effect: c.Effect, Pods: c.Pods, Machines: c.Machines, MetadataOnly: c.MetadataOnly, Cluster: c.Cluster, Unit: c.Unit,
		Orphaned: c.Orphaned, Unapplied: c.Unapplied, Recreated: c.Recreated, Risks: c.Risks(),
		Notes: c.Remarks(), Fields: []jsonField{},
		Resource: jsonResource{c.APIVersion, c.ID.Kind, c.ID.Namespace, c.ID.Name},
	}
	for _, h := range c.Harms {
		harm := jsonHarm{Risk: h.Risk, Cause: h.Cause, Remedy: h.Remedy}
		for _, id := range h.Affected {
			harm.Affected = append(harm.Affected, jsonName{id.Group, id.Kind, id.Namespace, id.Name})
		}
		change.Harms = append(change.Harms, harm)
	}
	if c.Cause != nil {
		change.Cause = c.Cause.String()
	}
	for _, decisive := range []bool{true, false} {
		for _, field := range c.Fields {
			if field.Decisive == decisive {
				change.Fields = append(change.Fields, jsonField{field.Path.String(), field.Before, field.After, !decisive})
			}
		}
	}
	return change
}

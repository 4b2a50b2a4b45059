package report

import (
	"io"
	"maps"

	"github.com/kascade/kascade/internal/krm"
)

// jsonFinding is a finding on one cluster, so a finding on three clusters is written three times. The key
// "cluster" is left out if it is empty. Every other key is always there, with "" or 0 for an unknown value.
type jsonFinding struct {
	Rule     string       `json:"rule"`
	Severity krm.Severity `json:"severity"`
	Message  string       `json:"message"`
	Fix      string       `json:"fix"`
	File     string       `json:"file"`
	Line     int          `json:"line"`
	Column   int          `json:"column"`
	Field    string       `json:"field"`
	Resource jsonResource `json:"resource"`
	BuiltBy  string       `json:"builtBy"`
	Cluster  string       `json:"cluster,omitempty"`
}

func lintJSON(w io.Writer, l Lint) error {
	findings := []jsonFinding{}
	for _, f := range l.Findings {
		finding := jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity, Message: f.Message, Fix: f.Fix,
			File: f.File, Line: f.Line, Column: f.Column, Field: f.Path(), BuiltBy: f.BuiltBy,
		}
		if object := f.Field.Object(); object != nil {
			id := object.ID()
			finding.Resource = jsonResource{object.APIVersion(), id.Kind, id.Namespace, id.Name}
		}
		if len(f.Clusters()) == 0 {
			findings = append(findings, finding)
		}
		for _, finding.Cluster = range f.Clusters() {
			findings = append(findings, finding)
		}
	}
	unchecked := map[string]int{} // A nil map would be written as null.
	maps.Copy(unchecked, l.Unchecked)
	return encodeIndented(w, struct {
		Findings  []jsonFinding  `json:"findings"`
		Skipped   []jsonSkipped  `json:"skipped"`
		Unchecked map[string]int `json:"unchecked"`
	}{findings, skippedToJSON(l.Skipped), unchecked})
}

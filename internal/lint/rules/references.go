package rules

import (
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/reference"
)

var brokenReference = &Rule{
	ID: "broken-reference", Severity: krm.Warning,
	Summary: "A name leads nowhere, and the input shows what it was meant to lead to",
	Fix:     "correct the reference, or ignore this rule if its target comes from elsewhere",
	unit:    checkReferences,
}

func checkReferences(r report, u *unit) {
	type member = reference.Member[*subject]
	members := make([]*member, len(u.subjects))
	for i, s := range u.subjects {
		members[i] = &member{Object: s.Object, ID: s.id, Site: s}
	}
	graph, near := reference.New(u.Kinds, members), reference.OneUnit[*subject]()
	for _, m := range members {
		if m.Site.encrypted {
			continue
		}
		for _, link := range reference.LinksOf(u.Kinds, m) {
			if fault := graph.Check(link, near); fault != nil {
				r.withFix("%s", fault.Remedy).addf(link.Field, "%s, so %s", fault.Problem, link.Need.Failure)
			}
		}
	}
}

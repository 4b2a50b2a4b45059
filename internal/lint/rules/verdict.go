package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/unfinished"
)

// fault is one of the server's problems, with the rule that reports it. Its path is in the user's object.
type fault struct {
	apiserver.Problem
	rule *Rule
	// doubt is set if the server has found that a placeholder may be the cause.
	doubt unfinished.Doubt
}

// faultsOf pairs each problem of a verdict with the rule that reports it.
func faultsOf(s *subject, verdict *apiserver.Verdict) (faults []fault) {
	for _, p := range verdict.Errors {
		faults = append(faults, fault{Problem: p, rule: ruleOfError(s, p)})
	}
	for _, p := range verdict.Doubtful {
		faults = append(faults, fault{Problem: p, rule: ruleOfError(s, p), doubt: unfinished.OnPlaceholder})
	}
	for _, p := range verdict.Warnings {
		faults = append(faults, fault{Problem: p, rule: ruleOfWarning(s, p)})
	}
	for _, p := range verdict.Later {
		faults = append(faults, fault{Problem: p, rule: rejectedLater})
	}
	return faults
}

// askServer adds the API server's problems with an object to the findings of the other rules. It adds them in stages, and
// skips a field for which a rule or an earlier stage has already reported an error.
func (u *unit) askServer(s *subject, found *[]Finding) {
	own, ofParts := faultsOf(s, u.Server.Create(s.Object, s.mode)), u.judgeParts(s)
	isError := func(f fault) bool { return f.rule.Severity == krm.Error }
	isWarning := func(f fault) bool { return !isError(f) }
	stages := [][]fault{slices.DeleteFunc(slices.Clone(ofParts), isWarning), own, slices.DeleteFunc(ofParts, isError)}
	if s.lacksSchema = !u.Server.HasSchema(s.Object); s.lacksSchema {
		stages = append(stages, malformedParts(s))
	}
	for _, faults := range stages {
		if len(faults) == 0 {
			continue
		}
		said := summarize(*found)
		for _, f := range faults {
			if !said.covers(f) && !isIgnoredByServer(s, f) {
				report{rule: f.rule, found: found}.addFault(s, f)
			}
		}
	}
}

// said has the fields and rules for which an object already has an error.
type said struct {
	fields map[place]bool
	rules  map[*Rule]bool
}

type place struct {
	path  string
	isKey bool
}

func summarize(findings []Finding) said {
	s := said{map[place]bool{}, map[*Rule]bool{}}
	for _, f := range findings {
		if f.Severity == krm.Error {
			s.fields[place{f.Path(), f.IsOfKey}], s.rules[f.Rule] = true, true
		}
	}
	return s
}

// covers reports whether a fault has been reported already. The server and the rule selector-mismatch report the same
// mismatch at different fields, so any earlier error of that rule covers the server's.
func (s said) covers(f fault) bool {
	return s.fields[place{f.Path.String(), f.IsOfKey}] || f.rule == selectorMismatch && s.rules[f.rule]
}

// isIgnoredByServer reports whether a fault is in the metadata.namespace of a cluster-scoped kind, which a real server
// ignores. Such a fault comes up if the kind's schema is not known, since the object is then judged as a namespaced one.
func isIgnoredByServer(s *subject, f fault) bool {
	return f.rule == namespaceName && f.Cause != apiserver.NeedsQuotes && kinds.IsClusterScoped(s.id.GroupKind)
}

func (r report) addFault(s *subject, f fault) {
	field := s.Root().Follow(f.Path)
	message, fix := f.Message, cmp.Or(f.Remedy, remedies[remedyKey{f.rule, field.Last().Key}])
	switch text := field.Node().Text(); {
	// Name the value only if it is spelled as in the source. For example, kustomize turns 0420 into 272, and advice to write
	// "272" would be wrong.
	case f.Cause == apiserver.NeedsQuotes && field.Node().IsScalar() && !s.Respelled() && !s.isSecret(text):
		message, fix = fmt.Sprintf("kubectl reads %s as %s, where a string is needed", text, field.Node().Kind()), "put it in quotes: "+diag.Quote(text)
	case f.Cause == apiserver.UnknownField && f.rule == selectorSyntax && field.Node().IsScalar() && slices.Contains(labelSelectorKeys, field.Parent().Last().Key):
		fix = "put labels under matchLabels, and conditions under matchExpressions"
	case placeholder.IsVariableIn(text) && (f.rule == labelValue || f.rule == selectorSyntax):
		fix = "fill in the variable before the manifest is checked or applied"
	case f.rule == invalidField:
		fix = f.Advice()
	}
	r.fix, r.ofKey, r.doubt = fix, f.IsOfKey, cmp.Or(f.doubt, s.written.DoubtOn(f.Problem))
	r.addf(field, "%s", message)
}

var labelSelectorKeys = []string{"selector", "labelSelector", "namespaceSelector", "podSelector", "objectSelector"}

// malformedParts returns a fault for each field that had the wrong shape when a rule read it. It is for kinds with no
// schema, where the server cannot find such faults.
func malformedParts(s *subject) (faults []fault) {
	for _, met := range s.TakeFaults() {
		faults = append(faults, fault{Problem: apiserver.Misshapen(met.Field.Path(), met.Got, met.Want), rule: malformedField})
	}
	return faults
}

// admit checks the objects against the cluster's admission policies. It goes through them in order, since each object uses
// up quota.
func admit(r report, u *unit) {
	admission, seen := u.Server.NewAdmission(), map[identity]bool{}
	for _, s := range u.subjects {
		if s.written.IsFragment || s.id.Name != "" && seen[s.identity()] {
			continue
		}
		seen[s.identity()] = true
		admitted := admission.Admit(apiserver.Placed{Object: s.Object, Namespace: s.id.Namespace}, nil, u.Origin.HasPlaceholderIn)
		for _, f := range faultsOf(s, &apiserver.Verdict{Errors: slices.Concat(admitted.Errors, admitted.Later), Warnings: admitted.Warnings}) {
			report{rule: f.rule, found: r.found}.addFault(s, f)
		}
		for _, p := range admitted.Doubtful {
			doubt := unfinished.Doubt(fmt.Sprintf("%s: %s", s, p.Message))
			report{rule: admissionPolicy, found: r.found}.addFault(s, fault{Problem: p, rule: admissionPolicy, doubt: doubt})
		}
	}
}

// serverOf returns an API server that knows only the CRDs and policies in the input's Objects, Parents and CRDs.
func serverOf(input Input) *apiserver.Server {
	objects := slices.Concat(input.Objects, input.Parents)
	crds := slices.DeleteFunc(slices.Concat(objects, input.CRDs), func(o *manifest.Object) bool { return !kinds.IsCRD(o) })
	applied := slices.DeleteFunc(objects, func(o *manifest.Object) bool { return !IsApplied(o) })
	return new(apiserver.Cache).Server(apiserver.Cluster{CRDs: crds, Policies: apiserver.Place(apiserver.PoliciesAmong(applied), input.Namespace)})
}

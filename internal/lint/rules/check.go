package rules

import (
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/podindex"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// Input is a set of objects that are applied together.
type Input struct {
	// Objects are checked, except those that are marked as local config.
	Objects []*manifest.Object
	// Parents are objects that rules may look up, such as the HostedCluster that a workload belongs to. They are never
	// applied or checked.
	Parents []*manifest.Object
	// Namespace is the namespace for objects that name none. It is "" if that is not known.
	Namespace string
	// Results come from the functions that made the objects.
	Results []krm.Result
	// Functions has the names of the functions that made the objects.
	Functions []string
	// Kinds says where each kind keeps its templates and selectors.
	Kinds kinds.Table

	// Server is the API server of the objects' cluster. If it is nil, Check makes a server that knows only the CRDs and
	// policies in Objects, Parents and CRDs.
	Server *apiserver.Server
	CRDs   []*manifest.Object
	// Policy says how the objects are applied.
	Policy syncpolicy.Policy
	// Origin says whether the objects may still be patched or filled in.
	Origin unfinished.Origin
}

// unit is an input as the rules see it. Its methods are safe for concurrent use.
type unit struct {
	Input
	subjects []*subject

	// Each of these is computed once, when a rule first needs it.
	pods            func() *podindex.Index
	fleet           func() *hypershift.Fleet
	owners, routers func() dryRun
	folders         func() []*unit
}

// Check returns the findings of the enabled rules, and the objects that had no schema. It leaves out the findings that an
// object's kascade.dev/ignore annotation turns off. It changes no object.
func Check(input Input, enabled func(*Rule) bool) (findings []Finding, unchecked []*manifest.Object) {
	all := All()
	if input.Server == nil {
		input.Server = serverOf(input)
	}
	u := &unit{Input: input, subjects: make([]*subject, len(input.Objects))}
	u.pods, u.owners, u.routers = sync.OnceValue(u.indexPods), sync.OnceValue(u.linkOwners), sync.OnceValue(u.settleRouters)
	u.folders = sync.OnceValue(u.splitByFolder)
	u.fleet = sync.OnceValue(func() *hypershift.Fleet {
		return hypershift.Index(slices.Concat(input.Objects, input.Parents), input.Namespace)
	})
	findings = u.checkObjects(all)
	for i, s := range u.subjects {
		if s != nil && s.lacksSchema {
			unchecked = append(unchecked, input.Objects[i])
		}
	}
	u.subjects = slices.DeleteFunc(u.subjects, func(s *subject) bool { return s == nil })
	findings = append(findings, u.checkTogether(all, enabled)...)
	return slices.DeleteFunc(findings, func(f Finding) bool { return !enabled(f.Rule) || f.isIgnored() }), unchecked
}

// checkObjects makes a subject of each object that is applied, and checks each by itself.
func (u *unit) checkObjects(rules []*Rule) []Finding {
	found := make([][]Finding, len(u.Objects))
	parallel.Each(len(u.Objects), func(i int) {
		if object := u.Objects[i]; IsApplied(object) {
			// Reading a malformed field records a fault on the object, so the rules read a clone.
			u.subjects[i] = u.newSubject(object.Clone())
			found[i] = u.checkObject(u.subjects[i], rules)
		}
	})
	return slices.Concat(found...)
}

// checkTogether runs the rules that compare objects, and admission, all in parallel.
func (u *unit) checkTogether(rules []*Rule, enabled func(*Rule) bool) []Finding {
	found := make([][]Finding, len(rules)+1)
	parallel.Each(len(found), func(i int) {
		if i == len(rules) {
			byFolder(unfinished.OnAdmissionWithOtherFolders, admit)(report{found: &found[i]}, u)
		} else if rule := rules[i]; rule.unit != nil && enabled(rule) {
			rule.unit(report{rule: rule, found: &found[i]}, u)
		}
	})
	return slices.Concat(found...)
}

// IsApplied reports whether an object is sent to a cluster. Only such objects are checked.
func IsApplied(object *manifest.Object) bool {
	return krm.IsApplied(object) && !kinds.IsForTool(object.GroupKind())
}

// checkObject checks one object by itself. It runs disabled rules too, and [Check] drops their findings afterwards. If a
// disabled rule did not run, the API server's error on the same field would show up under another rule.
func (u *unit) checkObject(s *subject, rules []*Rule) (found []Finding) {
	for _, rule := range rules {
		if rule.object != nil {
			rule.object(report{rule: rule, found: &found}, s)
		}
	}
	checkIgnoreList(report{rule: unknownIgnore, found: &found}, s)
	u.askServer(s, &found)
	return found
}

// Package rules holds the rules of kascade lint. Each has a page of the same name in examples/.
//
// Most errors come from package apiserver, and this package decides which rule reports each. The
// checks that are written here compare several objects, or warn of what a server accepts.
package rules

import (
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/suggest"
)

// Rule is one kind of fault.
type Rule struct {
	// ID is in users' flags and annotations, so it never changes.
	ID       string
	Severity krm.Severity
	// Summary says in one line what the rule finds.
	Summary string
	// Fix is the remedy, unless a finding has a better one.
	Fix string
	// Optional rules run only when they are enabled.
	Optional bool

	// object checks each object alone, and unit checks them together. A rule with neither gets its findings
	// from other code, most often from the API server's.
	object func(report, *subject)
	unit   func(report, *unit)
}

// All returns every rule, in the order of docs/rules.md.
func All() []*Rule {
	return []*Rule{
		labelKey, labelValue, annotationKey, annotationValue, annotationSize,
		objectName, namespaceName, finalizerName, ownerReference, duplicateObject,
		selectorSyntax, selectorMismatch, jobSelector,
		nodeAffinity, podAffinity, topologySpread, toleration,
		serviceType, serviceAddress, servicePort, nodePortRange, nodePortClash, cidr,
		malformedField, invalidField, unknownField, unservedAPI, serverSideApply,
		podSecurity, resourceQuota, limitRange, admissionPolicy,
		functionError, Unreadable,

		serviceSelectsNothing, budgetSelectsNothing, affinitySelectsNothing, brokenReference,
		pendingLoadBalancer, unenforcedCIDRs, publicPrivateRouter,
		missingParentLabels, missingRestartDate, addonWithoutCluster, rivalAddonConfigs,
		rejectedLater, lastAppliedSize, generatedName, overriddenKey,
		droppedField, deprecatedAPI, serverWarning,
		unknownIgnore,
	}
}

// Named returns the rule with an ID, or an error that suggests the nearest.
func Named(id string) (*Rule, error) {
	for _, rule := range All() {
		if rule.ID == id {
			return rule, nil
		}
	}
	return nil, diag.Errorf("unknown rule %s; %s", diag.Quote(id), suggest.Remedy(id, IDs()))
}

// IDs returns the ID of every rule.
func IDs() []string {
	var ids []string
	for _, rule := range All() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func errorRule(id, summary, fix string) *Rule {
	return &Rule{ID: id, Severity: krm.Error, Summary: summary, Fix: fix}
}

func warningRule(id, summary, fix string) *Rule {
	return &Rule{ID: id, Severity: krm.Warning, Summary: summary, Fix: fix}
}

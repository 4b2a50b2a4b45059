package selection

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// condition is a selector's requirement, split up so that it has at most one value. "team In (a, b)" gives two
// conditions.
type condition struct {
	key      string
	operator kinds.Operator
	value    string
}

// table indexes the selectors that use one key. The outer map goes by their condition on that key, and the inner map by
// the rarest label that they require. For example, many Services may require team=blue. A lookup for a pod with
// app=cart visits only those that also require app=cart.
type table map[condition]map[condition][]*group

// relyingOn returns the groups that match the labels, and would not if the key had the other value.
func (t table) relyingOn(labels Labels, key string, other *manifest.Node) []*group {
	var found []*group
	for _, c := range endangered(key, labels[key], other) {
		for _, g := range candidates(t[c], labels) {
			if g.refuses(key, other) && labels.meet(g.requirements) {
				found = append(found, g)
			}
		}
	}
	return found
}

// endangered returns the conditions that may stop holding when a key changes from value to other. A change from blue to
// red endangers "In blue" and "NotIn red". A nil value means that the key is absent.
func endangered(key string, value, other *manifest.Node) [2]condition {
	byValue, byOther := condition{key, kinds.DoesNotExist, ""}, condition{key, kinds.Exists, ""}
	if value != nil {
		byValue = condition{key, kinds.In, value.Text()}
	}
	if other != nil {
		byOther = condition{key, kinds.NotIn, other.Text()}
	}
	return [2]condition{byValue, byOther}
}

// candidates returns the groups that are filed under a condition which the labels meet, or under the zero condition. It
// loops over the smaller of the two maps.
func candidates(byNeed map[condition][]*group, labels Labels) []*group {
	var found []*group
	if len(byNeed) <= len(labels) {
		for need, groups := range byNeed {
			if value := labels[need.key]; need == (condition{}) || value != nil && (need.operator == kinds.Exists || need.value == value.Text()) {
				found = append(found, groups...)
			}
		}
		return found
	}
	found = append(found, byNeed[condition{}]...)
	for key, value := range labels {
		found = append(found, byNeed[condition{key, kinds.In, value.Text()}]...)
		found = append(found, byNeed[condition{key, kinds.Exists, ""}]...)
	}
	return found
}

func newTable(key string, selectors []*group) table {
	uses := map[condition]int{}
	for _, selector := range selectors {
		for _, requirement := range selector.requirements {
			for _, c := range conditions(requirement) {
				uses[c]++
			}
		}
	}
	filed := table{}
	for _, selector := range selectors {
		needs := selector.rarestNeed(uses)
		for _, requirement := range selector.requirements {
			if requirement.Key == key {
				filed.add(selector, conditions(requirement), needs)
			}
		}
	}
	return filed
}

func (t table) add(selector *group, endangered, needs []condition) {
	for _, c := range endangered {
		if t[c] == nil {
			t[c] = map[condition][]*group{}
		}
		for _, need := range needs {
			t[c][need] = append(t[c][need], selector)
		}
	}
}

// rarestNeed picks the conditions to file the group under. They are those of the In or Exists requirement that the
// fewest selectors share, so every pod that the group matches meets one of them. A group with only NotIn and
// DoesNotExist requirements gets the zero condition.
func (g *group) rarestNeed(uses map[condition]int) []condition {
	rarest, least := []condition{{}}, -1
	for _, requirement := range g.requirements {
		if requirement.Operator != kinds.In && requirement.Operator != kinds.Exists {
			continue
		}
		needs, total := conditions(requirement), 0
		for _, need := range needs {
			total += uses[need]
		}
		if least < 0 || total < least {
			rarest, least = needs, total
		}
	}
	return rarest
}

func conditions(requirement kinds.Requirement) []condition {
	if requirement.Operator == kinds.Exists || requirement.Operator == kinds.DoesNotExist {
		return []condition{{requirement.Key, requirement.Operator, ""}}
	}
	split := make([]condition, len(requirement.Values))
	for i, value := range requirement.Values {
		split[i] = condition{requirement.Key, requirement.Operator, value.Node().Text()}
	}
	return split
}

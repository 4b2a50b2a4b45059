package rules

import (
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
)

// ruleOfField returns the rule that reports problems in a given field, such as label-value for the value of a label. It
// returns nil if the field has no rule of its own.
func ruleOfField(s *subject, p apiserver.Problem) *Rule {
	path := p.Path
	if p.Cause == apiserver.UnknownField {
		path = path[:max(len(path)-1, 0)] // a misplaced key belongs to the block that holds it
	}
	if s.id.GroupKind == kinds.Service {
		if rule := ruleOfServiceField(s, p, path); rule != nil {
			return rule
		}
	}
	switch top := keyAt(path, 0); {
	case top == "metadata":
		return ruleOfMetadata(p, path[1:], true)
	case s.isCustom() || s.id.GroupKind == kinds.CustomResourceDefinition || slices.Contains(freeFormMaps, top):
		return nil
	}
	if rule := ruleOfWorkloadField(s, p, path); rule != nil {
		return rule
	}
	return ruleOfNestedField(s, p, path)
}

// freeFormMaps have keys that users choose, so a key such as "selector" in them means nothing.
var freeFormMaps = []string{"data", "stringData", "binaryData", "parameters"}

// keyAt returns the key at a depth of a path. It returns "" if that step is a list index, or if the path is shorter.
func keyAt(path manifest.Path, depth int) string {
	if depth >= len(path) {
		return ""
	}
	return path[depth].Key
}

// ruleOfMetadata returns the rule for a path that starts inside a metadata block. isOwn is false if the block is a template's.
func ruleOfMetadata(p apiserver.Problem, path manifest.Path, isOwn bool) *Rule {
	switch key := keyAt(path, 0); {
	case key == "labels" && p.IsOfKey:
		return labelKey
	case key == "labels":
		return labelValue
	case key == "annotations" && p.IsOfKey:
		return annotationKey
	case key == "annotations" && p.Cause == apiserver.TooLong:
		return annotationSize
	case key == "annotations":
		return annotationValue
	case key == "finalizers":
		return finalizerName
	case key == "ownerReferences":
		return ownerReference
	case isOwn && (key == "name" || key == "generateName"):
		return objectName
	case isOwn && key == "namespace":
		return namespaceName
	default:
		return nil
	}
}

// ruleOfWorkloadField returns the rule for a problem with a workload's selector as a whole, or with a StatefulSet's
// serviceName. Otherwise it returns nil.
func ruleOfWorkloadField(s *subject, p apiserver.Problem, path manifest.Path) *Rule {
	isGenerated := s.id.GroupKind == kinds.CronJob || s.id.GroupKind == kinds.Job && !hasManualSelector(s)
	switch text := path.String(); {
	case p.Cause == apiserver.UnknownField:
		return nil
	case p.Cause == apiserver.Generated, isGenerated && p.Cause == apiserver.Mismatch,
		text == "spec.manualSelector", text == "spec.jobTemplate.spec.manualSelector":
		return jobSelector
	case p.Cause == apiserver.Mismatch, text == "spec.selector" && len(s.templates) > 0 && len(ownRequirements(s)) == 0:
		return selectorMismatch
	case text == "spec.serviceName":
		return objectName
	default:
		return nil
	}
}

var (
	selectorKeys = slices.Concat(labelSelectorKeys, []string{
		"nodeSelector", "clusterRoleSelectors", "nodeTopology", "scopeSelector", "scopes", "allowedTopologies", "preference",
	})
	// ruleOfBlock maps the key of a block to the rule that reports problems in that block. Problems in a selector within the
	// block still go to selector-syntax.
	ruleOfBlock = map[string]*Rule{
		"affinity": podAffinity, "nodeAffinity": nodeAffinity, "topologySpreadConstraints": topologySpread, "tolerations": toleration,
	}
)

// ruleOfNestedField returns the rule for a problem in a block that many built-in kinds share, such as metadata, a selector
// or affinity. Otherwise it returns nil.
func ruleOfNestedField(s *subject, p apiserver.Problem, path manifest.Path) (rule *Rule) {
	for depth, step := range path {
		isLast := depth == len(path)-1
		switch key := step.Key; {
		case key == "metadata":
			return ruleOfMetadata(p, path[depth+1:], false)
		case slices.Contains(selectorKeys, key), key == "nodeSelectorTerms" && !isLast:
			return selectorSyntax
		case s.id.GroupKind == kinds.NetworkPolicy && (key == "from" || key == "to"):
			rule = cidr
		case ruleOfBlock[key] != nil:
			rule = ruleOfBlock[key]
		}
	}
	return rule
}

func ruleOfServiceField(s *subject, p apiserver.Problem, path manifest.Path) *Rule {
	key := keyAt(path, 1)
	if keyAt(path, 0) == "metadata" && key == "annotations" && !p.IsOfKey && p.Cause != apiserver.NeedsQuotes {
		key = keyAt(path, 2)
	} else if keyAt(path, 0) != "spec" {
		return nil
	}
	isForbidden := p.Cause == apiserver.Forbidden
	switch key {
	case "ports":
		return choose(isForbidden, serviceType, servicePort)
	case "loadBalancerSourceRanges", loadbalancer.SourceRangesAnnotation:
		return choose(isForbidden, serviceType, cidr)
	case "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy":
		return choose(typeOf(s) == externalName || hasNodePorts(s) && isHeadless(s), serviceType, serviceAddress)
	case "externalIPs":
		return serviceAddress
	case "type", "externalName", "externalTrafficPolicy", "internalTrafficPolicy", "trafficDistribution", "healthCheckNodePort",
		"loadBalancerClass", "allocateLoadBalancerNodePorts", "sessionAffinity", "sessionAffinityConfig",
		"service.kubernetes.io/topology-mode", "service.kubernetes.io/topology-aware-hints":
		return serviceType
	default:
		return nil
	}
}

func choose(condition bool, ifSo, ifNot *Rule) *Rule {
	if condition {
		return ifSo
	}
	return ifNot
}

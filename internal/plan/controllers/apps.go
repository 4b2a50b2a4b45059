package controllers

import (
	"cmp"
	"strconv"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

var (
	knativeRevisions = kinds.Project("knative/serving", "knative-v1.23.0", "%s")("pkg/apis/serving/v1/revision_validation.go")
	keda             = kinds.Project("kedacore/keda", "v2.20.2", "%s")
	argoRollouts     = kinds.Project("argoproj/argo-rollouts", "v1.9.1", "%s")
)

const (
	// KEDAPausedReplicas is the annotation that holds a ScaledObject's workload at a count.
	KEDAPausedReplicas = kedaPaused + "-replicas"
	// KEDAMaxReplicas is the maxReplicaCount of a ScaledObject that gives none.
	KEDAMaxReplicas = 100

	kedaPaused = "autoscaling.keda.sh/paused"
)

var (
	keepsRevisionName = Condition{"the template has a name, which stays", func(s setting) bool {
		name := at(s.After, "spec.template.metadata.name").Text()
		return name != "" && name == at(s.Before, "spec.template.metadata.name").Text()
	}}

	endsJobs = Condition{"its rollout is not gradual, and it is not paused", func(s setting) bool {
		annotation := s.After.Get("metadata", "annotations", kedaPaused)
		paused, err := strconv.ParseBool(annotation.Text())
		return !kinds.RollsOutGradually(s.After) && (annotation == nil || err == nil && !paused)
	}}

	boundsCross = Condition{"the minimum is above the maximum, or the idle count is not below the minimum", func(s setting) bool {
		least, isCount := cmp.Or(at(s.After, "spec.minReplicaCount"), manifest.NewInt(0)).Int()
		most, hasMost := cmp.Or(at(s.After, "spec.maxReplicaCount"), manifest.NewInt(KEDAMaxReplicas)).Int()
		idle, hasIdle := at(s.After, "spec.idleReplicaCount").Int()
		if at(s.After, "spec.minReplicaCount") != nil {
			least = max(least, 1) // KEDA validates the minimum that it gives its HorizontalPodAutoscaler, which is at least 1.
		}
		return isCount && (hasMost && least > most || hasIdle && idle >= least)
	}}
)

// deletesJobs returns the rule that KEDA deletes a ScaledJob's running Jobs on an edit. The argument strategy names the
// field that the remedy points to. The deprecated rolloutStrategy overrides rollout.strategy, so each field has a rule of
// its own.
func deletesJobs(strategy string, decides Condition) Rule {
	return Rule{
		Does: Restarts, Fields: list("spec"), If: list(endsJobs, decides), Source: keda("controllers/keda/scaledjob_controller.go"),
		Harm: &effect.Harm{Risk: effect.Outage, Cause: "KEDA deletes its running Jobs for any edit to its spec", Remedy: "set " + strategy + " to gradual to let them finish"},
	}
}

var appControllers = []Controller{
	{Kinds: kindsIn(kinds.KnativeService.Group, "Service", "Configuration"), Rules: []Rule{{
		Does: Refuses, Fields: spec("template"), If: list(keepsRevisionName), Source: knativeRevisions,
		Note: "a named revision cannot change; give spec.template.metadata.name a new value, or remove it",
	}}},
	{Kinds: kindsIn(kinds.KnativeService.Group, "Revision"), Rules: []Rule{{
		Does: Refuses, Fields: list("spec"), Note: "a revision cannot change; give it a new name", Source: knativeRevisions,
	}}},

	// KEDA deletes the Jobs of every earlier generation, so even a new trigger or limit ends them.
	{Kinds: list(kinds.ScaledJob), Rules: []Rule{
		deletesJobs("rollout.strategy", lacking("spec.rolloutStrategy")), deletesJobs("rolloutStrategy", having("spec.rolloutStrategy")),
	}},

	{Kinds: kindsIn(kinds.ScaledJob.Group, "ScaledObject"), Rules: []Rule{
		{
			Does: RefusesAsInvalid, Fields: spec("minReplicaCount", "maxReplicaCount", "idleReplicaCount"), If: list(boundsCross),
			Note:   "KEDA needs idleReplicaCount below minReplicaCount, and that no higher than maxReplicaCount, which is 100 unless set",
			Source: keda("apis/keda/v1alpha1/scaledobject_types.go"),
		},
		{
			Annotations: list(KEDAPausedReplicas), If: list(isSet), Source: keda("controllers/keda/scaledobject_controller.go"),
			Note: "KEDA scales the workload to this count, and holds it there until the annotation is removed",
		},
	}},

	{Kinds: list(kinds.Rollout), Rules: []Rule{
		{
			Does: RefusesBySchema, Fields: spec("selector"), If: list(bothSet), Source: argoRollouts("manifests/crds/rollout-crd.yaml"),
			Note: "a Rollout's selector is immutable; give the Rollout a new name",
		},
		{
			Does: Restarts, Fields: spec("restartAt"), If: list(isSet), Source: argoRollouts("rollout/restart.go"),
			Note: "once restartAt has passed, every pod that is older than it restarts",
		},
		{
			Fields: spec("workloadRef.name", "workloadRef.kind"), Source: argoRollouts("rollout/templateref.go"),
			Note: "its pods restart if the template that it now refers to differs from the one it had",
		},
	}},
}

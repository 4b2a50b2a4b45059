package restartannotator

import (
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/crdschema"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/sdk"
)

// obstacle is a reason why some pods cannot be restarted through an annotation.
type obstacle struct {
	severity sdk.Severity
	// why gives the cause and the remedy.
	why string
}

var (
	immutable          = obstacle{sdk.Info, "its pod template cannot be changed; to run it with new config, give it a new name or make it a hook"}
	barePod            = obstacle{sdk.Info, "no controller makes the pod again; run it from a Deployment or the like"}
	machineTemplate    = obstacle{sdk.Warning, "a changed machine template is refused, or under a new name replaces the machines; exclude it, and roll them out yourself"}
	noAnnotations      = obstacle{sdk.Warning, "its kind has no place for pod annotations; exclude it, and restart them yourself"}
	prunedByCRD        = obstacle{sdk.Warning, "its CRD has no place for pod annotations; upgrade the CRD, or exclude it"}
	namedRevision      = obstacle{sdk.Warning, "Knative refuses a changed template under the same revision name; remove spec.template.metadata.name, or exclude it"}
	endsRunningJobs    = obstacle{sdk.Info, "KEDA deletes the running Jobs for any edit; the next ones read the new config anyway"}
	installedElsewhere = obstacle{sdk.Info, "a controller installs them from manifests that are not in the input; run restart-annotator where those are rendered"}
)

// reach decides which pod templates a run may write to. It collects the others, and reports them in one result for each
// obstacle.
type reach struct {
	run       *krm.Run
	crds      crdschema.Index
	replacers syncpolicy.Replacers
	// missed maps each obstacle to the objects that it blocks. obstacles lists the obstacles in the order in which they
	// were met.
	missed    map[obstacle][]*manifest.Object
	obstacles []obstacle
	// told has the objects that are already reported, so that none is reported twice.
	told map[*manifest.Object]bool
}

func newReach(run *krm.Run) *reach {
	return &reach{
		run: run, crds: crdschema.Among(run.CRDs()), replacers: syncpolicy.ReplacersAmong(run.Objects()),
		missed: map[obstacle][]*manifest.Object{}, told: map[*manifest.Object]bool{},
	}
}

// allows reports whether the step may write an annotation to a pod template. Call it only if there is one to write.
func (r *reach) allows(pods kinds.Template, key string) bool {
	workload := pods.Object()
	isBarePod := pods.IsObject() && pods.Spec.Exists()
	// Some templates are never written to, and need no result. Examples are a v1 PodTemplate, and an object's own metadata
	// that its operator copies to the pods. A bare Pod is not written to either, but it is reported below.
	if !isBarePod && (pods.IsObject() || pods.Access == kinds.ReadOnly) {
		return false
	}
	if obstacle, found := r.obstacleTo(pods, key); found {
		// A Helm or Argo CD hook gets new pods each time it runs. They always read the current config, so no result is
		// needed.
		if r.run.Selects(workload) && syncpolicy.HookEvents(workload) == "" {
			r.miss(workload, obstacle)
		}
		return false
	}
	if !r.run.MayEdit(workload) {
		return false
	}
	// Of the objects that lose data on any edit, only a StatefulSet gets this far. It is still annotated, because the
	// live StatefulSet may already have the annotation. Removing the annotation would then be an edit that destroys its
	// data too.
	if loss := r.lossOnEdit(workload); loss != "" && !r.told[workload] {
		r.told[workload] = true
		r.run.Warnf(workload.Root(), "a restart loses data, since %s", loss)
	}
	return true
}

// lossOnEdit gives the cause and the remedy if any edit to the object destroys data, and otherwise "".
func (r *reach) lossOnEdit(object *manifest.Object) string {
	if tool, loss := r.replacers.LossOnEdit(object, r.run.Namespace(object)); loss != "" {
		return string(tool) + " deletes it for any edit, and " + loss + "; remove Force=true from its sync options"
	}
	return ""
}

func (r *reach) obstacleTo(pods kinds.Template, key string) (_ obstacle, found bool) {
	kind, object := pods.Object().GroupKind(), pods.Object().Node()
	switch row := r.run.Kinds().Of(kind); {
	case pods.Access == kinds.Immutable || row.OnEdit == kinds.Refuses:
		return immutable, true
	case pods.IsObject():
		return barePod, true
	case kind == kinds.KubevirtMachineTemplate:
		return machineTemplate, true
	case kinds.HasNamedRevision(pods.Object()):
		return namedRevision, true
	case kind == kinds.ScaledJob && !kinds.RollsOutGradually(object):
		return endsRunningJobs, true
	case r.lossOnEdit(pods.Object()) != "" && kind != kinds.StatefulSet:
		return obstacle{sdk.Warning, r.lossOnEdit(pods.Object())}, true
	case pods.Destroys() != "":
		return obstacle{sdk.Warning, "an edit to its template deletes " + pods.Destroys() + "; exclude it, and restart them yourself"}, true
	case row.HoldOn(object, true) != row.HoldOn(object, false):
		return obstacle{sdk.Warning, row.HoldOn(object, true) + "; exclude it, and restart them yourself"}, true
	case !pods.HasAnnotations():
		return noAnnotations, true
	default:
		return prunedByCRD, !r.crds.Allows(pods.Annotations().Get(key))
	}
}

func (r *reach) miss(object *manifest.Object, why obstacle) {
	if r.told[object] {
		return
	}
	r.told[object], r.missed[why] = true, append(r.missed[why], object)
	if !slices.Contains(r.obstacles, why) {
		r.obstacles = append(r.obstacles, why)
	}
}

func (r *reach) report() {
	for _, obstacle := range r.obstacles {
		objects, others := r.missed[obstacle], ""
		if len(objects) > 1 {
			others = fmt.Sprintf(" (and those of %d more like it)", len(objects)-1)
		}
		// The cause is part of the format, so that a summary does not merge results with different causes.
		r.run.Reportf(obstacle.severity, objects[0].Root(), "its pods%s will not restart, since "+obstacle.why, others)
	}
}

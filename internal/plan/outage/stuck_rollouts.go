package outage

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// clash is something that a workload's old and new pods cannot share.
type clash struct {
	// what names the thing, in words that complete "old and new pods cannot share".
	what string
	// unless names the circumstance in which the rollout finishes all the same. It is empty if there is none.
	unless string
	// isLikely is set if the circumstance in unless is rare, so that the rollout hangs in most clusters.
	isLikely bool
	affected []manifest.ID
}

// checkRollout finds a rollout that hangs: it stops no old pod until a new one is ready, and no new pod can start beside the
// old ones.
func (s *Surroundings) checkRollout(c *change.Change) {
	p := c.Pair
	if c.Effect != effect.Restart || !p.Stays() || slices.Contains(c.Risks(), effect.Outage) {
		return
	}
	found := s.findClash(p)
	if found == nil {
		return
	}
	cause := "its rollout stops no old pod until a new one is ready, and the two cannot share " + found.what + ", so it hangs"
	if found.unless != "" {
		cause += " unless " + found.unless
	}
	// If the workload had this strategy before, its rollouts most likely work in this cluster, so an unlikely clash gets
	// only a note.
	if found.unless != "" && !found.isLikely && s.surgesFirst(p, p.Before.Object) {
		c.Note(cause)
		return
	}
	remedy := "set maxUnavailable to 1, or use the strategy Recreate"
	if p.ID.GroupKind == kinds.DaemonSet {
		remedy = "set maxSurge to 0 and maxUnavailable to 1"
	}
	c.Raise(effect.Harm{Risk: effect.Outage, Cause: cause, Affected: found.affected, Remedy: remedy})
}

// LikelyClash names what a workload's old and new pods cannot share, such as "the host port 80/TCP". It returns "" unless a
// restart is likely to hang for that reason.
func (s *Surroundings) LikelyClash(workload *match.Pair) string {
	if found := s.findClash(workload); found != nil && (found.unless == "" || found.isLikely) {
		return found.what
	}
	return ""
}

// findClash returns what would hold up a workload's next rollout, or nil.
func (s *Surroundings) findClash(p *match.Pair) *clash {
	if p.ID.GroupKind != kinds.Deployment && p.ID.GroupKind != kinds.DaemonSet || !p.Stays() {
		return nil
	}
	earlier, later := s.Kinds.PodTemplates(p.Before.Object), s.Kinds.PodTemplates(s.Live(p))
	if len(earlier) == 0 || len(later) == 0 {
		return nil
	}
	old, fresh := earlier[0], later[0]
	found := s.clashOverClaims(p, old, fresh)
	if apart := s.clashOverNodes(p, old, fresh); found == nil {
		found = apart
	} else if apart != nil && found.unless != "" {
		// The claim needs both pods on one node, and the other clash forbids that.
		found.what, found.unless = found.what+" or "+apart.what, ""
	}
	if found == nil || len(s.runningBefore(p)) == 0 || !s.surgesFirst(p, s.Live(p)) {
		return nil
	}
	return found
}

// LeastReplicas returns a workload's replica count. If the manifest gives none, it returns the autoscaler's minimum, and at
// least 1.
func (s *Surroundings) LeastReplicas(p *match.Pair, workload *manifest.Object) int {
	if count := s.ReplicasOf(workload); count != nil {
		return *count
	}
	if scaler := s.autoscalerOf(s.after(), p); scaler != nil {
		return max(1, scaler.least)
	}
	return 1
}

// surgesFirst reports whether a rollout must have a new pod ready before it stops any old one. That is so by default for a
// Deployment with fewer than four replicas, where a maxUnavailable of 25% rounds down to 0.
func (s *Surroundings) surgesFirst(p *match.Pair, workload *manifest.Object) bool {
	count := s.LeastReplicas(p, workload)
	scaled := func(value *manifest.Node, byDefault string, roundUp bool) int {
		amount, err := intstr.GetScaledValueFromIntOrPercent(new(intstr.Parse(cmp.Or(value.Text(), byDefault))), count, roundUp)
		if err != nil {
			return -1
		}
		return amount
	}
	if p.ID.GroupKind == kinds.DaemonSet {
		return scaled(workload.Node().Get("spec", "updateStrategy", "rollingUpdate", "maxSurge"), "0", true) > 0
	}
	strategy := workload.Node().Get("spec", "strategy")
	return count > 0 && !rolling.StopsAllFirst(workload.Node()) &&
		scaled(strategy.Get("rollingUpdate", "maxSurge"), "25%", true) > 0 && scaled(strategy.Get("rollingUpdate", "maxUnavailable"), "25%", false) == 0
}

func (s *Surroundings) clashOverClaims(p *match.Pair, old, fresh kinds.Template) *clash {
	claimsOf := func(pods kinds.Template) (names []string) {
		for _, volume := range pods.Spec.Node().Get("volumes").Items() {
			if name := volume.Get("persistentVolumeClaim", "claimName").Text(); name != "" {
				names = append(names, name)
			}
		}
		return names
	}
	var names []string
	var attached []manifest.ID
	for _, name := range claimsOf(fresh) {
		claim := s.Find(p.After, manifest.ID{GroupKind: kinds.PersistentVolumeClaim, Namespace: p.ID.Namespace, Name: name})
		if claim == nil || s.Live(claim) == nil || !slices.Contains(claimsOf(old), name) || !s.areTogether(p, claim) {
			continue
		}
		modes := s.Live(claim).Node().Get("spec", "accessModes")
		switch mode := modes.Item(0).Text(); {
		case modes.Len() != 1:
		case mode == "ReadWriteOncePod":
			return &clash{what: "the ReadWriteOncePod claim " + name, affected: []manifest.ID{claim.ID}}
		// A ReadWriteOnce claim is a clash only for a single replica that may move to another node. Several replicas must
		// already share the volume, and pods that are kept to one node can share it.
		case mode == "ReadWriteOnce" && p.ID.GroupKind == kinds.Deployment && s.LeastReplicas(p, p.Before.Object) == 1 &&
			!isPinned(fresh) && !hasPodAffinity(fresh) && s.isAttached(claim):
			names, attached = append(names, name), append(attached, claim.ID)
		}
	}
	if len(attached) == 0 {
		return nil
	}
	return &clash{what: "the ReadWriteOnce claim " + strings.Join(names, " or "), unless: "both land on one node", isLikely: true, affected: attached}
}

// unattachedStorage lists words that mark a StorageClass or CSI driver as node-local storage or a file share. Neither kind
// of volume has to be detached from one node before a new pod can use it.
var unattachedStorage = []string{
	"local", "hostpath", "host-path", "manual", "no-provisioner", "lvm", "zfs", "openebs", "directpv", "nfs", "smb", "cifs", "efs", "file", "cephfs",
}

// isAttached reports whether a claim's volume seems to be a disk that is attached to one node at a time. It reads only the
// StorageClass and PersistentVolume in the claim's own [match.Unit].
func (s *Surroundings) isAttached(claim *match.Pair) bool {
	spec := s.Live(claim).Node().Get("spec")
	beside := func(kind manifest.GroupKind, name string) *manifest.Node {
		if p := s.Find(claim.Latest(), manifest.ID{GroupKind: kind, Name: name}); p != nil && p.After.AppliedWith == claim.Latest().AppliedWith {
			return p.After.Object.Node()
		}
		return nil
	}
	class := spec.Get("storageClassName")
	words := class.Text() + " " + beside(kinds.StorageClass, class.Text()).Get("provisioner").Text()
	if name := spec.Get("volumeName").Text(); name != "" || class != nil && class.Text() == "" {
		// A volume that somebody made by hand is most often a folder or a share.
		driver := beside(kinds.PersistentVolume, name).Get("spec", "csi", "driver").Text()
		if driver == "" {
			return false
		}
		words += " " + driver
	}
	return !slices.ContainsFunc(unattachedStorage, func(word string) bool { return strings.Contains(strings.ToLower(words), word) })
}

// checkSurge finds a rollout that keeps every old pod until a new one is ready, while a quota has no room for both.
func (s *Surroundings) checkSurge(c *change.Change) {
	if c.NoSurge != "" && !c.Recreated && c.ID.GroupKind == kinds.Deployment && s.surgesFirst(c.Pair, c.Applied) {
		c.Raise(effect.Harm{
			Risk: effect.Outage, Remedy: "raise the quota, or set maxUnavailable to 1",
			Cause: "its rollout stops no old pod until a new one is ready, and a ResourceQuota has no room for both, so it hangs: " + c.NoSurge,
		})
	}
}

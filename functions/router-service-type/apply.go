package routerservicetype

import (
	"slices"

	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/sdk"
)

// Apply sets the type of each router Service.
func (s *Spec) Apply(run *krm.Run) {
	services := slices.DeleteFunc(run.OfKind(kinds.Service), func(service *manifest.Object) bool {
		return !slices.ContainsFunc(service.Names(), s.Services.Match)
	})
	if s.Platform == "" {
		s.followParents(run, services)
	} else {
		s.followConfig(run, services)
	}
	run.OnUndo(func(undo krm.Undo) bool { return !run.IsOutOfSight(undo) && s.allowUndo(run, undo) })
}

func (s *Spec) followConfig(run *krm.Run, services []*manifest.Object) {
	platform := hypershift.ParsePlatform(s.Platform)
	s.checkPlatformNames(run, []hypershift.Platform{platform})
	var reached []*manifest.Object
	for _, service := range services {
		if run.MayEdit(service) {
			router{spec: s, run: run, service: service, parent: krm.Literal, platform: platform}.settle()
			reached = append(reached, service)
		}
	}
	if len(reached) == 0 {
		run.Warnf(manifest.Field{}, "platform reaches no Service; check services, select and exclude")
		return
	}
	s.reportIdleServices(run, reached, nil)
}

func (s *Spec) followParents(run *krm.Run, services []*manifest.Object) {
	parents := hypershift.Parents(run)
	var platforms []hypershift.Platform
	for _, cluster := range parents.Clusters {
		platforms = append(platforms, cluster.Platform())
	}
	s.checkPlatformNames(run, platforms)
	var reached, parentless []*manifest.Object
	for _, service := range services {
		cluster := parents.Over(service)
		if cluster == nil {
			parentless = append(parentless, service)
			continue
		}
		reached = append(reached, service)
		if run.MayEdit(service) && !parents.LacksEarlierParent(service, kinds.HostedCluster) {
			router{s, run, service, krm.ParentOf(cluster.Parent()), cluster.Platform(), cluster}.settle()
		}
	}
	for _, cluster := range parents.Clusters {
		// This is only a note. Every cluster names a platform, so a cluster with no router in the input is no sign of a
		// mistake.
		parents.ReportIfIdle(cluster, sdk.Info, cluster.Parent().Root(), "router Service")
		reportEndpoint(run, cluster)
	}
	if len(parents.Clusters) == 0 {
		s.reportNoPlatform(run)
	} else {
		s.reportIdleServices(run, reached, parentless)
	}
}

func reportEndpoint(run *krm.Run, cluster *hypershift.Cluster) {
	switch hostname, byRoute := cluster.APIServerRoute(); {
	case !byRoute:
	case hostname.Text() == "":
		run.Infof(hostname, "the API server is published by a Route with no hostname, so the manifests do not settle its address")
	default:
		run.Infof(hostname, "the API server is at %s:443", hostname.Text())
	}
}

func (s *Spec) allowUndo(run *krm.Run, undo krm.Undo) bool {
	service := undo.Field.Object()
	key := undo.Field.Last().Key
	if key == loadbalancer.AWSSchemeAnnotation && asksForInternal(loadbalancer.AWS, withoutOwnScheme(run, service)) {
		return true
	}
	if key != rangesKey {
		// A LoadBalancer keeps its annotations. If they were removed, the cloud would replace the live load balancer
		// with a public one.
		return typeOf(service) != loadBalancer
	}
	if s.DropSourceRanges || undo.Restored.Len() > 0 || len(loadbalancer.AnnotatedRanges(service.Node())) > 0 {
		return true
	}
	run.Errorf(undo.Field, "this allow-list came from %s, which no longer gives it to this Service, and removing it opens the Service to every address; set dropSourceRanges if that is meant", undo.Parent)
	return false
}

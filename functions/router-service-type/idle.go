package routerservicetype

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// checkPlatformNames warns about each entry of nodePortPlatforms that is neither a known platform nor a platform in use
// in this run.
func (s *Spec) checkPlatformNames(run *krm.Run, inUse []hypershift.Platform) {
	for _, name := range s.NodePortPlatforms {
		isNamed := func(platform hypershift.Platform) bool { return isNameOf(name, platform) }
		if !hypershift.ParsePlatform(name).IsKnown() && !slices.ContainsFunc(inUse, isNamed) {
			run.Warnf(manifest.Field{}, "nodePortPlatforms has %q, which is not a known platform; use one of %s", name, hypershift.KnownPlatforms())
		}
	}
}

// reportNoPlatform warns that the step's settings have no effect, since nothing names a platform. A step with no
// settings gives no warning, because the default pipeline runs such a step on every input.
func (s *Spec) reportNoPlatform(run *krm.Run) {
	var idle []string
	if !slices.Equal(s.Services, usualServices()) {
		idle = append(idle, "services")
	}
	if s.NodePortPlatforms != nil {
		idle = append(idle, "nodePortPlatforms")
	}
	if s.ExistingType == Replace {
		idle = append(idle, "existingType")
	}
	if len(idle) > 0 {
		run.Warnf(manifest.Field{}, "there is no platform to go by, so setting %s has no effect; set platform, or add the HostedCluster to the input", strings.Join(idle, " and "))
	}
}

// reportIdleServices warns about each entry of the services setting that has no effect. reached holds the Services for
// which a platform is known. parentless holds those that are in no cluster's control-plane namespace.
func (s *Spec) reportIdleServices(run *krm.Run, reached, parentless []*manifest.Object) {
	for _, glob := range s.Services {
		matches := func(service *manifest.Object) bool { return slices.ContainsFunc(service.Names(), glob.Matches) }
		if slices.Contains(usualServices(), glob) || slices.ContainsFunc(reached, matches) {
			continue
		}
		if at := slices.IndexFunc(parentless, matches); at >= 0 {
			run.Warnf(parentless[at].Root(), "%q in services has no effect, since this Service is in no hosted cluster's control-plane namespace; set platform, or move the Service there", glob)
		} else {
			run.Warnf(manifest.Field{}, "%q in services matches no Service that this step selects; correct it or remove it", glob)
		}
	}
}

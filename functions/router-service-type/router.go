package routerservicetype

import (
	"slices"

	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
)

type serviceType string

const (
	untyped      serviceType = ""
	clusterIP    serviceType = "ClusterIP"
	nodePort     serviceType = "NodePort"
	loadBalancer serviceType = "LoadBalancer"
	externalName serviceType = "ExternalName"
)

// router is one Service, and what decides its type.
type router struct {
	spec     *Spec
	run      *krm.Run
	service  *manifest.Object
	parent   krm.Parent
	platform hypershift.Platform
	cluster  *hypershift.Cluster // nil if the config gives the platform
}

func typeOf(service *manifest.Object) serviceType {
	return serviceType(service.Get("spec", "type").Text())
}

func (r router) typeField() manifest.Field { return r.service.Get("spec", "type") }

func (r router) isPrivate() bool { return hypershift.IsPrivateRouter(r.service) }

func (r router) hasNoClusterIP() bool {
	spec := r.service.Get("spec")
	return spec.Get("clusterIP").Text() == "None" || slices.Contains(spec.Get("clusterIPs").Texts(), "None") ||
		typeOf(r.service) == externalName || typeOf(r.service) == untyped && spec.Get("externalName").Text() != ""
}

func (r router) exposesPrivateCluster() bool {
	if r.cluster == nil || r.isPrivate() {
		return false
	}
	_, isUnknown := r.cluster.UnknownSetting()
	return !isUnknown && r.cluster.IsPrivate() && !r.isInternal()
}

// isInternal reports whether the Service asks its cloud for an internal load balancer.
func (r router) isInternal() bool {
	return asksForInternal(r.platform.Cloud(), withoutOwnScheme(r.run, r.service))
}

func (r router) settle() {
	have, want := typeOf(r.service), r.spec.typeOn(r.platform)
	switch {
	case r.hasNoClusterIP():
		r.run.Infof(r.typeField(), "stays as it is, since the Service is headless or an ExternalName")
	case have == loadBalancer && want == loadBalancer && r.exposesPrivateCluster() && !loadbalancer.IsInternalByDefault(r.service.Node()):
		r.run.Warnf(r.typeField(), "stays a public LoadBalancer, although %s is Private; remove the Service, or give it your cloud's annotation for an internal one", r.parent)
	case have == want:
	case have == untyped || r.spec.ExistingType == Replace:
		r.become(want)
	case have == loadBalancer:
		r.run.Because(reason.PendingLoadBalancer).Warnf(r.typeField(),
			"a LoadBalancer stays pending on %s, which has none; set existingType to replace, or leave the platform out of nodePortPlatforms if it has one", r.platform)
	default:
		r.run.Infof(r.typeField(), "stays %s, where a Service with no type would become %s", have, want)
	}
	r.checkScheme()
	if r.cluster != nil && !r.isPrivate() && !r.cluster.IsAROHCP() {
		r.restrict()
	}
}

// become sets the Service's type. The edit is not recorded and so is never undone, which keeps a later run from
// changing the type of a live Service.
func (r router) become(want serviceType) {
	if !r.mayExpose() || want == nodePort && !r.dropLoadBalancerFields() || want == loadBalancer && !r.annotate() {
		return
	}
	if want == loadBalancer && !r.platform.IsKnown() {
		r.run.Warnf(r.typeField(), "the platform %q is unknown, so it is taken to have load balancers; use one of %s, or list it in nodePortPlatforms if it has none",
			r.platform, hypershift.KnownPlatforms())
	}
	if typeOf(r.service) == clusterIP {
		r.run.Warnf(r.typeField(), "existingType: replace makes this ClusterIP Service a %s, which exposes it outside the cluster; exclude it if it must stay inside", want)
	}
	r.run.Edit(r.typeField(), manifest.NewString(string(want)), "for the platform that "+r.parent.String()+" names")
}

func (r router) mayExpose() bool {
	if r.cluster == nil {
		return true
	}
	switch setting, isUnknown := r.cluster.UnknownSetting(); {
	case isUnknown:
		r.run.Warnf(r.typeField(), "not set, since %s of %s is encrypted or a placeholder, and the cluster may be Private; fill it in before this step, or set the type by hand", setting.Path(), r.parent)
	case r.cluster.IsAROHCP():
		r.run.Warnf(r.typeField(), "not set, since %s is on ARO HCP, which has an ingress of its own; set the type by hand if the Service needs one", r.parent)
	case r.cluster.IsPrivate() && !r.isPrivate():
		r.run.Warnf(r.typeField(), "not set, since %s is Private and this Service would be public; remove it, or set the type by hand", r.parent)
	default:
		return true
	}
	return false
}

// dropLoadBalancerFields removes the fields that the API server rejects on a NodePort Service. It reports an error and
// returns false if that would remove an allow-list, unless dropSourceRanges is set.
func (r router) dropLoadBalancerFields() bool {
	const why = "since the API server rejects it on a NodePort Service"
	if list, ranges := allowList(r.service, rangesField(r.service).Node()); len(ranges) > 0 && !r.spec.DropSourceRanges {
		r.run.Keep(list)
		r.run.Errorf(list, "a NodePort Service cannot have this allow-list, and removing it opens the Service to every address; set dropSourceRanges if that is meant")
		return false
	}
	for _, key := range []string{"loadBalancerClass", "allocateLoadBalancerNodePorts", "healthCheckNodePort", rangesKey} {
		r.run.Edit(r.service.Get("spec", key), nil, why)
	}
	annotations := r.service.Get("metadata", "annotations")
	if r.run.Edit(annotations.Get(loadbalancer.SourceRangesAnnotation), nil, why) && annotations.Node().Len() == 0 {
		annotations.Delete()
	}
	return true
}

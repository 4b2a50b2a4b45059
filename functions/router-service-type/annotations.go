package routerservicetype

import (
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
)

func annotationField(service *manifest.Object, key string) manifest.Field {
	return service.Get("metadata", "annotations", key)
}

// annotate writes the annotations that the cloud's load balancer needs. It returns false if the Service must not become
// a LoadBalancer.
func (r router) annotate() bool {
	if r.isPrivate() && !r.markInternal() {
		return false
	}
	if r.platform != hypershift.AWS {
		return true
	}
	field := annotationField(r.service, loadbalancer.AWSTypeAnnotation)
	if chosen := field.Text(); chosen != "" && chosen != "nlb" {
		r.run.Infof(field, "stays %q in place of nlb, since it chooses the controller", chosen)
	} else {
		r.run.WriteString(r.parent, field, "nlb")
	}
	// The scheme is written out because the two AWS controllers have different defaults. The AWS Load Balancer
	// Controller makes an internal load balancer, and cloud-provider-aws makes a public one.
	if scheme := annotationField(r.service, loadbalancer.AWSSchemeAnnotation); !r.isInternal() && r.run.Original(scheme).Text() == "" {
		r.run.WriteString(r.parent, scheme, loadbalancer.InternetFacing)
	}
	return true
}

// markInternal gives a private router the annotation for an internal load balancer. If the router could still become
// public, it reports an error and returns false.
func (r router) markInternal() bool {
	mark, found := r.platform.PrivateRouterMark()
	if !found {
		r.run.Errorf(r.typeField(), "a LoadBalancer on the platform %q could make this private router public; set the type by hand, with your cloud's annotation for an internal one", r.platform)
		return false
	}
	if r.platform == hypershift.AWS && loadbalancer.IsInternetFacing(withoutOwnScheme(r.run, r.service)) {
		r.run.Errorf(annotationField(r.service, loadbalancer.AWSSchemeAnnotation), "this would make the private router public; remove it, or set the type by hand")
		return false
	}
	r.run.WriteString(r.parent, annotationField(r.service, mark.Key), mark.Value)
	return true
}

// checkScheme warns about an AWS Service that has both the annotation for an internal load balancer and the scheme
// internet-facing. That happens when a step in a kustomize base writes the scheme, and an overlay then adds the
// annotation.
func (r router) checkScheme() {
	mark, _ := loadbalancer.AWS.UsualMark()
	if r.platform == hypershift.AWS && typeOf(r.service) == loadBalancer &&
		annotationField(r.service, mark.Key).Text() == mark.Value && loadbalancer.IsInternetFacing(withoutOwnScheme(r.run, r.service)) {
		r.run.Warnf(annotationField(r.service, loadbalancer.AWSSchemeAnnotation), "the AWS Load Balancer Controller makes this load balancer public, although %s is set; set the scheme to internal", mark.Key)
	}
}

// withoutOwnScheme returns the Service without any aws-load-balancer-scheme annotation that this step wrote. That
// annotation must not overrule a person who has since asked for an internal load balancer.
func withoutOwnScheme(run *krm.Run, service *manifest.Object) *manifest.Node {
	original := service.Clone()
	annotationField(original, loadbalancer.AWSSchemeAnnotation).Set(run.Original(annotationField(service, loadbalancer.AWSSchemeAnnotation)))
	return original.Node()
}

// asksForInternal reports whether a person asked for an internal load balancer. A Service that is internal only by the
// AWS Load Balancer Controller's default does not count, since this step overrides that default by writing a scheme.
func asksForInternal(cloud loadbalancer.Cloud, service *manifest.Node) bool {
	return loadbalancer.IsInternalOn(cloud, service) && !loadbalancer.IsInternalByDefault(service)
}

package loadbalancer

import (
	"slices"
	"strconv"

	"github.com/kascade/kascade/internal/manifest"
)

const (
	// AWSTypeAnnotation chooses the controller, and the type of load balancer.
	AWSTypeAnnotation = beta + "aws-load-balancer-type"
	// AWSSchemeAnnotation is internal or internet-facing. Only the AWS Load Balancer Controller reads it.
	AWSSchemeAnnotation = beta + "aws-load-balancer-scheme"
	// ALBPrefix starts the annotations of an Ingress that the AWS Load Balancer Controller reads.
	ALBPrefix = "alb.ingress.kubernetes.io/"
	// InternetFacing is the value of AWSSchemeAnnotation for a public load balancer.
	InternetFacing = "internet-facing"

	awsMark = beta + "aws-load-balancer-internal"
)

// awsType is what AWS makes for a Service.
type awsType uint8

const (
	// cloud-provider-aws makes the first two.
	awsClassic awsType = iota
	awsNetwork
	// awsManaged is the Network Load Balancer of the AWS Load Balancer Controller, or of EKS Auto Mode.
	awsManaged
)

func awsTypeOf(service *manifest.Node) awsType {
	switch chosen := service.Annotation(AWSTypeAnnotation); {
	case chosen == "external" || chosen == "nlb-ip" || slices.Contains([]string{"service.k8s.aws/nlb", "eks.amazonaws.com/nlb"}, classOf(service)):
		return awsManaged
	case chosen == "nlb":
		return awsNetwork
	default:
		return awsClassic
	}
}

func isInternalOnAWS(service *manifest.Node) bool {
	mark, scheme := service.Annotation(awsMark), service.Annotation(AWSSchemeAnnotation)
	if awsTypeOf(service) != awsManaged {
		// The AWS Load Balancer Controller's webhook may still claim the Service, so it counts as
		// internal only if that controller and cloud-provider-aws would both make it so.
		return mark != "" && mark != "false" && scheme != InternetFacing
	}
	if scheme != "" {
		return scheme != InternetFacing
	}
	internal, err := strconv.ParseBool(mark)
	return internal || err != nil
}

// IsInternetFacing reports whether a Service insists on a public AWS load balancer.
func IsInternetFacing(service *manifest.Node) bool {
	return service.Annotation(AWSSchemeAnnotation) == InternetFacing
}

// IsInternalByDefault reports whether a Service leaves the scheme to the AWS Load Balancer Controller,
// which makes a new load balancer internal, and leaves one that exists as it is.
func IsInternalByDefault(service *manifest.Node) bool {
	return awsTypeOf(service) == awsManaged && service.Annotation(awsMark)+service.Annotation(AWSSchemeAnnotation) == ""
}

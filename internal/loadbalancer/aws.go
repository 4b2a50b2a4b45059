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
	// awsClassic and awsNetwork are the Classic and the Network Load Balancer that cloud-provider-aws makes.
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
		// The AWS Load Balancer Controller's webhook may still take the Service over from cloud-provider-aws. So the Service
		// counts as internal only if both controllers would make its load balancer internal.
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

// IsInternalByDefault reports whether the AWS Load Balancer Controller handles a Service that sets no scheme. The controller
// then makes a new load balancer internal, and does not change the scheme of an existing one.
func IsInternalByDefault(service *manifest.Node) bool {
	return awsTypeOf(service) == awsManaged && service.Annotation(awsMark)+service.Annotation(AWSSchemeAnnotation) == ""
}

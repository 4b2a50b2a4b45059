package hypershift

import (
	"cmp"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// RestartDateAnnotation on a parent restarts its control plane whenever its value changes.
const RestartDateAnnotation = "hypershift.openshift.io/restart-date"

// previousRestartDateAnnotation is the HostedCluster's date that a HostedControlPlane last took over.
const previousRestartDateAnnotation = "hypershift.openshift.io/previous-restart-date"

// Cluster is one hosted cluster. At least one of its two objects is in the input.
type Cluster struct {
	// Namespace is the control-plane namespace, or "" if the parent has no namespace itself.
	Namespace                         string
	HostedCluster, HostedControlPlane *manifest.Object
}

// fieldFor returns the field that holds the cluster's parent of a kind.
func (c *Cluster) fieldFor(gk manifest.GroupKind) **manifest.Object {
	if gk == kinds.HostedCluster {
		return &c.HostedCluster
	}
	return &c.HostedControlPlane
}

// Parent returns the object whose spec counts: the HostedCluster, if it is there.
func (c *Cluster) Parent() *manifest.Object { return cmp.Or(c.HostedCluster, c.HostedControlPlane) }

// Labels returns the map of labels for the control plane's objects.
func (c *Cluster) Labels() manifest.Field { return c.Parent().Get("spec", "labels") }

// RestartDate returns the restart-date annotation that applies to the cluster. It may be absent or empty. The
// HostedCluster's annotation applies unless it is empty, or the HostedControlPlane has already taken that date over, as
// its previous-restart-date shows. The HostedControlPlane's own annotation applies then.
func (c *Cluster) RestartDate() manifest.Field {
	parent := c.Parent()
	if plane := c.HostedControlPlane; plane != nil {
		if date := parent.Annotation(RestartDateAnnotation); date == "" || date == plane.Annotation(previousRestartDateAnnotation) {
			parent = plane
		}
	}
	return parent.Get("metadata", "annotations", RestartDateAnnotation)
}

// The settings under spec.platform that decide whether a router may be public.
const (
	platformType        = "type"
	awsAccess           = "aws.endpointAccess"
	gcpAccess           = "gcp.endpointAccess"
	azureTopology       = "azure.topology"
	azureAuthentication = "azure.azureAuthenticationConfig.azureAuthenticationConfigType"
)

// Platform returns spec.platform.type.
func (c *Cluster) Platform() Platform { return ParsePlatform(c.platformSetting(platformType).Text()) }

// UnknownSetting returns a setting that might make the cluster private, and is encrypted or a placeholder.
func (c *Cluster) UnknownSetting() (setting manifest.Field, found bool) {
	for _, path := range []string{platformType, awsAccess, gcpAccess, azureTopology, azureAuthentication} {
		if setting := c.platformSetting(path); setting.IsCiphertext() || placeholder.IsVariableIn(setting.Text()) {
			return setting, true
		}
	}
	return manifest.Field{}, false
}

// IsPrivate reports whether the cluster must have no public endpoint.
func (c *Cluster) IsPrivate() bool {
	const private = "Private"
	switch c.Platform() {
	case AWS:
		return strings.EqualFold(c.platformSetting(awsAccess).Text(), private)
	case GCP:
		return strings.EqualFold(cmp.Or(c.platformSetting(gcpAccess).Text(), private), private)
	case Azure:
		return strings.EqualFold(c.platformSetting(azureTopology).Text(), private)
	default:
		return false
	}
}

// IsAROHCP reports whether the cluster belongs to Azure's managed service, which has a shared ingress of its own.
func (c *Cluster) IsAROHCP() bool {
	return c.Platform() == Azure && c.platformSetting(azureAuthentication).Text() == "ManagedIdentities"
}

func (c *Cluster) platformSetting(path string) manifest.Field {
	return c.Parent().Get("spec", "platform").At(path)
}

// AllowedCIDRBlocks returns the list of the networks that may reach the API server.
func (c *Cluster) AllowedCIDRBlocks() manifest.Field {
	return c.Parent().Get("spec", "networking", "apiServer", "allowedCIDRBlocks")
}

// APIServerRoute returns the hostname, which may be absent, of an API server that is published by Route.
func (c *Cluster) APIServerRoute() (hostname manifest.Field, byRoute bool) {
	for _, entry := range c.Parent().Get("spec", "services").Items() {
		if strategy := entry.Get("servicePublishingStrategy"); entry.Get("service").Text() == "APIServer" {
			return strategy.Get("route", "hostname"), strategy.Get("type").Text() == "Route"
		}
	}
	return manifest.Field{}, false
}

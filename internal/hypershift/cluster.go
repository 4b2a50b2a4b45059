package hypershift

import (
	"cmp"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// RestartDateAnnotation goes on a HostedCluster or a HostedControlPlane. The control plane restarts whenever its value
// changes.
const RestartDateAnnotation = "hypershift.openshift.io/restart-date"

// previousRestartDateAnnotation goes on a HostedControlPlane. It holds the restart date that was last copied from the
// HostedCluster.
const previousRestartDateAnnotation = "hypershift.openshift.io/previous-restart-date"

// Cluster is one hosted cluster. Its HostedCluster, its HostedControlPlane or both are in the input. This package calls
// those two objects the cluster's parents.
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

// Parent returns the object whose spec is read. That is the HostedCluster if it is in the input, and otherwise the
// HostedControlPlane.
func (c *Cluster) Parent() *manifest.Object { return cmp.Or(c.HostedCluster, c.HostedControlPlane) }

// Labels returns the map of labels for the control plane's objects.
func (c *Cluster) Labels() manifest.Field { return c.Parent().Get("spec", "labels") }

// RestartDate returns the restart-date annotation that applies to the cluster. It may be absent or empty. Usually it is
// the HostedCluster's. The HostedControlPlane's applies instead if the HostedCluster has no date, or if
// previous-restart-date shows that the HostedCluster's date has already been copied.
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

// UnknownSetting returns a setting that decides whether the cluster is private, but cannot be read because it is
// encrypted or a placeholder.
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

// APIServerRoute reports whether the API server is published by a Route, and returns the field for the Route's
// hostname. That field may be absent.
func (c *Cluster) APIServerRoute() (hostname manifest.Field, byRoute bool) {
	for _, entry := range c.Parent().Get("spec", "services").Items() {
		if strategy := entry.Get("servicePublishingStrategy"); entry.Get("service").Text() == "APIServer" {
			return strategy.Get("route", "hostname"), strategy.Get("type").Text() == "Route"
		}
	}
	return manifest.Field{}, false
}

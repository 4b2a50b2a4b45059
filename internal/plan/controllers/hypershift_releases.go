package controllers

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const (
	releaseImage = "spec.release.image"
	// firstOfFive is the minor version of OpenShift 4 that equals OpenShift 5.0.
	firstOfFive = 23
	// firstWithNodeTLS is the first release whose nodes take the cluster's TLS profile.
	firstWithNodeTLS = 23
)

var supportedVersions = hyperShift("support/supportedversion/version.go")

func tagOf(image *manifest.Node) string { return image.Text()[strings.LastIndex(image.Text(), ":")+1:] }

// minorOf returns the minor version in a release image's tag. It counts on from OpenShift 4, so 5.1 gives 24. The version of
// an image that is named by its digest is not known.
func minorOf(image *manifest.Node) (minor uint, known bool) {
	switch tag, err := version.ParseGeneric(tagOf(image)); {
	case err == nil && tag.Major() == 4:
		return tag.Minor(), true
	case err == nil && tag.Major() == 5:
		return tag.Minor() + firstOfFive, true
	default:
		return 0, false
	}
}

func isEarlierMinor(image, than *manifest.Node) bool {
	a, knowsA := minorOf(image)
	b, knowsB := minorOf(than)
	return knowsA && knowsB && a < b
}

// HostedClusterOf returns the cluster that a NodePool belongs to.
func HostedClusterOf(pool *manifest.Node, namespace string) manifest.ID {
	return manifest.ID{GroupKind: kinds.HostedCluster, Namespace: namespace, Name: at(pool, "spec.clusterName").Text()}
}

// checkingCluster returns the edited HostedCluster, or the edited NodePool's cluster. It also reports whether HyperShift
// validates that cluster's release images, which an annotation can turn off.
func checkingCluster(s setting) (cluster *manifest.Node, checks bool) {
	cluster = s.After
	if s.ID.GroupKind == kinds.NodePool {
		_, cluster = s.Find(HostedClusterOf(s.After, s.ID.Namespace))
	}
	return cluster, cluster.Get("metadata", "annotations", hypershiftPrefix+"skip-release-image-validation") == nil
}

var (
	// HyperShift compares the version inside the image, so the same release from a mirror changes nothing.
	otherRelease = Condition{"its tag or digest changes", func(s setting) bool { return tagOf(s.was) != tagOf(s.is) }}

	goesBack = Condition{"its tag has an earlier minor version", func(s setting) bool {
		_, checks := checkingCluster(s)
		return checks && isEarlierMinor(s.field.After, s.field.Before)
	}}
	goesOn = not("its tag has no earlier minor version", goesBack)

	passesCluster = Condition{"its tag has a later minor version than its cluster's", func(s setting) bool {
		cluster, checks := checkingCluster(s)
		return checks && isEarlierMinor(at(cluster, releaseImage), s.is)
	}}

	givesNodesTLS = Condition{"the cluster's release is 4.23 or later", func(s setting) bool {
		minor, _ := minorOf(at(s.After, releaseImage))
		return minor >= firstWithNodeTLS
	}}
)

// noWayBack is a note and not a refusal, since the API server stores any release and the apply succeeds.
const noWayBack = "HyperShift does not go back a minor version: unless the later one never rolled out, it only sets ValidReleaseImage to False"

var poolReleaseRules = []Rule{
	{Does: ReplacesMachines, Fields: list(releaseImage), If: list(otherRelease, goesOn, hasMachines), Source: nodePoolSource("config.go")},
	{Fields: list(releaseImage), If: list(goesBack), Note: noWayBack + "; add a new NodePool at the earlier release", Source: supportedVersions},
	{
		Fields: list(releaseImage), If: list(passesCluster), Source: supportedVersions,
		Note: "the pool waits until its cluster has this minor version; upgrade the HostedCluster first",
	},
}

var clusterReleaseRules = []Rule{
	{Fields: list(releaseImage), If: list(followsRelease, goesBack), Note: noWayBack + "; restore the release", Source: supportedVersions},
	{Fields: list("spec.controlPlaneRelease.image"), If: list(goesBack), Note: noWayBack + "; restore the release", Source: supportedVersions},
}

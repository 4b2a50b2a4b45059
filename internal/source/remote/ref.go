// Package remote keeps charts and repositories from other hosts in a cache, so that builds need no network.
package remote

import (
	"regexp"
	"strings"
)

// Kind says what a [Ref] names, and so how it is fetched.
type Kind string

// These are the kinds of reference. Each says what the fields of a [Ref] mean for that kind.
const (
	// Git is a repository. Version is a branch, tag, commit or range of versions, and "" is the default branch.
	Git Kind = "git"
	// OCI is an artifact of files, such as Flux pushes. Version is a tag, a digest or a range of versions.
	OCI Kind = "oci"
	// Chart is a Helm chart. URL is an HTTP repository or an oci:// folder, and Name the chart in it.
	// With no Name, URL is the chart's own oci:// address.
	Chart Kind = "chart"
	// File is one file that is served over HTTP, and is stored as [FileName]. A URL in a kustomization may mean either a
	// file or a folder of a Git repository. Name may therefore hold the repository's address, which is fetched if URL
	// serves no file.
	File Kind = "file"
)

// FileName is the name of a [File] in its folder.
const FileName = ".kascade-download"

// Ref names something on another host.
type Ref struct {
	Kind      Kind
	URL, Name string
	// Version is exact, or a range of semantic versions. For an OCI artifact it may be TAG@DIGEST.
	Version string
	// SkipSubmodules leaves out the submodules of a Git repository.
	SkipSubmodules bool
	// Layer is the media type of the layer to take from an OCI registry. If it is "", the chart layer is taken, or else the
	// first layer.
	Layer string
}

var commitID = regexp.MustCompile(`^[0-9a-fA-F]{40}$`)

// IsCommit reports whether a version is the full SHA-1 of a Git commit.
func IsCommit(version string) bool { return commitID.MatchString(version) }

// Address returns the URL, with a chart's name after it, and with no credentials.
func (r Ref) Address() string {
	address := WithoutCredentials(r.URL)
	if r.Kind == Chart && r.Name != "" {
		return strings.TrimRight(address, "/") + "/" + r.Name
	}
	return address
}

// String names the reference for a message.
func (r Ref) String() string {
	if r.Version == "" || r.Kind == File {
		return r.Address()
	}
	return r.Address() + " " + r.Version
}

// canonical normalizes a reference, so that different spellings compare equal. For example, it drops a trailing slash from
// a repository's URL.
func (r Ref) canonical() Ref {
	if r.Kind != File {
		r.URL = strings.TrimRight(r.URL, "/")
	}
	if r.Kind == Chart && r.Name != "" && strings.HasPrefix(r.URL, "oci://") {
		r.URL, r.Name = r.URL+"/"+r.Name, ""
	}
	return r
}

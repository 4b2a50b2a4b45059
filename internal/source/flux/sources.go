package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/remote"
)

// These are the kinds of Flux source that kascade can follow. It cannot read a Bucket.
const (
	gitRepository    = "GitRepository"
	ociRepository    = "OCIRepository"
	helmRepository   = "HelmRepository"
	helmChart        = "HelmChart"
	externalArtifact = "ExternalArtifact"
)

// maxSources limits how many sources are followed from one object. Sources can include or copy one another, even in a
// cycle.
const maxSources = 100

// artifact describes the files that a source gives to the controllers.
type artifact struct {
	// Ref says where the files come from. An empty URL means this repository.
	Ref remote.Ref
	// IsPinned is set if a GitRepository asks for a tag, a commit or a range of versions.
	IsPinned bool
	// Guessed names the GitRepository if that object is not in Git. kascade then guesses that the source is this
	// repository, although it may well be another. Guessed stays "" for flux-system, which is always taken to be this one.
	Guessed string
	// Ignore has the patterns of spec.ignore.
	Ignore string
	// Sparse has the paths of spec.sparseCheckout. If there are any, Flux checks out nothing else.
	Sparse   []string
	Includes []include
	// Copies is set if an ArtifactGenerator makes the artifact. The artifact then has only the files that these operations
	// copy.
	Copies []copyOperation
}

func (a artifact) location(dir string) deploy.Location {
	return deploy.Location{Ref: a.Ref, Path: dir, IsPinned: a.IsPinned}
}

// include is an entry of a GitRepository's spec.include, which copies in a folder of another GitRepository.
type include struct {
	Source   artifact
	From, To string
}

// unknownSource is a source whose files cannot be found offline.
type unknownSource struct {
	reason string
	spec   *manifest.Node
	// folders are the folders of this repository that the source may hold.
	folders []string
}

func notInGit(id manifest.ID) *unknownSource {
	return &unknownSource{reason: fmt.Sprintf("%s is not among the objects that Git puts in this cluster; commit it, or correct the reference", id)}
}

// artifactFinder follows references from source to source.
type artifactFinder struct {
	*owner
	visited int
}

func (o *owner) artifactOf(id manifest.ID) (artifact, *unknownSource) {
	return (&artifactFinder{owner: o}).find(id)
}

// artifactWith is like [owner.artifactOf], for a caller that needs the folder dir.
//
// In a fork or a mirror, the source's URL matches none of this repository's Git remotes. The source then counts as this
// repository only if dir exists here, so a typo in dir would be reported as a repository that is not in the cache. To avoid
// that, the source that `flux bootstrap` creates gets a second test: it also counts as this repository if the path of the
// Kustomization flux-system exists here.
func (o *owner) artifactWith(id manifest.ID, dir string) (artifact, *unknownSource) {
	a, unknown := o.artifactOf(id)
	if unknown != nil || id.Kind != gitRepository || id.Name != bootstrapName || !a.location(dir).IsOnDefaultBranch() || a.isLocal(o.scope, dir) {
		return a, unknown
	}
	if bootstrap := o.scope.Lookup(manifest.ID{GroupKind: kinds.FluxKustomization, Namespace: id.Namespace, Name: id.Name}); bootstrap != nil {
		spec := bootstrap.Node().Get("spec")
		if kinds.FluxSourceOf(spec.Get("sourceRef"), id.Namespace) == id && a.isLocal(o.scope, spec.Get("path").Text()) {
			a.Ref = remote.Ref{}
		}
	}
	return a, nil
}

func (a artifact) isLocal(sources deploy.Sources, dir string) bool {
	checkout, err := sources.Checkout(a.location(dir))
	return err == nil && checkout.IsLocal
}

func (f *artifactFinder) find(id manifest.ID) (artifact, *unknownSource) {
	if f.visited++; f.visited > maxSources {
		return artifact{}, &unknownSource{reason: fmt.Sprintf("more than %d sources include or copy one another; look for a cycle at %s", maxSources, id)}
	}
	if id.Kind == externalArtifact {
		return f.generated(id)
	}
	source := f.scope.Lookup(id)
	switch {
	case id.Name == "" || id.Kind == "":
		return artifact{}, &unknownSource{reason: "the reference to the source lacks a kind or a name; set both"}
	case source == nil && id.Name == bootstrapName && (id.Kind == gitRepository || id.Kind == ociRepository):
		f.assume("%s is not in Git, and is taken to be this repository", id)
		return artifact{}, nil
	case source == nil && id.Kind == gitRepository:
		f.assume("%s is not in Git, and is taken to be this repository if its path is here", id)
		return artifact{Guessed: id.String()}, nil
	case source == nil:
		return artifact{}, notInGit(id)
	}
	spec := source.Node().Get("spec")
	if id.Kind != gitRepository && id.Kind != ociRepository {
		return artifact{}, &unknownSource{reason: fmt.Sprintf("kascade cannot read the files of %s; check them where they are written", id), spec: spec}
	}
	ref, unknown := refOf(id, spec)
	if unknown != nil {
		return artifact{}, unknown
	}
	found := artifact{Ref: ref, IsPinned: id.Kind == gitRepository && isPinned(spec.Get("ref"))}
	// Flux applies spec.ignore while it unpacks an OCI layer. With operation: copy, Flux keeps the layer as it is, so
	// spec.ignore has no effect.
	if spec.Get("layerSelector", "operation").Text() != "copy" {
		found.Ignore = spec.Get("ignore").Text()
	}
	if paths := spec.Get("sparseCheckout").Texts(); !slices.ContainsFunc(paths, deploy.HasVariable) {
		found.Sparse = paths
	}
	for _, entry := range spec.Get("include").Items() {
		id.Name = entry.Get("repository", "name").Text()
		included, unknown := f.find(id)
		if unknown != nil {
			return artifact{}, unknown
		}
		found.Includes = append(found.Includes, include{included, deploy.CleanPath(entry.Get("fromPath").Text()), deploy.CleanPath(cmp.Or(entry.Get("toPath").Text(), id.Name))})
	}
	return found, nil
}

// refOf returns the address and version that a GitRepository or an OCIRepository asks for.
func refOf(id manifest.ID, spec *manifest.Node) (remote.Ref, *unknownSource) {
	field := func(name string) string { return spec.Get("ref", name).Text() }
	ref := remote.Ref{Kind: remote.Git, URL: spec.Get("url").Text(), Layer: spec.Get("layerSelector", "mediaType").Text()}
	switch {
	case id.Kind == gitRepository:
		// With no ref, Flux checks out master, whatever the repository's default branch is.
		ref.Version = cmp.Or(field("commit"), strings.TrimPrefix(field("name"), "refs/heads/"), field("semver"), field("tag"), field("branch"), "master")
		ref.SkipSubmodules = !spec.Get("recurseSubmodules").IsTrue()
	case field("digest") != "":
		ref.Kind, ref.Version = remote.OCI, strings.TrimPrefix(field("tag")+"@"+field("digest"), "@")
	case field("semver") != "" && field("semverFilter") != "":
		return ref, &unknownSource{reason: fmt.Sprintf("%s picks its tag with semverFilter, which kascade does not follow; pin a tag", id), spec: spec}
	default:
		ref.Kind, ref.Version = remote.OCI, cmp.Or(field("semver"), field("tag"), "latest")
	}
	return ref, checkRef(id, spec, ref)
}

// isPinned reports whether a GitRepository's spec.ref asks for a tag, a commit or a range of versions. If ref.name is
// set, Flux ignores ref.semver and ref.tag. ref.name itself needs no check here, because a value such as refs/tags/v1 is
// later recognised as a tag by its prefix.
func isPinned(ref *manifest.Node) bool {
	return ref.Get("commit").Text() != "" || ref.Get("name").Text() == "" && ref.Get("semver").Text()+ref.Get("tag").Text() != ""
}

const variablesRemedy = "give its value under variables in .kascade.yaml"

func checkRef(id manifest.ID, spec *manifest.Node, ref remote.Ref) *unknownSource {
	switch {
	case ref.URL == "":
		return &unknownSource{reason: fmt.Sprintf("%s has no spec.url; set it", id), spec: spec}
	case deploy.HasVariable(ref.URL + ref.Name + ref.Version + ref.Layer):
		return &unknownSource{reason: fmt.Sprintf("the address, version or layer for %s has a variable whose value is not in Git; %s", id, variablesRemedy), spec: spec}
	}
	return nil
}

// checkVariables returns an [unknownSource] if a path still holds a ${variable}.
func checkVariables(dir string) *unknownSource {
	if before, _, found := strings.Cut(dir, "${"); found {
		return &unknownSource{reason: "the path has a variable whose value is not in Git; " + variablesRemedy, folders: []string{path.Dir(before)}}
	}
	return nil
}

// checkPath returns an [unknownSource] if kascade cannot tell which files are at a path in the artifact.
func (a artifact) checkPath(dir string) *unknownSource {
	if a.Guessed != "" && dir == "." {
		// The guess that the source is this repository is checked by finding the path here. That check proves nothing for
		// ".", which every repository has.
		return &unknownSource{reason: a.Guessed + " is not in Git, so its address is not known; commit it"}
	}
	return checkVariables(dir)
}

// describe returns a short description of a path in the artifact. version is "" unless the source is on another host.
func (a artifact) describe(sources deploy.Sources, dir string) (words, version string) {
	if a.Copies != nil {
		return dir + " in a generated artifact", ""
	}
	if a.isLocal(sources, dir) {
		return dir, ""
	}
	return fmt.Sprintf("%s in %s at %s", dir, remote.WithoutCredentials(a.Ref.URL), a.Ref.Version), a.Ref.Version
}

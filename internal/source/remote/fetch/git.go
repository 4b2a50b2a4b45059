package fetch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/git"
	"github.com/kascade/kascade/internal/source/remote"
)

// maxSubmodules limits the number of submodules of one repository, counting nested submodules too.
const maxSubmodules = 100

var shortCommit = regexp.MustCompile(`^[0-9a-fA-F]{7,39}$`)

// resolveGit finds the commit that a branch, tag or range of tags stands for.
func (f *Fetcher) resolveGit(ctx context.Context, ref remote.Ref) (content, error) {
	target, err := f.findRevision(ctx, ref)
	// The identity includes the URL. A submodule's address may be relative, so the same commit on another host may give
	// other files.
	identity := fmt.Sprintf("git %s %s submodules=%t", remote.WithoutCredentials(ref.URL), target.commit, !ref.SkipSubmodules)
	resolution := remote.Resolution{Version: target.commit, Identity: identity, Moves: target.moves}
	return content{resolution, func(folder *os.Root) error {
		c := &checkout{Fetcher: f, unpacker: f.newUnpacker(folder), skipSubmodules: ref.SkipSubmodules}
		if err := c.add(ctx, ref.URL, target, "."); err != nil {
			return err
		}
		return c.unpacker.makeLinks()
	}}, err
}

// revision is a commit, and the full name of the branch or tag that led to it, if any.
type revision struct {
	commit, name string
	moves        bool
}

func (f *Fetcher) findRevision(ctx context.Context, ref remote.Ref) (revision, error) {
	if remote.IsCommit(ref.Version) {
		return revision{commit: strings.ToLower(ref.Version)}, nil
	}
	r, remove, err := f.newBareRepository(ctx)
	if err != nil {
		return revision{}, err
	}
	defer remove()
	address, err := f.admitGit(ctx, r, ref.URL)
	if err != nil {
		return revision{}, err
	}
	wanted := cmp.Or(ref.Version, "HEAD")
	args := []string{"ls-remote", "--", address}
	if wanted != "HEAD" && !strings.HasPrefix(wanted, "refs/") {
		// Only branches and tags are listed, since a large project has far more refs for pull requests than for branches and tags.
		args = []string{"ls-remote", "--heads", "--tags", "--", address}
	}
	listing, err := r.output(ctx, args...)
	if err != nil {
		return revision{}, err
	}
	return pickRevision(listing, wanted)
}

func pickRevision(listing, wanted string) (revision, error) {
	const tagPrefix = "refs/tags/"
	commits := map[string]string{}
	var tags []string
	for line := range strings.Lines(listing) {
		commit, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		// An annotated tag is listed twice, the second time with its commit.
		name = strings.TrimSuffix(name, "^{}")
		commits[name] = commit
		if tag, isTag := strings.CutPrefix(name, tagPrefix); isTag {
			tags = append(tags, tag)
		}
	}
	for _, name := range []string{wanted, "refs/" + wanted, tagPrefix + wanted, "refs/heads/" + wanted} {
		if commit, found := commits[name]; found {
			return revision{commit, name, !strings.HasPrefix(name, tagPrefix) || !isExact(path.Base(name))}, nil
		}
	}
	if shortCommit.MatchString(wanted) {
		return revision{commit: strings.ToLower(wanted)}, nil
	}
	tag, err := choose(wanted, tags)
	if err != nil {
		return revision{}, diag.Errorf("it has no branch or tag that matches %q; correct the revision", wanted)
	}
	return revision{commits[tagPrefix+tag], tagPrefix + tag, true}, nil
}

// checkout writes a commit and its submodules into a folder. It fetches each submodule itself, so
// that every address is checked.
type checkout struct {
	*Fetcher
	unpacker       *unpacker
	skipSubmodules bool
	submodules     int
}

func (c *checkout) add(ctx context.Context, address string, target revision, dir string) error {
	r, remove, err := c.newBareRepository(ctx)
	if err != nil {
		return err
	}
	defer remove()
	commit, err := c.fetchCommit(ctx, r, address, target)
	if err != nil {
		return err
	}
	err = r.export(ctx, commit, func(stream io.Reader) error {
		return c.unpacker.unpack(stream, func(name string) string { return path.Join(dir, name) })
	})
	if err != nil || c.skipSubmodules {
		return err
	}
	submodules, err := submodulesOf(ctx, r, commit)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		if c.submodules++; c.submodules > maxSubmodules {
			return diag.Errorf("it passes the limit of %d submodules; copy the part that you need into the repository", maxSubmodules)
		}
		if err := c.add(ctx, submoduleAddress(address, s.address), revision{commit: s.commit}, path.Join(dir, s.path)); err != nil {
			return fmt.Errorf("in the submodule %s: %w", s.path, err)
		}
	}
	return nil
}

// fetchCommit fetches a commit and returns its full SHA-1. No digest check is needed, because git verifies each object as
// it arrives.
func (c *checkout) fetchCommit(ctx context.Context, r bareRepository, address string, target revision) (string, error) {
	address, err := c.admitGit(ctx, r, address)
	if err != nil {
		return "", err
	}
	if !remote.IsCommit(target.commit) && !shortCommit.MatchString(target.commit) {
		return "", diag.Errorf("%q is not the name of a SHA-1 commit; kascade cannot fetch this repository", target.commit)
	}
	if r.fetch(ctx, c.limits.download, "--depth=1", "--", address, cmp.Or(target.name, target.commit)) != nil {
		// The whole history is needed if the server refuses to send a single commit, or if the commit's SHA-1 is
		// abbreviated.
		if err := r.fetch(ctx, c.limits.download, "--", address, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
			return "", err
		}
	}
	commit, err := r.output(ctx, "rev-parse", "--verify", "--quiet", target.commit+"^{commit}")
	if err != nil || !strings.HasPrefix(commit, target.commit) {
		return "", diag.Errorf("it has no commit %s; correct the revision", target.commit)
	}
	return commit, nil
}

type submodule struct{ path, address, commit string }

// submodulesOf lists the submodules of a commit. It skips a submodule that has no url in .gitmodules, or that has update =
// none. Such a submodule stays an empty folder.
func submodulesOf(ctx context.Context, r bareRepository, commit string) ([]submodule, error) {
	tree, err := r.output(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil || !strings.Contains(tree, "\t.gitmodules\x00") {
		return nil, err
	}
	config, err := r.output(ctx, "config", "--no-includes", "--blob", commit+":.gitmodules", "--list", "-z")
	if err != nil {
		return nil, err
	}
	settings, sections := git.ParseConfig(config), map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if section, isPath := strings.CutSuffix(key, ".path"); isPath {
			sections[settings[key]] = section
		}
	}
	var found []submodule
	for entry := range strings.SplitSeq(tree, "\x00") {
		rest, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		commit, dir, _ := strings.Cut(rest, "\t")
		if address := settings[sections[dir]+".url"]; isSubmodule && address != "" && settings[sections[dir]+".update"] != "none" {
			found = append(found, submodule{dir, address, commit})
		}
	}
	return found, nil
}

package fetch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

func gitAt(address, version string) remote.Ref {
	return remote.Ref{Kind: remote.Git, URL: address, Version: version}
}

func TestGitRevisions(t *testing.T) {
	remotetest.Isolate(t)
	r := remotetest.NewGitServer(t).Repository(t, "team/app")
	untagged := r.Commit(files{"a": "untagged"})
	r.Commit(files{"a": "release"})
	r.Git("tag", "--annotate", "--message=Release", "v1.2.0")
	r.Git("branch", "stable")
	r.Commit(files{"a": "newest"})
	for version, want := range map[string]struct {
		text  string
		moves bool
	}{
		"": {"newest", true}, "stable": {"release", true}, "refs/heads/stable": {"release", true}, "1.x": {"release", true},
		"v1.2.0": {"release", false}, untagged: {"untagged", false}, untagged[:8]: {"untagged", false},
	} {
		found, resolution := fetched(t, newFetcher(t), gitAt(r.URL, version))
		assert.Equal(t, files{"a": want.text}, found, version)
		assert.Equal(t, want.moves, resolution.Moves, version)
	}
	requireRefused(t, newFetcher(t), gitAt(r.URL, "--help"), `no branch or tag that matches "--help"`)
	requireRefused(t, newFetcher(t), gitAt(r.URL, "0123456789"), "has no commit 0123456789")
	requireRefused(t, newFetcher(t), gitAt(r.URL+"-gone", ""), "git failed (")
}

func TestARepositoryChoosesNoFilterAndLinksNowhereElse(t *testing.T) {
	home := remotetest.Isolate(t)
	r := remotetest.NewGitServer(t).Repository(t, "team/app")
	testfile.Write(t, filepath.Join(home, "private"), "private")
	for name, target := range map[string]string{"inside": "a", "outside": filepath.Join(home, "private"), "up": "..", "indirect": "outside"} {
		require.NoError(t, os.Symlink(target, filepath.Join(r.Dir, name)))
	}
	const attributes = "a filter=shout export-ignore\n"
	r.Commit(files{"a": "text", ".gitattributes": attributes})
	testfile.Write(t, filepath.Join(home, "gitconfig"), "[filter \"shout\"]\nsmudge = tr a-z A-Z\n")
	found, _ := fetched(t, newFetcher(t), gitAt(r.URL, ""))
	assert.Equal(t, files{"a": "text", "inside": "text", ".gitattributes": attributes}, found)
}

func TestGitAddresses(t *testing.T) {
	for address, host := range map[string]string{
		"https://me:p%40ss@example.com:8443/a/b.git": "example.com:8443", "ssh://git@example.com/a/b": "example.com", "git@example.com:a/b.git": "example.com",
		"file:///srv/a": "", "/srv/a": "", "../a": "", "ext::true": "", "git@ext::true": "", "-u@example.com:a": "", "ssh://-o/a": "",
		"ssh://example.org%2f@example.com/a": "", "git@example.com:a@[example.org]:b": "", `https://example.org\@example.com/a`: "",
	} {
		if parsed, err := parseGitAddress(address); host == "" {
			assert.Error(t, err, address)
		} else if assert.NoError(t, err) {
			assert.Equal(t, host, parsed.Host)
		}
	}
	assert.Equal(t, "git@example.com:a/c.git", submoduleAddress("git@example.com:a/b.git", "../c.git"))
}

func TestSubmodules(t *testing.T) {
	remotetest.Isolate(t)
	server := remotetest.NewGitServer(t)
	library, app := server.Repository(t, "team/library"), server.Repository(t, "team/app")
	app.Git("update-index", "--add", "--cacheinfo", "160000,"+library.Commit(files{"a": "pinned"})+",vendor/library")
	library.Commit(files{"a": "later"})
	pointAt := func(address string) {
		app.Commit(files{".gitmodules": "[submodule \"Library.v1\"]\npath = vendor/library\nurl = " + address + "\n"})
	}

	pointAt("../library")
	found, _ := fetched(t, newFetcher(t, server.Host), gitAt(app.URL, ""))
	assert.Equal(t, "pinned", found["vendor/library/a"])

	pointAt(library.Dir)
	requireRefused(t, newFetcher(t), gitAt(app.URL, ""), "in the submodule vendor/library: kascade fetches Git repositories only from other hosts")

	pointAt("http://" + untouched(t) + "/team/library")
	requireRefused(t, newFetcher(t, server.Host), gitAt(app.URL, ""), "is not allowed")
	found, _ = fetched(t, newFetcher(t), remote.Ref{Kind: remote.Git, URL: app.URL, SkipSubmodules: true})
	assert.Len(t, found, 1)
}

func TestGitUsesTheUsersConfigAndAllowedRedirects(t *testing.T) {
	home := remotetest.Isolate(t)
	server := remotetest.NewGitServer(t)
	server.Repository(t, "team/app").Commit(files{"a": "text"})
	private := remotetest.Serve(t, remotetest.BehindLogin(server, false))
	moved := remotetest.Serve(t, redirectTo(private))
	requireRefused(t, newFetcher(t), gitAt("http://me:not-"+password+"@"+private+"/team/app", ""), "Authentication failed")

	testfile.WriteAll(t, home, files{"gitconfig": "[credential]\nhelper = store\n", ".git-credentials": "http://me:" + password + "@" + private + "\n"})
	found, _ := fetched(t, newFetcher(t, moved, private), gitAt("http://"+moved+"/team/app", ""))
	assert.Equal(t, files{"a": "text"}, found)
}

func TestAnAddressThatServesNoFileMayBeARepository(t *testing.T) {
	remotetest.Isolate(t)
	r := remotetest.NewGitServer(t).Repository(t, "team/app")
	r.Commit(files{"deploy/a": "cloned"})
	found, _ := fetched(t, newFetcher(t), remote.Ref{Kind: remote.File, URL: r.URL + "/deploy", Name: r.URL})
	assert.Equal(t, files{"deploy/a": "cloned"}, found)

	address := "http://" + remotetest.Serve(t, files{"team/app/latest": "served"}) + "/team/app"
	found, _ = fetched(t, newFetcher(t), remote.Ref{Kind: remote.File, URL: address + "/latest", Name: address})
	assert.Equal(t, files{remote.FileName: "served"}, found)
}

package fetch

import (
	"archive/tar"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

type files = remotetest.Files

const password = remotetest.Password

func newFetcher(t *testing.T, hosts ...string) *Fetcher {
	t.Helper()
	return New(&remote.Cache{Dir: t.TempDir()}, hosts)
}

// fetched fetches a reference, and returns the files that a later run would find in the cache.
func fetched(t *testing.T, f *Fetcher, ref remote.Ref) (files, remote.Resolution) {
	t.Helper()
	resolution, err := f.Fetch(t.Context(), ref)
	require.NoError(t, err)
	dir, err := (&remote.Cache{Dir: f.cache.Dir}).Open(ref)
	require.NoError(t, err)
	return testfile.ReadAll(t, dir), resolution
}

func requireRefused(t *testing.T, f *Fetcher, ref remote.Ref, message string) {
	t.Helper()
	_, err := f.Fetch(t.Context(), ref)
	require.ErrorContains(t, err, message)
	assert.NotContains(t, err.Error(), password)
	left, err := filepath.Glob(filepath.Join(f.cache.Dir, "*", "*", "*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

// untouched returns a host that fails the test if anything connects to it.
func untouched(t *testing.T) string {
	t.Helper()
	return remotetest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }))
}

func redirectTo(host string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+host+r.URL.RequestURI(), http.StatusFound)
	}
}

func chartArchive(t *testing.T, version string) string {
	t.Helper()
	return files{"db/Chart.yaml": version}.Archive(t)
}

func chartRepository(t *testing.T, versions ...string) files {
	t.Helper()
	return remotetest.ChartRepository("db", func(version string) string { return chartArchive(t, version) }, versions...)
}

func chartAt(address, version string) remote.Ref {
	return remote.Ref{Kind: remote.Chart, URL: address, Name: "db", Version: version}
}

func TestVersionsOfCharts(t *testing.T) {
	remotetest.Isolate(t)
	versions := []string{"1.2.0", "1.10.0", "1.9.0+build.1", "2.0.0", "3.0.0-rc.1"}
	registry := remotetest.NewRegistry(t)
	for _, version := range versions {
		registry.Push(t, "charts/db", strings.ReplaceAll(version, "+", "_"), chartArchive(t, version))
	}
	server := remotetest.Serve(t, http.StripPrefix("/stable", chartRepository(t, versions...)))
	for _, address := range []string{"http://" + server + "/stable", "oci://" + registry.Host + "/charts/"} {
		for wanted, version := range map[string]string{
			"1.2.0": "1.2.0", "v1.2.0": "1.2.0", "1.9.0+build.1": "1.9.0+build.1", "3.0.0-rc.1": "3.0.0-rc.1",
			"1.x": "1.10.0", ">=1.0.0 <1.10.0": "1.9.0+build.1", "": "2.0.0", "*": "2.0.0",
		} {
			found, resolution := fetched(t, newFetcher(t), chartAt(address, wanted))
			assert.Equal(t, files{"Chart.yaml": version}, found, "%s %s", address, wanted)
			assert.Equal(t, !strings.HasSuffix(wanted, version), resolution.Moves, "%s %s", address, wanted)
		}
		requireRefused(t, newFetcher(t), chartAt(address, "4.0.0"), `no version that matches "4.0.0"`)
	}
}

func TestAnIndexMayPointAtARegistry(t *testing.T) {
	remotetest.Isolate(t)
	registry := remotetest.NewRegistry(t)
	registry.Push(t, "db", "1.0.0", chartArchive(t, "pushed"))
	server := remotetest.Serve(t, files{"index.yaml": `{"entries": {"db": [{"version": "1.0.0", "urls": ["oci://` + registry.Host + `/db:1.0.0"]}]}}`})
	found, _ := fetched(t, newFetcher(t), chartAt("http://"+server, "1.0.0"))
	assert.Equal(t, files{"Chart.yaml": "pushed"}, found)
}

func TestArtifacts(t *testing.T) {
	remotetest.Isolate(t)
	registry := remotetest.NewRegistry(t)
	old := registry.Push(t, "app", "latest", files{"./deploy/a.yaml": "old"}.Archive(t))
	registry.Push(t, "app", "latest", files{"./deploy/a.yaml": "new"}.Archive(t))
	for version, want := range map[string]string{"": "new", "latest": "new", old: "old", "latest@" + old: "old"} {
		found, resolution := fetched(t, newFetcher(t), remote.Ref{Kind: remote.OCI, URL: "oci://" + registry.Host + "/app", Version: version})
		assert.Equal(t, files{"deploy/a.yaml": want}, found)
		assert.Equal(t, want == "new", resolution.Moves)
	}
}

func TestDigestsAreChecked(t *testing.T) {
	remotetest.Isolate(t)
	served := chartRepository(t, "1.0.0")
	served["db-1.0.0.tgz"] = chartArchive(t, "other")
	requireRefused(t, newFetcher(t), chartAt("http://"+remotetest.Serve(t, served), "1.0.0"), "but the index says")

	registry, archive := remotetest.NewRegistry(t), chartArchive(t, "1.0.0")
	registry.Push(t, "db", "1.0.0", archive)
	damaging := remotetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/blobs/") {
			fmt.Fprint(w, strings.Repeat("x", len(archive)))
		} else {
			registry.ServeHTTP(w, r)
		}
	}))
	requireRefused(t, newFetcher(t), chartAt("oci://"+damaging, "1.0.0"), "does not match its digest")
}

func TestArchivesAreUnpackedSafely(t *testing.T) {
	remotetest.Isolate(t)
	serve := func(archive string) remote.Ref {
		return chartAt("http://"+remotetest.Serve(t, files{"index.yaml": "entries: {db: [{version: 1.0.0, urls: [db.tgz]}]}", "db.tgz": archive}), "")
	}
	for archive, message := range map[string]string{
		files{"db/../../out": ""}.Archive(t):                       "leads outside it",
		files{`db\..\..\out`: ""}.Archive(t):                       "leads outside it",
		files{"db/values.yaml": ""}.Archive(t):                     "has no Chart.yaml",
		files{"db/big": strings.Repeat("0", 5000)}.Archive(t):      "the unpacked content passes the limit of 4.0 KiB",
		files{"db/a": "", "db/b": "", "db/c": ""}.Archive(t):       "limit of 2 files",
		files{"db/Chart.yaml": "name: db"}.Archive(t)[:30]:         "damaged",
		"<html>Sign in</html>":                                     "not a .tar.gz archive",
		strings.Repeat("an answer that goes on and on and on", 99): "the download passes the limit of 1.0 KiB",
	} {
		f := newFetcher(t)
		f.limits = limits{download: 1 << 10, unpacked: 4 << 10, files: 2}
		requireRefused(t, f, serve(archive), message)
	}
	found, _ := fetched(t, newFetcher(t), serve(files{"db/Chart.yaml": "x"}.Archive(t,
		&tar.Header{Name: "db/link", Typeflag: tar.TypeSymlink, Linkname: t.TempDir()}, &tar.Header{Name: "db/pipe", Typeflag: tar.TypeFifo})))
	assert.Equal(t, files{"Chart.yaml": "x"}, found)
}

func TestRegistryLogins(t *testing.T) {
	registry := remotetest.NewRegistry(t)
	registry.Push(t, "db", "1.0.0", chartArchive(t, "private"))
	host := remotetest.Serve(t, remotetest.BehindLogin(registry, false))
	ref := chartAt("oci://"+host, "1.0.0")
	login := func(text string) string {
		return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(text)))
	}
	for _, file := range []string{"registry.json", "docker/config.json"} {
		home := remotetest.Isolate(t)
		requireRefused(t, newFetcher(t), ref, "401 Unauthorized; check the address, or log in")
		testfile.Write(t, filepath.Join(home, file), login(password))
		requireRefused(t, newFetcher(t), ref, "cannot be read")
		testfile.Write(t, filepath.Join(home, file), login("me:"+password))
		found, _ := fetched(t, newFetcher(t), ref)
		assert.Equal(t, files{"Chart.yaml": "private"}, found)
	}
}

func TestAHelmPasswordGoesOnlyToItsRepository(t *testing.T) {
	home := remotetest.Isolate(t)
	mirror := remotetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		chartRepository(t, "1.0.0").ServeHTTP(w, r)
	}))
	host := remotetest.Serve(t, remotetest.BehindLogin(redirectTo(mirror), false))
	requireRefused(t, newFetcher(t), chartAt("http://me:not-"+password+"@"+host, ""), "401 Unauthorized")
	testfile.Write(t, filepath.Join(home, "repositories.yaml"), "repositories: [{name: own, url: 'http://"+host+"/', username: me, password: "+password+"}]")
	found, _ := fetched(t, newFetcher(t), chartAt("http://"+host, ""))
	assert.Equal(t, files{"Chart.yaml": "1.0.0"}, found)
}

func TestOnlyAllowedHostsAreConnectedTo(t *testing.T) {
	remotetest.Isolate(t)
	other := untouched(t)
	redirecting := remotetest.Serve(t, redirectTo(other))
	pointing := remotetest.Serve(t, files{"index.yaml": "entries: {db: [{version: 1.0.0, urls: ['http://" + other + "/db.tgz']}]}"})
	challenging := remotetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+other+`/token"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	refs := []remote.Ref{chartAt("http://"+pointing, ""), chartAt("oci://"+challenging, "1.0.0")}
	for _, host := range []string{other, redirecting} {
		refs = append(refs, chartAt("http://"+host, ""), chartAt("oci://"+host, "1.0.0"),
			remote.Ref{Kind: remote.File, URL: "http://" + host + "/a.yaml"}, remote.Ref{Kind: remote.Git, URL: "http://" + host + "/a/b"})
	}
	for _, ref := range refs {
		requireRefused(t, newFetcher(t, redirecting, pointing, challenging), ref, "the host "+other+" is not allowed")
	}
}

func TestHostPatterns(t *testing.T) {
	hosts := Hosts{"Example.com", "*.example.org", "example.net:443"}
	require.NoError(t, hosts.Check())
	for address, allowed := range map[string]bool{
		"https://EXAMPLE.com:8443": true, "https://a.example.com": false, "https://notexample.com": false,
		"https://a.b.example.org": true, "https://example.org": false, "https://notexample.org": false,
		"https://example.net": true, "http://example.net": false,
	} {
		parsed, err := url.Parse(address)
		require.NoError(t, err)
		assert.Equal(t, allowed, hosts.admit(parsed) == nil, address)
	}
	for _, wrong := range []string{"", "*", "https://example.com", "example.com/charts"} {
		assert.Error(t, Hosts{wrong}.Check(), wrong)
	}
}

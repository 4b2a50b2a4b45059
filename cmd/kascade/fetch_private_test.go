package main

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

const password, bearer = remotetest.Password, remotetest.Token

// servePrivately serves a handler over HTTPS, with a certificate that the system does not trust. It returns
// the server's address, and the path of a PEM file with which a client can trust the server.
func servePrivately(t *testing.T, handler http.Handler) (host, authority string) {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	authority = filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.Listener.Addr().String(), authority
}

// fetchSays runs kascade fetch, with an empty cache, on a folder that holds one kustomization. It checks the
// exit code, and that the output contains want and no credential.
func fetchSays(t *testing.T, code int, kustomization, want string) {
	t.Helper()
	dir := t.TempDir()
	testfile.Write(t, filepath.Join(dir, "kustomization.yaml"), kustomization)
	out := run(t, code, dir, "fetch", "--cache", t.TempDir())
	assert.Contains(t, out, want)
	assert.NotContains(t, out, password)
	assert.NotContains(t, out, bearer)
}

func TestFetchFromAPrivateRegistry(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the system's own store of authorities is used here, and a test may not add to it")
	}
	registry := remotetest.NewRegistry(t)
	registry.Push(t, "charts/web", "1.0.0", webChart("1.0.0").Archive(t))
	for name, withTokens := range map[string]bool{"password": false, "token": true} {
		t.Run(name, func(t *testing.T) {
			home := remotetest.Isolate(t)
			host, authority := servePrivately(t, remotetest.BehindLogin(registry, withTokens))
			uses := "helmCharts: [{name: web, version: 1.0.0, repo: 'oci://" + host + "/charts'}]"
			logIn := func(secret string) {
				login := base64.StdEncoding.EncodeToString([]byte("me:" + secret))
				testfile.Write(t, filepath.Join(home, "registry.json"), fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, login))
			}
			fetchSays(t, 1, uses, "SSL_CERT_DIR")
			t.Setenv("SSL_CERT_DIR", filepath.Dir(authority))
			fetchSays(t, 1, uses, "401 Unauthorized; check the address, or log in")
			logIn("not-" + password)
			fetchSays(t, 1, uses, "401 Unauthorized; check the address, or log in")
			logIn(password)
			fetchSays(t, 0, uses, "1 fetched")
		})
	}
}

func TestFetchFromAPrivateChartRepository(t *testing.T) {
	home := remotetest.Isolate(t)
	host, authority := servePrivately(t, remotetest.BehindLogin(webRepository(t, "1.0.0"), false))
	uses := "helmCharts: [{name: web, version: 1.0.0, repo: 'https://" + host + "'}]"
	add := func(fields string) {
		testfile.Write(t, filepath.Join(home, "repositories.yaml"), "repositories: [{name: own, url: 'https://"+host+"', "+fields+"}]")
	}
	fetchSays(t, 1, uses, "helm repo add --ca-file")
	add("caFile: " + filepath.Join(home, "repositories.yaml"))
	fetchSays(t, 1, uses, "holds no certificate")
	add("caFile: " + authority)
	fetchSays(t, 1, uses, "401 Unauthorized; check the address, or give credentials")
	add("caFile: " + authority + ", username: me, password: " + password)
	fetchSays(t, 0, uses, "1 fetched")
}

func TestFetchFromAPrivateGitServer(t *testing.T) {
	home := remotetest.Isolate(t)
	server := remotetest.NewGitServer(t)
	server.Repository(t, "vendor/web").Commit(remotetest.Files{"deploy/kustomization.yaml": "resources: [web.yaml]", "deploy/web.yaml": deploymentOf("web:1")})
	host, authority := servePrivately(t, remotetest.BehindLogin(server, false))
	uses := "resources: ['https://" + host + "/vendor/web//deploy?ref=main']"
	t.Setenv("GIT_SSL_CAINFO", "") // This variable would override sslCAInfo in Git's config.
	require.NoError(t, os.Unsetenv("GIT_SSL_CAINFO"))
	configure := func(more string) {
		testfile.Write(t, filepath.Join(home, "gitconfig"), fmt.Sprintf("[http]\nsslCAInfo = %q\n%s\n", authority, more))
	}
	fetchSays(t, 1, uses, "certificate")
	configure("")
	fetchSays(t, 1, uses, "your access")
	configure("extraHeader = Authorization: Bearer " + bearer)
	fetchSays(t, 0, uses, "1 fetched")
	testfile.Write(t, filepath.Join(home, ".git-credentials"), "https://me:"+password+"@"+host+"\n")
	configure("[credential]\nhelper = store")
	fetchSays(t, 0, uses, "1 fetched")
}

package remotetest

import (
	"crypto/sha256"
	"fmt"
	"net/http"
)

// These are the credentials that [BehindLogin] accepts.
const (
	Password = "hunter2"
	Token    = "t0ken"
)

// BehindLogin guards a server with a password. If withTokens is set, a client must first trade the password for a token,
// which needs HTTPS.
func BehindLogin(next http.Handler, withTokens bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, given, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/token" && given == Password:
			_, _ = fmt.Fprintf(w, `{"token": %q}`, Token)
		case r.Header.Get("Authorization") == "Bearer "+Token, given == Password && !withTokens:
			next.ServeHTTP(w, r)
		case withTokens:
			w.Header().Set("WWW-Authenticate", `Bearer realm="https://`+r.Host+`/token",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
}

// ChartRepository returns the files of an HTTP repository with some versions of one chart, each as NAME-VERSION.tgz.
func ChartRepository(name string, archiveOf func(version string) string, versions ...string) Files {
	served := Files{"index.yaml": "apiVersion: v1\nentries:\n  " + name + ":\n"}
	for _, version := range versions {
		file, archive := name+"-"+version+".tgz", archiveOf(version)
		served[file] = archive
		served["index.yaml"] += fmt.Sprintf("  - {version: %s, digest: %x, urls: [%s]}\n", version, sha256.Sum256([]byte(archive)), file)
	}
	return served
}

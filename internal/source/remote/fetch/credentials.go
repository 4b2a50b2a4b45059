package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/kascade/kascade/internal/diag"
)

// unreadableLogins returns the error for a credentials file that cannot be read. It leaves out the parser's message, which
// may quote a password.
func unreadableLogins(file string) error {
	return diag.Errorf("the credentials in %s cannot be read; mend or remove that file", file)
}

// newRegistryClient returns a client for OCI registries. It looks for a login from `helm registry login` first, and then
// for a login from `docker login`.
func (f *Fetcher) newRegistryClient() (*auth.Client, error) {
	helmFile := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))
	helm, err := credentials.NewStore(helmFile, credentials.StoreOptions{})
	if err != nil {
		return nil, unreadableLogins(helmFile)
	}
	var store credentials.Store = helm
	if _, noHome := os.UserHomeDir(); noHome == nil || os.Getenv("DOCKER_CONFIG") != "" {
		docker, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
		if err != nil {
			return nil, unreadableLogins("Docker's config.json")
		}
		store = credentials.NewStoreWithFallbacks(helm, docker)
	}
	client := &auth.Client{Client: f.client, Cache: auth.NewCache(), Credential: quietly(credentials.Credential(store))}
	client.SetUserAgent(userAgent)
	return client, nil
}

// quietly replaces the errors of a credential lookup, because they quote a malformed login.
func quietly(find auth.CredentialFunc) auth.CredentialFunc {
	return func(ctx context.Context, host string) (auth.Credential, error) {
		credential, err := find(ctx, host)
		if err != nil {
			return credential, diag.Errorf("your login for %s cannot be read; check your credential helper, or %s", host, registryLogin)
		}
		return credential, nil
	}
}

// helmRepository is an entry that `helm repo add` has written.
type helmRepository struct {
	URL      string `yaml:"url"`
	Username string `yaml:"username"`
	Password string `yaml:"password"`
	CertFile string `yaml:"certFile"`
	KeyFile  string `yaml:"keyFile"`
	CAFile   string `yaml:"caFile"`
	// PassCredentials also sends the password to other hosts, if the repository's index points at them.
	PassCredentials bool `yaml:"pass_credentials_all"`
}

func readHelmRepositories() ([]helmRepository, error) {
	path := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var file struct {
		Repositories []helmRepository `yaml:"repositories"`
	}
	if err != nil || yaml.Unmarshal(data, &file) != nil {
		return nil, unreadableLogins(path)
	}
	return file.Repositories, nil
}

// clientFor returns an HTTP client for a chart repository. The client uses the password and certificates that `helm repo
// add` has stored for the repository, if there are any.
func (f *Fetcher) clientFor(repository *url.URL) (*http.Client, error) {
	known, err := f.helmRepositories()
	at := slices.IndexFunc(known, func(r helmRepository) bool {
		return strings.TrimRight(r.URL, "/") == strings.TrimRight(repository.String(), "/")
	})
	if at < 0 {
		return f.client, err
	}
	entry, transport := known[at], newTransport()
	if transport.TLSClientConfig, err = entry.tlsConfig(); err != nil {
		return nil, diag.Errorf("a certificate that Helm has for it cannot be read (%w); run helm repo add again", err)
	}
	return f.newClient(roundTripper(func(request *http.Request) (*http.Response, error) {
		isOwn := request.URL.Scheme == repository.Scheme && request.URL.Host == repository.Host
		if isRedirect := request.Response != nil; entry.Username != "" && (isOwn || entry.PassCredentials && !isRedirect) {
			request = request.Clone(request.Context())
			request.SetBasicAuth(entry.Username, entry.Password)
		}
		return transport.RoundTrip(request)
	})), nil
}

func (r helmRepository) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if r.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(r.CertFile, r.KeyFile)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if r.CAFile != "" {
		authorities, err := os.ReadFile(r.CAFile)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate in PEM form", r.CAFile)
		}
	}
	return config, nil
}

package fetch

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/kascade/kascade/internal/diag"
)

const (
	userAgent = "kascade"
	// patience is how long a host may take to accept a connection, or to begin its answer.
	patience = 30 * time.Second
)

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: patience}).DialContext,
		TLSHandshakeTimeout: patience, ResponseHeaderTimeout: patience, IdleConnTimeout: patience, ForceAttemptHTTP2: true,
	}
}

// roundTripper is a function that serves as an [http.RoundTripper].
type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

// newClient returns a client that connects only to the allowed hosts. The check is in the transport, so that it also covers
// each redirect and each request for a registry's token.
func (f *Fetcher) newClient(transport http.RoundTripper) *http.Client {
	retrying := retry.NewTransport(transport)
	return &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		if err := f.hosts.admit(request.URL); err != nil {
			return nil, err
		}
		if from := request.Response; from != nil && from.Request.URL.Scheme == "https" && request.URL.Scheme != "https" {
			return nil, diag.Errorf("%s redirects from HTTPS to plain HTTP; ask its owner to mend that", from.Request.URL.Host)
		}
		return retrying.RoundTrip(request)
	})}
}

// badStatus is the error for an HTTP status other than success. It leaves out the response's body, where a server may
// repeat credentials.
type badStatus struct {
	host string
	code int
	// login says how to give credentials.
	login string
}

func (s badStatus) Error() string {
	remedy := "try again later"
	switch s.code {
	case http.StatusUnauthorized, http.StatusForbidden:
		remedy = "check the address, or " + s.login
	case http.StatusNotFound, http.StatusGone, http.StatusBadRequest:
		remedy = "check the address and the version"
	}
	return fmt.Sprintf("%s answered %d %s; %s", s.host, s.code, http.StatusText(s.code), remedy)
}

func get(ctx context.Context, client *http.Client, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, diag.Errorf("kascade cannot fetch from this sort of address; use https://, http:// or, for a chart, oci://")
	}
	request.Header.Set("User-Agent", userAgent)
	return client.Do(request)
}

// download returns what an address serves. login is the remedy if the server wants credentials.
func (f *Fetcher) download(ctx context.Context, client *http.Client, address, login string) ([]byte, error) {
	response, err := get(ctx, client, address)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, badStatus{response.Request.URL.Host, response.StatusCode, login}
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, f.limits.download+1))
	if int64(len(data)) > f.limits.download {
		return nil, tooLarge("the download", f.limits.download)
	}
	return data, err
}

func tooLarge(what string, limit int64) error {
	return diag.Errorf("%s passes the limit of %s; copy the part that you need into the repository", what, humanize.IBytes(uint64(limit)))
}

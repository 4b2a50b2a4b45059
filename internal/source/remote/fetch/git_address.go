package fetch

import (
	"context"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/diag"
)

// These patterns admit only what git and net/url are sure to read in the same way, so that the host that is checked
// is the one that is connected to. An SSH user may hold no % escape, since git decodes it before it looks for the host.
const (
	gitHost = `(?P<host>\w[\w.-]*|\[[0-9A-Fa-f:.]+\])`
	gitPath = `(?P<path>[^\s\[\]\\?#[:cntrl:]]*)`
)

var (
	gitURL = regexp.MustCompile(`^(?:https?://(?:[\w.~%+=:-]+@)?|(?:ssh|git)://(?:\w[\w.+-]*@)?)` + gitHost + `(?::\d+)?/` + gitPath + `$`)
	// scpAddress is USER@HOST:PATH. It needs the user, without which git might take the host for a transport.
	scpAddress = regexp.MustCompile(`^\w[\w.+-]*@` + gitHost + `:` + gitPath + `$`)
)

func parseGitAddress(address string) (*url.URL, error) {
	if match := scpAddress.FindStringSubmatch(address); match != nil && !strings.HasPrefix(match[2], ":") && !strings.HasPrefix(match[2], "//") {
		return &url.URL{Scheme: "ssh", Host: match[1], Path: match[2]}, nil
	}
	if gitURL.MatchString(address) {
		return url.Parse(address)
	}
	return nil, diag.Errorf("kascade fetches Git repositories only from other hosts; write the address as https://HOST/PATH, ssh://HOST/PATH or USER@HOST:PATH")
}

// admitGit checks an address, and returns the one to give to git.
func (f *Fetcher) admitGit(ctx context.Context, r bareRepository, address string) (string, error) {
	if _, err := parseGitAddress(address); err != nil || len(f.hosts) == 0 {
		return address, err
	}
	actual, err := f.admitRewritten(ctx, r, address)
	if err != nil || !strings.HasPrefix(actual.Scheme, "http") {
		return address, err
	}
	// git cannot limit its redirects to the allowed hosts. So it is told to follow none, and our own client follows them
	// here. git then gets the final address.
	const discovery = "/info/refs"
	response, err := get(ctx, f.client, actual.JoinPath(discovery).String()+"?service=git-upload-pack")
	if refused, ok := errors.AsType[refusedHost](err); ok {
		return "", refused
	}
	if err != nil {
		return address, nil //nolint:nilerr // git may have a certificate or a proxy that we lack, and otherwise says what is wrong
	}
	_ = response.Body.Close()
	if response.Request.Response == nil {
		return address, nil
	}
	final := *response.Request.URL
	final.Path, final.RawPath, final.RawQuery = strings.TrimSuffix(final.Path, discovery), "", ""
	_, err = f.admitRewritten(ctx, r, final.String())
	return final.String(), err
}

// admitRewritten checks the host that git connects to, after the insteadOf rules in the user's config.
func (f *Fetcher) admitRewritten(ctx context.Context, r bareRepository, address string) (*url.URL, error) {
	rewritten, err := r.output(ctx, "ls-remote", "--get-url", "--", address)
	if err != nil {
		return nil, err
	}
	actual, err := parseGitAddress(rewritten)
	if err != nil {
		return nil, err
	}
	return actual, f.hosts.admit(actual)
}

// submoduleAddress resolves an address that starts with ./ or ../ against that of the repository above.
func submoduleAddress(above, address string) string {
	if !strings.HasPrefix(address, "./") && !strings.HasPrefix(address, "../") {
		return address
	}
	if match := scpAddress.FindStringSubmatch(above); match != nil {
		return strings.TrimSuffix(above, match[2]) + path.Join(match[2], address)
	}
	parsed, err := url.Parse(above)
	if err != nil {
		return address
	}
	return parsed.JoinPath(address).String()
}

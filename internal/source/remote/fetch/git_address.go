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

// These patterns accept only addresses that git and net/url are sure to read in the same way. Otherwise kascade could check
// one host while git connects to another. An SSH user name may not hold a % escape, since git decodes the escape before it
// looks for the host.
const (
	gitHost = `(?P<host>\w[\w.-]*|\[[0-9A-Fa-f:.]+\])`
	gitPath = `(?P<path>[^\s\[\]\\?#[:cntrl:]]*)`
)

var (
	gitURL = regexp.MustCompile(`^(?:https?://(?:[\w.~%+=:-]+@)?|(?:ssh|git)://(?:\w[\w.+-]*@)?)` + gitHost + `(?::\d+)?/` + gitPath + `$`)
	// scpAddress matches USER@HOST:PATH. The user is required, because without it git might take the host for the name of a
	// transport, as in ext::COMMAND.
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

// admitGit checks that an address is well formed and that its host is allowed. It returns the address to pass to git.
func (f *Fetcher) admitGit(ctx context.Context, r bareRepository, address string) (string, error) {
	if _, err := parseGitAddress(address); err != nil || len(f.hosts) == 0 {
		return address, err
	}
	actual, err := f.admitRewritten(ctx, r, address)
	if err != nil || !strings.HasPrefix(actual.Scheme, "http") {
		return address, err
	}
	// git cannot limit its redirects to the allowed hosts, so it is told to follow none. kascade's own client follows the
	// redirects here, and git then gets the final address.
	const discovery = "/info/refs"
	response, err := get(ctx, f.client, actual.JoinPath(discovery).String()+"?service=git-upload-pack")
	if refused, ok := errors.AsType[refusedHost](err); ok {
		return "", refused
	}
	if err != nil {
		// git may still reach the host, through a certificate or a proxy in the user's Git config. If git fails too, the user
		// gets git's error.
		return address, nil //nolint:nilerr // the comment above says why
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

// admitRewritten applies the insteadOf rules of the user's Git config to an address, and checks that the resulting host is
// allowed.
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

// submoduleAddress resolves a submodule's address that starts with ./ or ../. above is the address of the parent
// repository.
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

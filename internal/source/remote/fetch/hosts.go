package fetch

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
)

// Hosts are the hosts that a fetch may connect to. Each is NAME or *.DOMAIN, with an optional :PORT. An empty list allows
// any host.
type Hosts []string

var hostPattern = regexp.MustCompile(`^(?:(?:\*\.)?[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::\d+)?$`)

// Check returns an error if an entry is not a valid host pattern.
func (h Hosts) Check() error {
	for _, host := range h {
		if !hostPattern.MatchString(host) {
			return diag.Errorf("%q is not a host; write it as example.com, *.example.com or example.com:8443", host)
		}
	}
	return nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418"}

// refusedHost is the error for a host that is not among the [Hosts].
type refusedHost string

func (r refusedHost) Error() string {
	return fmt.Sprintf("the host %s is not allowed; pass --allow-host %[1]s if you trust it", string(r))
}

func (h Hosts) admit(address *url.URL) error {
	name, port := strings.ToLower(address.Hostname()), cmp.Or(address.Port(), defaultPorts[address.Scheme])
	matches := func(entry string) bool {
		allowed := url.URL{Host: strings.ToLower(entry)}
		domain, isWildcard := strings.CutPrefix(allowed.Hostname(), "*")
		return cmp.Or(allowed.Port(), port) == port && (name == domain || isWildcard && strings.HasSuffix(name, domain))
	}
	if len(h) == 0 || slices.ContainsFunc(h, matches) {
		return nil
	}
	return refusedHost(address.Host)
}

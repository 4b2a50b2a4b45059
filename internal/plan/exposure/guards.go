package exposure

import (
	"slices"

	"github.com/kascade/kascade/internal/cidr"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
)

const (
	nginx = "nginx.ingress.kubernetes.io/"
	alb   = loadbalancer.ALBPrefix
)

// allowLists are the annotations that list the addresses which may connect.
var allowLists = []string{
	nginx + "whitelist-source-range", nginx + "allowlist-source-range", alb + "inbound-cidrs",
	"haproxy.org/allow-list", "haproxy.org/whitelist", "haproxy-ingress.github.io/allowlist-source-range",
	"haproxy.router.openshift.io/ip_whitelist", "haproxy.router.openshift.io/ip_allowlist",
}

// logins are the annotations that make a client prove who it is.
var logins = []string{
	nginx + "auth-url", nginx + "auth-type", nginx + "auth-tls-secret", alb + "auth-type", "haproxy.org/auth-type",
}

// switches are the annotations that choose between a public and a private address.
var switches = []struct {
	key, value string
	// opens is true if the value makes the address public, and false if the value keeps the address private.
	opens bool
}{
	{alb + "scheme", loadbalancer.InternetFacing, true},
	{"tailscale.com/funnel", "true", true},
	{"external-dns.alpha.kubernetes.io/cloudflare-proxied", "true", true},
	{"appgw.ingress.kubernetes.io/use-private-ip", "true", false},
}

// isGuard reports whether an annotation of an Ingress or route bears on who can reach it.
func isGuard(key string) bool {
	for _, s := range switches {
		if s.key == key {
			return true
		}
	}
	return key == "kubernetes.io/ingress.class" || slices.Contains(allowLists, key) || slices.Contains(logins, key)
}

func droppedGuards(before, after *manifest.Node) (notes []string) {
	was, is := valuesOf(before, allowLists), valuesOf(after, allowLists)
	added := slices.DeleteFunc(slices.Clone(is), func(text string) bool { return cidr.IsWithin(text, was...) })
	if len(was) > 0 && len(added) > 0 {
		notes = append(notes, "its allow list gains "+phrase.ListSome(added))
	} else if len(was) > 0 && len(is) == 0 {
		notes = append(notes, "it loses its allow list, so any address may connect")
	}
	if len(valuesOf(before, logins)) > 0 && len(valuesOf(after, logins)) == 0 {
		notes = append(notes, "it no longer asks clients to authenticate")
	}
	isOpened := loadbalancer.IsInternal(infrastructureOf(before)) && !loadbalancer.IsInternal(infrastructureOf(after))
	for _, s := range switches {
		isOpened = isOpened || (before.Annotation(s.key) == s.value) != s.opens && (after.Annotation(s.key) == s.value) == s.opens
	}
	if isOpened {
		notes = append(notes, "its address becomes public")
	}
	return notes
}

func valuesOf(object *manifest.Node, keys []string) (values []string) {
	for _, key := range keys {
		if value := object.Annotation(key); value != "none" {
			values = append(values, manifest.SplitAtCommasAndSpaces(value)...)
		}
	}
	return values
}

// infrastructureOf returns an object whose metadata is a Gateway's spec.infrastructure. That block holds the annotations for
// the Gateway's Service, so the result can be read as if it were the Service.
func infrastructureOf(gateway *manifest.Node) *manifest.Node {
	infrastructure := gateway.Get("spec", "infrastructure")
	if infrastructure == nil {
		return nil
	}
	return manifest.NewMap(manifest.Entry{Key: "metadata", Value: infrastructure})
}

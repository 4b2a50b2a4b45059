package cidr

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCovers(t *testing.T) {
	var allowed []netip.Prefix
	for _, text := range []string{"10.0.0.0/9", "10.128.0.0/10", "10.192.0.0/10", "192.0.2.1/32", "2001:db8::/33"} {
		allowed = append(allowed, netip.MustParsePrefix(text))
	}
	for block, want := range map[string]bool{
		"10.1.2.0/24": true, "10.0.0.0/8": true, "192.0.2.1/32": true, "2001:db8::/48": true,
		"10.0.0.0/7": false, "192.0.2.0/31": false, "0.0.0.0/0": false, "2001:db8::/32": false, "::/0": false,
	} {
		assert.Equal(t, want, Covers(allowed, netip.MustParsePrefix(block)), block)
	}
}

package rules

import (
	netutils "k8s.io/utils/net"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/unfinished"
)

// Most of this rule's findings come from the API server. The check here finds only two Services that ask for the same
// cluster IP.
var serviceAddress = &Rule{
	ID: "service-address", Severity: krm.Error,
	Summary: "A Service's IP addresses or families are not valid, or disagree",
	Fix:     "correct it, or leave cluster IPs and families for the cluster to assign",
	unit:    byFolder(unfinished.OnServiceInOtherFolder, checkAddressClashes),
}

func checkAddressClashes(r report, u *unit) {
	holders := map[string]*subject{}
	for _, s := range u.subjects {
		if !s.is(kinds.Service) {
			continue
		}
		for _, field := range clusterIPs(s) {
			ip := netutils.ParseIPSloppy(field.Node().Text())
			if ip == nil {
				continue
			}
			if holder := holders[ip.String()]; holder == nil {
				holders[ip.String()] = s
			} else if holder != s && !holder.isRepeatedBy(s) {
				r.withFix("pick another address, or leave it out to have one assigned").addf(field, "%s is taken by %s", diag.Quote(field.Node().Text()), holder)
			}
		}
	}
}

// clusterIPs returns the addresses that a Service asks for, which may be the word None.
func clusterIPs(service *subject) []manifest.Field {
	addresses := service.Root().All("spec.clusterIPs[]")
	if first := service.Get("spec", "clusterIP"); len(addresses) == 0 && first.Node().Text() != "" {
		return []manifest.Field{first}
	}
	return addresses
}

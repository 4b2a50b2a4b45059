package rules

import (
	"cmp"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/unfinished"
)

// The default of kube-apiserver's --service-node-port-range.
const firstNodePort, lastNodePort = 30000, 32767

var nodePortRange = &Rule{
	ID: "node-port-range", Severity: krm.Error,
	Summary: "A node port is outside the default range, 30000 to 32767",
	Fix:     "pick a port in the range or leave it out; disable this rule if the cluster has another range",
	object: only(kinds.Service, func(r report, s *subject) {
		for _, claim := range nodePortClaims(s) {
			if claim.number < firstNodePort || claim.number > lastNodePort {
				r.addf(claim.field, "node port %d is not between %d and %d", claim.number, firstNodePort, lastNodePort)
			}
		}
	}),
}

var nodePortClash = &Rule{
	ID: "node-port-clash", Severity: krm.Error,
	Summary: "A node port is asked for twice, by one Service or by two",
	Fix:     "pick another port, or leave it out to have one assigned",
	unit: byFolder(unfinished.OnServiceInOtherFolder, func(r report, u *unit) {
		holders := map[int64]*subject{}
		for _, s := range u.subjects {
			if !s.is(kinds.Service) {
				continue
			}
			for _, claim := range nodePortClaims(s) {
				switch holder := holders[claim.number]; {
				case holder == nil:
					holders[claim.number] = s
				case holder == s:
					r.addf(claim.field, "node port %d is taken by another port of this Service", claim.number)
				case !holder.isRepeatedBy(s):
					r.addf(claim.field, "node port %d is taken by %s", claim.number, holder)
				}
			}
		}
	}),
}

type nodePortClaim struct {
	field  manifest.Field
	number int64
}

// nodePortClaims returns the node ports that a Service asks the allocator for. The allocator
// ignores protocols. Entries with the same port, such as 53/TCP and 53/UDP, may share a node port, which is then claimed once.
func nodePortClaims(s *subject) []nodePortClaim {
	if !hasNodePorts(s) {
		return nil
	}
	var claims []nodePortClaim
	shared := map[int64]int64{}
	for _, entry := range s.Get("spec", "ports").Items() {
		port, _ := entry.Node().Get("port").Int()
		if number, _ := entry.Node().Get("nodePort").Int(); number != 0 && number != shared[port] {
			shared[port] = cmp.Or(shared[port], number)
			claims = append(claims, nodePortClaim{entry.Get("nodePort"), number})
		}
	}
	field := s.Get("spec", "healthCheckNodePort")
	if number, _ := field.Node().Int(); number != 0 && needsHealthCheck(s) {
		claims = append(claims, nodePortClaim{field, number})
	}
	return claims
}

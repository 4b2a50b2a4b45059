package routerservicetype

import (
	"net/netip"
	"strings"

	"github.com/kascade/kascade/internal/cidr"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
)

const rangesKey = "loadBalancerSourceRanges"

func rangesField(service *manifest.Object) manifest.Field { return service.Get("spec", rangesKey) }

// allowList returns the source ranges that apply if spec.loadBalancerSourceRanges has the given value, and the field
// that they come from. If that value is empty, they come from the Service's annotation.
func allowList(service *manifest.Object, value *manifest.Node) (manifest.Field, []string) {
	_ = rangesField(service).Texts() // Reading the field reports a malformed list, which must not be mistaken for a missing one.
	if ranges := value.Texts(); len(ranges) > 0 {
		return rangesField(service), ranges
	}
	return annotationField(service, loadbalancer.SourceRangesAnnotation), loadbalancer.AnnotatedRanges(service.Node())
}

// restrict copies the cluster's allowedCIDRBlocks to the loadBalancerSourceRanges of a public router.
func (r router) restrict() {
	blocks := r.cluster.AllowedCIDRBlocks()
	if len(blocks.Texts()) == 0 {
		return
	}
	switch have := typeOf(r.service); {
	case have == nodePort:
		r.run.Because(reason.UnenforcedCIDRs).Warnf(r.typeField(),
			"a NodePort Service does not enforce the allowedCIDRBlocks of %s; enforce them in a firewall in front of the nodes", r.parent)
	case have != loadBalancer || r.isInternal():
	case r.mayAllow(blocks):
		r.run.Write(r.parent, rangesField(r.service), manifest.NewStrings(blocks.Texts()...))
	default:
		r.run.Keep(rangesField(r.service))
	}
}

// authoredRanges returns spec.loadBalancerSourceRanges as a person wrote it, before this step or one in a kustomize
// base changed it.
func (r router) authoredRanges() *manifest.Node {
	if was, recorded := r.run.Overwritten(rangesField(r.service)); recorded && r.run.FromSources() {
		return was
	}
	return r.run.Original(rangesField(r.service))
}

// mayAllow reports whether the cluster's CIDR blocks may be written to the Service. It adds an error for each block
// that is invalid, or that lets in more than the list which the Service's author wrote.
func (r router) mayAllow(blocks manifest.Field) bool {
	list, ranges := allowList(r.service, r.authoredRanges())
	var allowed []netip.Prefix
	for _, text := range ranges {
		if prefix, err := parseBlock(text); err == nil {
			allowed = append(allowed, prefix)
		}
	}
	ok := true
	for _, block := range blocks.Items() {
		prefix, err := parseBlock(block.Text())
		if err != nil {
			r.run.Errorf(block, "%q is not a CIDR block; write it as in 192.0.2.0/24", block.Text())
			ok = false
		} else if len(ranges) > 0 && !r.spec.DropSourceRanges && !cidr.Covers(allowed, prefix) {
			r.run.Because(reason.WouldWiden).Errorf(list,
				"%s allows %s, which would widen this allow-list; make the two agree, or set dropSourceRanges", r.parent, prefix)
			ok = false
		}
	}
	return ok
}

func parseBlock(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
	return prefix.Masked(), err
}

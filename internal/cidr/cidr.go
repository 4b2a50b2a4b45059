// Package cidr compares ranges of IP addresses.
package cidr

import (
	"net/netip"
	"slices"
)

// Covers reports whether every address of block is in one of the allowed prefixes. Several prefixes may cover
// it together, as 10.0.0.0/9 and 10.128.0.0/9 cover 10.0.0.0/8. An invalid prefix holds no address.
func Covers(allowed []netip.Prefix, block netip.Prefix) bool {
	overlapping := slices.DeleteFunc(slices.Clone(allowed), func(p netip.Prefix) bool { return !p.Overlaps(block) })
	if len(overlapping) == 0 {
		return false
	}
	if slices.ContainsFunc(overlapping, func(p netip.Prefix) bool { return p.Bits() <= block.Bits() }) {
		return true
	}
	lower, upper := halves(block.Masked())
	return Covers(overlapping, lower) && Covers(overlapping, upper)
}

func halves(block netip.Prefix) (lower, upper netip.Prefix) {
	bits, address := block.Bits(), block.Addr().AsSlice()
	address[bits/8] |= 0x80 >> (bits % 8)
	middle, _ := netip.AddrFromSlice(address)
	return netip.PrefixFrom(block.Addr(), bits+1), netip.PrefixFrom(middle, bits+1)
}

// IsWithin is like [Covers], for CIDR blocks or single addresses that are given as text. If narrow is neither, it is
// within the ranges only if one of them is the same text.
func IsWithin(narrow string, ranges ...string) bool {
	prefixes := make([]netip.Prefix, len(ranges))
	for i, text := range ranges {
		prefixes[i] = parseRange(text)
	}
	return slices.Contains(ranges, narrow) || Covers(prefixes, parseRange(narrow))
}

func parseRange(text string) netip.Prefix {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text) // Text that is no range gives an invalid prefix.
	return prefix
}

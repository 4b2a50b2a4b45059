package apiserver

import (
	"cmp"

	"github.com/kascade/kascade/internal/manifest"
)

// Problem is one thing that the server says about a manifest. It holds no Secret data.
type Problem struct {
	Cause Cause
	// Path leads to the field at fault, which may be absent from the manifest. It is empty for the whole object.
	Path manifest.Path
	// IsOfKey is set if the field's key is at fault, and not its value.
	IsOfKey bool
	Message string
	// Remedy is empty where there is only general advice. See [Problem.Advice].
	Remedy string
}

// Cause is the kind of a problem.
type Cause uint8

// The causes.
const (
	Invalid Cause = iota
	Missing
	Forbidden
	Repeated
	NotFound
	// Mismatch is a selector that does not match its own template.
	Mismatch
	// Generated is a selector or label of a Job that differs from what Kubernetes generates.
	Generated
	TooLong

	NotServed
	UnknownField
	// NeedsQuotes is a number or boolean where a string is needed. WrongType is any other value that does not fit a scalar
	// field, such as a word where a number is needed.
	NeedsQuotes
	WrongType
	// WrongShape is a value of the wrong shape, such as a list where a map is needed.
	WrongShape
	// NotMergeable is a list whose items server-side apply cannot tell apart.
	NotMergeable

	PodSecurity
	OverQuota
	OutOfRange
	DeniedByPolicy
)

// IsOfDecoding reports whether the server meets the problem while it reads a manifest, before any validation.
func (c Cause) IsOfDecoding() bool { return c >= NotServed && c <= WrongShape }

// IsAbsence reports whether the problem is that a field, or something that a field names, is not there.
func (c Cause) IsAbsence() bool { return c == Missing || c == NotFound }

var generalAdvice = map[Cause]string{
	Missing:   "add it",
	Forbidden: "remove it, or change the field that rules it out",
	Repeated:  "give each item its own, or remove the repeat",
	NotFound:  "define it, or correct the name",
	TooLong:   "shorten it",
}

// Advice returns the problem's Remedy. If that is empty, it returns general advice for the problem's cause.
func (p Problem) Advice() string {
	return cmp.Or(p.Remedy, generalAdvice[p.Cause], "change it to meet that rule")
}

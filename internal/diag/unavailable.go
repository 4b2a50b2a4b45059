package diag

// Unavailable is the error for input that is not wrong, but that kascade may not or cannot get: it
// needs the network, a program, a key or a cluster.
type Unavailable struct {
	Diagnostic
	// Version is the one that was asked for, if the input is on another host.
	Version string
	// IsInPlace is set if only a value is missing and its placeholder stays in the objects. They can then still be compared.
	IsInPlace bool
	// Digest, if set, is a hash of everything that the missing input depends on. Equal digests mean equal input.
	Digest string
	// IsStep is set if what is missing is a function that edits objects, and not a source of them.
	IsStep bool
}

// UnavailableAt returns such an error about a place in the input. The format is as for [Format].
func UnavailableAt(at Position, format string, args ...any) *Unavailable {
	return &Unavailable{Diagnostic: *ErrorAt(at, format, args...)}
}

// OfVersion sets the version that was asked for.
func (u *Unavailable) OfVersion(version string) *Unavailable {
	u.Version = version
	return u
}

// InPlace notes that the objects keep a placeholder for the missing value.
func (u *Unavailable) InPlace() *Unavailable {
	u.IsInPlace = true
	return u
}

// AsStep notes that what is missing is a step of a pipeline.
func (u *Unavailable) AsStep() *Unavailable {
	u.IsStep = true
	return u
}

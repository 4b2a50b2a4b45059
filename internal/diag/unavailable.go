package diag

// Unavailable is the error for input that is not wrong, but that kascade cannot get or is not allowed to get. For
// example, the input needs the network, another program, a decryption key or a cluster.
type Unavailable struct {
	Diagnostic
	// Version identifies the missing content, if it is stored elsewhere. It is a chart's version or a Git object ID,
	// for example.
	Version string
	// IsInPlace is set if only one value is missing, and the objects keep a placeholder for it. Such objects can still
	// be compared.
	IsInPlace bool
	// Digest, if set, is a hash of everything that the missing input depends on. Equal digests mean equal input.
	Digest string
	// IsStep is set if kascade could not run a function that edits objects, as opposed to a source that gives them.
	IsStep bool
}

// UnavailableAt returns an [Unavailable] about a place in the input. The format reads "cause; remedy", as in [Format].
func UnavailableAt(at Position, format string, args ...any) *Unavailable {
	return &Unavailable{Diagnostic: *ErrorAt(at, format, args...)}
}

// OfVersion sets Version, and returns u.
func (u *Unavailable) OfVersion(version string) *Unavailable {
	u.Version = version
	return u
}

// InPlace sets IsInPlace, and returns u.
func (u *Unavailable) InPlace() *Unavailable {
	u.IsInPlace = true
	return u
}

// AsStep sets IsStep, and returns u.
func (u *Unavailable) AsStep() *Unavailable {
	u.IsStep = true
	return u
}

package diag

import "errors"

// Locate gives the position to each diagnostic in err that names no file. See [Split] for how an error holds several.
func Locate(err error, at Position) error {
	return Relocate(err, func(file string) bool { return file == "" }, at)
}

// Relocate gives the position to each diagnostic in err whose file passes isIn. An [Unavailable] keeps its type. err
// itself is not changed, since it may be cached and returned to other callers too.
func Relocate(err error, isIn func(file string) bool, at Position) error {
	if unavailable, ok := errors.AsType[*Unavailable](err); ok {
		if joined, isJoined := errors.AsType[joinedError](err); isJoined {
			var parts []error
			for _, part := range joined.Unwrap() {
				parts = append(parts, Relocate(part, isIn, at))
			}
			return errors.Join(parts...)
		}
		if !isIn(unavailable.File) {
			return err
		}
		moved := *unavailable
		moved.Position = at
		return &moved
	}
	faults, anyMoved := Split(err), false
	for i, fault := range faults {
		if isIn(fault.File) {
			moved := *fault
			moved.Position, faults[i], anyMoved = at, &moved, true
		}
	}
	if !anyMoved {
		return err
	}
	return Join(faults)
}

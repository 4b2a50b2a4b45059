package diag

import "errors"

// Locate gives a position to the faults of an error that have none.
func Locate(err error, at Position) error {
	return Relocate(err, func(file string) bool { return file == "" }, at)
}

// Relocate gives a new position to each of an error's faults whose file passes isIn. An [Unavailable] keeps its type.
// Relocate edits a copy, since builds share their errors.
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

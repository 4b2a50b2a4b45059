package manifest

import "github.com/kascade/kascade/internal/diag"

// These limits on input bound the time and memory that a hostile file can cost.
const (
	// MaxDocumentBytes is the largest size of one document, or of one item of a YAML ResourceList.
	MaxDocumentBytes = 32 << 20
	// MaxInputBytes is the largest size of all the input to one run. The code that reads the files must enforce it.
	MaxInputBytes = 2<<30 - 1
	// MaxDepth is the number of levels to which values may nest.
	MaxDepth = 500
)

const (
	tooLarge = "the document is over the limit of 32 MiB for one document; split it into several"
	tooDeep  = "values are nested past the limit of 500 levels; flatten them"
	tooMany  = "aliases expand past the limit of 10 values or 200 bytes for each byte of the document; use fewer aliases"
	// tooManyInAll is the message for [inputLimit], and tooMany is the message for [documentLimit].
	tooManyInAll = "aliases expand past the limit of one million values or 32 MiB in all, plus 1 value or 10 bytes for each byte of input; use fewer aliases"
)

// InputTooLarge returns the error for the file that takes the input past MaxInputBytes.
func InputTooLarge(path string) *Error {
	return diag.ErrorAt(Position{File: path}, "the input is over the limit of 2 GiB in all; process it in parts")
}

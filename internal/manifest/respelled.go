package manifest

// QuoteTheSource is the message for a field for which [Field.SpellingIsLost] is true.
const QuoteTheSource = "the value is not a string, and kustomize may have respelled it (0420 arrives as 272); quote it in the source"

// MarkRespelled notes that the object has been through kustomize, which rewrites unquoted numbers. For example, 0420
// becomes 272.
func (o *Object) MarkRespelled() { o.source.respelled = true }

// Respelled reports whether kustomize may have changed the spelling of the object's numbers.
func (o *Object) Respelled() bool { return o.source.respelled }

// SpellingIsLost reports whether the value is a number or boolean that has been through kustomize. A caller that needs
// a string cannot use its text, which may not be what the author wrote.
func (f Field) SpellingIsLost() bool {
	kind := f.Node().Kind()
	return (kind == Number || kind == Bool) && f.object.Respelled()
}

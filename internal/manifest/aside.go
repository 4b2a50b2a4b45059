package manifest

// Aside is a key and a value that kascade attaches to an object for its own use. For example, an Aside marks each object
// that came from a chart's crds folder. Unlike an annotation, an Aside is never written out. A [Pack] carries an object's
// asides to another process.
type Aside struct{ Key, Value string }

// Asides returns what was added with [Object.AddAside], oldest first. Keys may repeat.
func (o *Object) Asides() []Aside { return o.asides }

// AddAside attaches data to the object, and to the clones that are made of it from then on.
func (o *Object) AddAside(aside Aside) { o.asides = append(o.asides, aside) }

// Package compat uses every Go name that the first release exports from functions/..., as another module would.
// That includes the fields and methods of the internal types that those names expose.
//
// The compiler is the test: if this package does not build, a change has broken the released Go API.
// Nothing imports the package, and none of it runs.
//
// Another module cannot name an internal type, and neither does this package. Each such type is a
// type parameter, inferred from the field or signature that exposes it. So an internal type may move, get
// another name, become an alias or gain members without breaking this package.
//
// `make released` writes the other files from the released commit.
package compat

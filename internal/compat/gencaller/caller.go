package main

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/distinct"
)

// file is one generated file, which uses the API of one package.
type file struct {
	imports map[string]string // names by path
	body    strings.Builder
}

// caller writes Go code that uses the released API, starting at the public packages and following every type that they
// expose. For each type it declares a variable that points to the type. It also declares a generic function whose
// constraints and parameters spell out the type's methods and fields.
type caller struct {
	files    map[string]*file
	file     *file
	internal map[string]*types.Package // by name
	queue    []*types.TypeName
	seen     map[*types.TypeName]bool
}

func callerOf(public []*types.Package) map[string]*file {
	c := &caller{files: map[string]*file{}, internal: map[string]*types.Package{}, seen: map[*types.TypeName]bool{}}
	for _, pkg := range public {
		c.open(pkg)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				c.use(object)
			}
		}
	}
	for i := 0; i < len(c.queue); i++ {
		c.useType(c.queue[i])
	}
	return c.files
}

func (c *caller) open(pkg *types.Package) {
	if c.files[pkg.Name()] == nil {
		c.files[pkg.Name()] = &file{imports: map[string]string{}}
	}
	c.file = c.files[pkg.Name()]
}

func (c *caller) printf(format string, args ...any) { fmt.Fprintf(&c.file.body, format, args...) }

func isInternal(pkg *types.Package) bool { return strings.HasPrefix(pkg.Path(), module+"internal/") }

// identifier returns the name that the generated code uses for an object, such as krmResult for krm.Result. For an internal
// type, this is the name of its type parameter.
func identifier(object types.Object) string { return object.Pkg().Name() + object.Name() }

func variable(name *types.TypeName) string { return identifier(name) + "Value" }

func (c *caller) qualifier(pkg *types.Package) string {
	if isInternal(pkg) {
		c.internal[pkg.Name()] = pkg
		return "#" + pkg.Name()
	}
	c.file.imports[pkg.Path()] = pkg.Name()
	return pkg.Name()
}

// internalName finds the names that qualifier has marked.
var internalName = regexp.MustCompile(`#(\w+)\.(\w+)`)

// spell returns the text of a type, with a type parameter in place of each internal type. It also returns those internal
// types.
func (c *caller) spell(t types.Type) (text string, internal []*types.TypeName) {
	text = types.TypeString(t, c.qualifier)
	for _, match := range internalName.FindAllStringSubmatch(text, -1) {
		internal = append(internal, c.internal[match[1]].Scope().Lookup(match[2]).(*types.TypeName))
	}
	return internalName.ReplaceAllString(text, "$1$2"), distinct.Union(internal)
}

// check is a generated generic function and a call of it. The call compiles only as long as the released API is kept.
type check struct {
	typeParameters, parameters, arguments []string
	internal                              []*types.TypeName
}

// expose returns the text of an expression's type. For each internal type in it that has not been met yet,
// it also declares a variable whose type the compiler infers from the expression.
func (c *caller) expose(k *check, expression string, t types.Type) string {
	text, internal := c.spell(t)
	k.internal = distinct.Union(k.internal, internal)
	var parameters []string
	for _, name := range internal {
		parameters = append(parameters, identifier(name))
	}
	for _, name := range internal {
		if !c.seen[name] {
			c.seen[name], c.queue = true, append(c.queue, name)
			c.printf("\nfunc %[1]sIn[%[2]s any](%[3]s) *%[1]s { return nil }\n\nvar %[4]s = %[1]sIn(%[5]s)\n",
				identifier(name), strings.Join(parameters, ", "), text, variable(name), expression)
		}
	}
	return text
}

// pass adds a parameter of the given type to the check, with the expression as its argument.
func (c *caller) pass(k *check, name, expression string, t types.Type) {
	k.parameters = append(k.parameters, name+" "+c.expose(k, expression, t))
	k.arguments = append(k.arguments, expression)
}

func (c *caller) write(object types.Object, k *check) {
	for _, name := range k.internal {
		if name != object {
			k.typeParameters = append(k.typeParameters, identifier(name)+" any")
			k.parameters = append(k.parameters, "_ *"+identifier(name))
			k.arguments = append(k.arguments, variable(name))
		}
	}
	lines := func(items []string) string { return "\n" + strings.Join(items, ",\n") + ",\n" }
	c.printf("\nfunc use_%s", identifier(object))
	if len(k.typeParameters) > 0 {
		c.printf("[%s]", lines(k.typeParameters))
	}
	c.printf("(%s) {\n}\n\nfunc _() {\nuse_%s(%s)\n}\n", lines(k.parameters), identifier(object), lines(k.arguments))
}

// use generates the code that uses one exported name of a public package.
func (c *caller) use(object types.Object) {
	name, k := c.qualifier(object.Pkg())+"."+object.Name(), &check{}
	switch object := object.(type) {
	case *types.TypeName:
		if !object.IsAlias() {
			c.queue = append(c.queue, object)
			c.printf("\nvar %s *%s\n", variable(object), name)
			return
		}
		c.pass(k, "_", "new("+name+")", types.NewPointer(types.Unalias(object.Type())))
	case *types.Const:
		// If the constant's value changes, the map has the key false twice, which does not compile.
		c.printf("\nvar _ = map[bool]bool{false: false, %s == %s: true}\n", name, object.Val().ExactString())
		c.pass(k, "_", "new("+name+")", types.NewPointer(types.Default(object.Type())))
	case *types.Var:
		c.pass(k, "_", "&"+name, types.NewPointer(object.Type()))
	default:
		c.pass(k, "_", name, object.Type())
	}
	c.write(object, k)
}

package main

import (
	"fmt"
	"go/types"
	"strings"
)

// useType generates the code that uses a type's methods, fields and underlying type.
func (c *caller) useType(name *types.TypeName) {
	c.open(name.Pkg())
	t, self := name.Type(), identifier(name)
	k := &check{parameters: []string{"_ Pointer"}, arguments: []string{variable(name)}}

	var ofValue []string
	if types.Comparable(t) {
		ofValue = append(ofValue, "comparable")
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		c.useFields(k, name, underlying)
	case *types.Interface:
	default:
		// Go's type inference matches a named type with its underlying type, such as []T, so the compiler can infer T.
		ofValue = append(ofValue, "~"+c.expose(k, "*"+variable(name), underlying))
	}

	ofPointer := []string{"*" + self}
	valueMethods := types.NewMethodSet(t)
	for method := range valueMethods.Methods() {
		ofValue = append(ofValue, c.method(k, name, method)...)
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if valueMethods.Lookup(method.Obj().Pkg(), method.Obj().Name()) == nil {
			ofPointer = append(ofPointer, c.method(k, name, method)...)
		}
	}
	k.typeParameters = []string{constrained(self, ofValue), constrained("Pointer", ofPointer)}
	c.write(name, k)
}

func constrained(parameter string, elements []string) string {
	if len(elements) == 0 {
		return parameter + " any"
	}
	return fmt.Sprintf("%s interface {\n%s\n}", parameter, strings.Join(elements, "\n"))
}

// method returns a method's signature as it is written in an interface. It returns nothing for an unexported method.
func (c *caller) method(k *check, owner *types.TypeName, method *types.Selection) []string {
	if !method.Obj().Exported() {
		return nil
	}
	name := method.Obj().Name()
	signature := c.expose(k, "(*"+variable(owner)+")."+name, method.Type())
	return []string{name + strings.TrimPrefix(signature, "func")}
}

// useFields generates the code that uses a struct's exported fields, including those promoted from embedded structs.
func (c *caller) useFields(k *check, owner *types.TypeName, fields *types.Struct) {
	var visit func(*types.Struct)
	visit = func(s *types.Struct) {
		for field := range s.Fields() {
			if found, _, _ := types.LookupFieldOrMethod(owner.Type(), true, nil, field.Name()); field.Exported() && found == field {
				c.pass(k, field.Name(), "&"+variable(owner)+"."+field.Name(), types.NewPointer(field.Type()))
			}
			if inner, isStruct := pointee(field.Type()).Underlying().(*types.Struct); field.Embedded() && isStruct {
				visit(inner)
			}
		}
	}
	visit(fields)
	if isInternal(owner.Pkg()) {
		return
	}

	// A literal cannot set a promoted field, so moving a field into an embedded struct breaks callers.
	c.printf("\nvar _ = %s.%s{\n", c.qualifier(owner.Pkg()), owner.Name())
	for field := range fields.Fields() {
		if field.Exported() {
			c.printf("%[1]s: %[2]s.%[1]s,\n", field.Name(), variable(owner))
		}
	}
	c.printf("}\n")
}

func pointee(t types.Type) types.Type {
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		return pointer.Elem()
	}
	return t
}

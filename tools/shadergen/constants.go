package main

import (
	"fmt"
	"go/ast"
	exact "go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math/bits"
	"os"
	"regexp"
	"strings"
)

// constant is an exported whole number in a Go file.
type constant struct {
	pkg, name string
	kind      string // its type's name, if it has one
	value     uint64
	comment   string // at the end of its line
}

func (c constant) isKeyBit() bool { return c.kind == "PipelineKey" && bits.OnesCount64(c.value) == 1 }

// constantsIn returns the constants of some files, in order.
func constantsIn(paths ...string) (list []constant, err error) {
	for _, path := range paths {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		// A file alone has errors, but none that its constants depend on.
		pkg, _ := (&types.Config{Error: func(error) {}}).Check("", files, []*ast.File{file}, nil)
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			if c, ok := pkg.Scope().Lookup(spec.Names[0].Name).(*types.Const); ok && c.Exported() && c.Val().Kind() == exact.Int {
				value, _ := exact.Uint64Val(c.Val())
				list = append(list, constant{file.Name.Name, c.Name(), c.Type().String(), value, strings.TrimSpace(spec.Comment.Text())})
			}
		}
	}
	return list, nil
}

var keyEnum = regexp.MustCompile(`(?m)(^    RC_KEY_.*\n)+`)

// withKeyBits returns the C header, with the bits that a Go file declares.
func withKeyBits(header, source string) (string, error) {
	text, err := os.ReadFile(header)
	if err != nil {
		return "", err
	}
	all, err := constantsIn(source)
	var enum string
	for _, c := range all {
		if c.isKeyBit() {
			enum += fmt.Sprintf("    RC_%s = 1 << %d,", upper(c.name), bits.TrailingZeros64(c.value))
			if c.comment != "" {
				enum += " /* " + c.comment + " */"
			}
			enum += "\n"
		}
	}
	return keyEnum.ReplaceAllLiteralString(string(text), enum), err
}

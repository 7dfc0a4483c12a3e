// Command version prints the version that rendercap gets when it is built from this tree.
package main

import (
	"fmt"

	"rendercap/internal/buildinfo"
)

func main() { fmt.Println(buildinfo.Version()) }

//go:build wine

package platform

import (
	_ "unsafe" // for linkname

	"golang.org/x/sys/windows"
)

// Wine 8 refuses the call with which os.RemoveAll and os.Root delete, in a way that
// keeps Go from trying its older one. This switch of Go's selects that. Linking to it
// needs -checklinkname=0, so only tools/windows.sh gives the tag.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() {
	deleteTheOldWay = windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

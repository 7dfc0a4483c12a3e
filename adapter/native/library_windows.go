package native

import (
	"debug/pe"
	"fmt"
	"io"

	"golang.org/x/sys/windows"
)

// openLibrary looks for what the library needs beside it, and never in the working folder.
func openLibrary(path, symbol string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR|windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return 0, err
	}
	address, _ := windows.GetProcAddress(library, symbol) // 0 if it is absent
	return address, nil
}

// checkLibrary leaves a file that is cut short to Windows, which refuses it.
func checkLibrary(file io.ReaderAt, _ int64) error {
	if _, err := pe.NewFile(file); err != nil {
		return fmt.Errorf("it is not a DLL, or is damaged: %w", err)
	}
	return nil
}

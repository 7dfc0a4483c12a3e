package program

import "os"

// killGroup is never reached, since no program is run on Windows.
func killGroup(*os.Process) {}

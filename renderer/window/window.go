// Package window opens a desktop window through GLFW. The build tag headless
// leaves GLFW, and with it every X library, out of the program.
package window

// Options describe a new window.
type Options struct {
	Title string
	// Width and Height are in pixels.
	Width, Height int
}

const tryCapture = "`rendercap capture` renders without one"

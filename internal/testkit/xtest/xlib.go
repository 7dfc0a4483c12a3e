package xtest

// What xdotool cannot do: read pixels, and act as a window manager does.

/*
#cgo LDFLAGS: -lX11
#include <stdlib.h>
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

// Xlib's own handler would end the process.
static int ignore(Display *d, XErrorEvent *e) { return 0; }

static void prepare(void) {
	XInitThreads();
	XSetErrorHandler(ignore);
}

static XImage *grab(Display *d, Window w) {
	XWindowAttributes a;
	XGrabServer(d); // so that the size holds
	XImage *image = XGetWindowAttributes(d, w, &a) ? XGetImage(d, w, 0, 0, a.width, a.height, AllPlanes, ZPixmap) : NULL;
	XUngrabServer(d);
	return image;
}

static void release(XImage *image) { XDestroyImage(image); }

static void askToClose(Display *d, Window w) {
	XEvent e = {.xclient = {
		.type = ClientMessage, .window = w, .message_type = XInternAtom(d, "WM_PROTOCOLS", False),
		.format = 32, .data.l = {XInternAtom(d, "WM_DELETE_WINDOW", False), CurrentTime},
	}};
	XSendEvent(d, w, False, NoEventMask, &e);
}

static void setState(Display *d, Window w, long state) {
	Atom name = XInternAtom(d, "WM_STATE", False);
	long value[] = {state, None};
	XChangeProperty(d, w, name, name, 32, PropModeReplace, (unsigned char *)value, 2);
}
*/
import "C"

import (
	"fmt"
	"image"
	"unsafe"
)

func init() { C.prepare() }

// connect returns a connection. Closing it waits until the display has obeyed.
func (d *Display) connect() *C.Display {
	d.t.Helper()
	name := C.CString(d.name)
	defer C.free(unsafe.Pointer(name))
	connection := C.XOpenDisplay(name)
	if connection == nil {
		d.t.Fatalf("cannot connect to the display %s", d.name)
	}
	return connection
}

func (w *Window) connected(do func(*C.Display, C.Window)) {
	w.t.Helper()
	d := w.connect()
	defer C.XCloseDisplay(d)
	do(d, C.Window(w.ID))
}

// SetDPI sets the density for programs that start later. 96 is a scale of 1.
func (d *Display) SetDPI(dpi int) {
	connection, text := d.connect(), fmt.Appendf(nil, "Xft.dpi: %d\n", dpi)
	defer C.XCloseDisplay(connection)
	C.XChangeProperty(connection, C.XDefaultRootWindow(connection), C.XA_RESOURCE_MANAGER, C.XA_STRING, 8,
		C.PropModeReplace, (*C.uchar)(&text[0]), C.int(len(text)))
}

// Pixels returns what the window shows, without the pointer.
func (w *Window) Pixels() (img *image.NRGBA) {
	w.t.Helper()
	w.connected(func(d *C.Display, id C.Window) {
		x := C.grab(d, id)
		if x == nil {
			w.t.Fatal("the window is gone, or is not all on the screen")
		}
		defer C.release(x)
		img = &image.NRGBA{
			Pix:    C.GoBytes(unsafe.Pointer(x.data), x.bytes_per_line*x.height),
			Stride: int(x.bytes_per_line), Rect: image.Rect(0, 0, int(x.width), int(x.height)),
		}
	})
	for p := img.Pix; len(p) > 0; p = p[4:] { // from BGRX
		p[0], p[2], p[3] = p[2], p[0], 255
	}
	return img
}

// Close asks the window to close, as its close button does.
func (w *Window) Close() {
	w.connected(func(d *C.Display, id C.Window) { C.askToClose(d, id) })
}

// Blur takes the focus from the window.
func (w *Window) Blur() {
	w.connected(func(d *C.Display, _ C.Window) { C.XSetInputFocus(d, C.None, C.RevertToNone, C.CurrentTime) })
}

// Minimize hides the window, as its minimise button does.
func (w *Window) Minimize() {
	w.connected(func(d *C.Display, id C.Window) {
		C.XUnmapWindow(d, id)
		C.setState(d, id, C.IconicState)
	})
}

// Restore undoes Minimize.
func (w *Window) Restore() {
	w.connected(func(d *C.Display, id C.Window) {
		C.XMapWindow(d, id)
		C.setState(d, id, C.NormalState)
	})
	w.Focus()
}

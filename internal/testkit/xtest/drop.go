package xtest

// The source's side of the XDND protocol, which a file manager would speak.

/*
#include <stdlib.h>
#include <string.h>
#include <X11/Xlib.h>

static void tell(Display *d, Window to, const char *type, Window from, long first, long second) {
	XEvent e = {.xclient = {
		.type = ClientMessage, .window = to, .message_type = XInternAtom(d, type, False),
		.format = 32, .data.l = {from, first, second},
	}};
	XSendEvent(d, to, False, NoEventMask, &e);
}

static void offer(Display *d, Window to, int x, int y) {
	Window from = XCreateSimpleWindow(d, DefaultRootWindow(d), 0, 0, 1, 1, 0, 0, 0), child;
	XSetSelectionOwner(d, XInternAtom(d, "XdndSelection", False), from, CurrentTime);
	XTranslateCoordinates(d, to, DefaultRootWindow(d), x, y, &x, &y, &child);
	tell(d, to, "XdndEnter", from, 5L << 24, XInternAtom(d, "text/uri-list", False));
	tell(d, to, "XdndPosition", from, 0, x << 16 | y);
	tell(d, to, "XdndDrop", from, 0, CurrentTime);
}

// deliver answers a request for the list, and reports whether the drop is over.
static int deliver(Display *d, const char *list) {
	while (XPending(d)) {
		XEvent e;
		XNextEvent(d, &e);
		if (e.type == ClientMessage && e.xclient.message_type == XInternAtom(d, "XdndFinished", False)) return 1;
		if (e.type != SelectionRequest) continue;
		XSelectionRequestEvent r = e.xselectionrequest;
		XChangeProperty(d, r.requestor, r.property, r.target, 8, PropModeReplace, (const unsigned char *)list, strlen(list));
		XEvent done = {.xselection = {
			.type = SelectionNotify, .requestor = r.requestor, .selection = r.selection,
			.target = r.target, .property = r.property, .time = r.time,
		}};
		XSendEvent(d, r.requestor, False, NoEventMask, &done);
	}
	return 0;
}
*/
import "C"

import (
	"image"
	"net/url"
	"time"
	"unsafe"
)

// Drop drops files, by their absolute paths, on a pixel of the window. It
// returns at once, since the test may be the one that runs the window.
func (w *Window) Drop(at image.Point, paths ...string) {
	w.t.Helper()
	var uris string
	for _, path := range paths {
		uris += (&url.URL{Scheme: "file", Path: path}).String() + "\r\n"
	}
	d := w.connect()
	C.offer(d, C.Window(w.ID), C.int(at.X), C.int(at.Y))
	done := make(chan struct{})
	w.t.Cleanup(func() { <-done }) // before the display ends
	go func() {
		defer close(done)
		defer C.XCloseDisplay(d)
		list := C.CString(uris)
		defer C.free(unsafe.Pointer(list))
		for C.deliver(d, list) == 0 && w.t.Context().Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
	}()
}

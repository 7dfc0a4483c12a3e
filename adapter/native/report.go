package native

// #include "rendercap_adapter.h"
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"rendercap/adapter"
)

// maxMessages is the most validation messages that one call can report.
const maxMessages = 256

// call runs one of the library's functions on the engine's thread, keeps the
// messages that it reports, and turns its failure into an error.
func (e *engine) call(step string, function func(*C.rc_report) C.rc_status) error {
	report := C.rc_report{size: C.sizeof_rc_report, message_capacity: maxMessages, messages: &e.inbox[0]}
	var status C.rc_status
	e.calls <- func() { status = function(&report) }
	<-e.done

	err := e.keepMessages(int(report.message_count))
	switch cause := prose(report.error[:]); {
	case status == C.RC_OK:
	case status != C.RC_FAILED:
		err = fmt.Errorf("it returned the status %d; want RC_OK or RC_FAILED", status)
	case cause == "":
		err = errors.New("it failed, and gave no cause")
	default:
		err = errors.New(cause)
	}
	if err != nil {
		return e.fail(step, err)
	}
	return nil
}

var severities = map[C.uint32_t]adapter.Severity{
	C.RC_SEVERITY_WARNING: adapter.SeverityWarning, C.RC_SEVERITY_ERROR: adapter.SeverityError,
}

func (r *running) keepMessages(n int) error {
	if n > len(r.inbox) {
		return fmt.Errorf("it reported %d messages; there is room for %d", n, len(r.inbox))
	}
	defer clear(r.inbox[:n])
	for i := range r.inbox[:n] {
		raw := &r.inbox[i]
		var read reader
		m := adapter.Message{Severity: severities[raw.severity], ID: read.label("id", raw.id[:]), Text: prose(raw.text[:])}
		if m.Severity == "" {
			return fmt.Errorf("message %d has the severity %d; want RC_SEVERITY_WARNING or RC_SEVERITY_ERROR", i, raw.severity)
		}
		if read.err != nil {
			return fmt.Errorf("message %d: %w", i, read.err)
		}
		r.messages = append(r.messages, m)
	}
	return nil
}

func (r *running) takeMessages() []adapter.Message {
	messages := r.messages
	r.messages = nil
	return messages
}

// reader reads a library's strings, and keeps the first fault among them.
type reader struct{ err error }

// label returns a string that must end within its field and be printable.
func (r *reader) label(name string, field []C.char) string {
	text, ended := cut(field)
	switch {
	case r.err != nil:
	case !ended:
		r.err = fmt.Errorf("the %s fills its %d bytes; want a zero byte at its end", name, len(field))
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		r.err = fmt.Errorf("the %s is %q; want printable UTF-8", name, text)
	}
	return text
}

// prose returns free text, which may have been cut in mid-character to fit.
func prose(field []C.char) string {
	text, _ := cut(field)
	return strings.ToValidUTF8(text, "\uFFFD")
}

// cut returns what a field holds before its first zero byte, and whether it has one.
func cut(field []C.char) (text string, ended bool) {
	before, _, ended := bytes.Cut(unsafe.Slice((*byte)(unsafe.Pointer(&field[0])), len(field)), []byte{0})
	return string(before), ended
}

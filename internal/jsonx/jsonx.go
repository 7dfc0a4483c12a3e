// Package jsonx decodes JSON that people write, and reports its faults by
// line, column and JSON pointer, in words that name no Go type.
package jsonx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Error is a fault in a JSON text.
type Error struct {
	Line, Column int    // from 1; a column counts characters
	Pointer      string // RFC 6901; empty for the whole text
	Cause        string

	err error
}

// Error returns "line:column: pointer: cause", ready to follow "file:".
func (e *Error) Error() string {
	if e.Pointer == "" {
		return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause)
	}
	return fmt.Sprintf("%d:%d: %s: %s", e.Line, e.Column, oneLine(e.Pointer), e.Cause)
}

// Unwrap returns the decoder's error, which holds any that a type's own
// unmarshal method returned.
func (e *Error) Unwrap() error { return e.err }

// Unmarshal decodes data, less a UTF-8 byte-order mark, into v. A fault in the
// text is an *Error.
func Unmarshal(data []byte, v any, opts ...json.Options) error {
	data = TrimBOM(data)
	return Explain(Decode(data, v, opts...), data)
}

// Strict is Unmarshal that also rejects unknown keys.
func Strict(data []byte, v any, opts ...json.Options) error {
	return Unmarshal(data, v, json.JoinOptions(opts...), json.RejectUnknownMembers(true))
}

// TrimBOM drops a leading UTF-8 byte-order mark.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// NewDecoder reads a stream, less a UTF-8 byte-order mark.
func NewDecoder(r io.Reader) *jsontext.Decoder {
	text := bufio.NewReader(r)
	if first, _, _ := text.ReadRune(); first != '\ufeff' {
		_ = text.UnreadRune() // fails only if the stream is empty
	}
	return jsontext.NewDecoder(text)
}

// WriteIndented writes a report that people read too, with U+FFFD for any byte of
// a text that is not UTF-8. It writes nothing if v cannot be encoded.
func WriteIndented(w io.Writer, v any) error {
	data, err := json.Marshal(v, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// In puts a file's name before an error from decoding it. It keeps nil.
func In(file string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%w", file, err)
}

// OnLine places an error from decoding line n alone in its file. It keeps nil.
func OnLine(n int, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Line = n
	}
	return err
}

// Explain turns an error from decoding data into an *Error. Any other error,
// and nil, comes back as it is.
//
// An unmarshal method may decode a part of the text on its own, with this
// package or with json: the pointers are joined, and the place is the one in
// data.
func Explain(err error, data []byte) error {
	var f fault
	if !f.follow(err) {
		return err
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		f.cause = "the text is UTF-16; save it as UTF-8"
	}
	data = TrimBOM(data)
	offset := int(min(max(f.offset, 0), int64(len(data))))
	if !f.syntax {
		if at, ok := locate(data, f.pointer, f.atKey); ok {
			offset = at
		}
	}
	e := place(data, offset, string(f.pointer), f.cause)
	e.err = err
	return e
}

// Rescan returns the syntax error in the value that text begins with, as an
// *Error, or else streamed. A decoder that reads a stream loses keys from its
// error's pointer when it refills its buffer.
func Rescan(streamed error, text []byte, opts ...jsontext.Options) error {
	if _, err := jsontext.NewDecoder(bytes.NewBuffer(text), opts...).ReadValue(); err != nil {
		return Explain(err, text)
	}
	return streamed
}

// At returns an *Error at the value that pointer names in data, for a fault
// found after decoding. If there is no such value, the place is that of its
// nearest ancestor.
func At(data []byte, pointer, cause string) *Error {
	data = TrimBOM(data)
	for p := jsontext.Pointer(pointer); ; p = p.Parent() {
		if offset, ok := locate(data, p, false); ok || p == "" {
			return place(data, offset, pointer, cause)
		}
	}
}

// fault is what a chain of decoder errors comes to.
type fault struct {
	pointer jsontext.Pointer
	offset  int64
	cause   string
	syntax  bool // offset is exact, and the text cannot be walked
	atKey   bool // the fault is the key, not its value
}

// follow adds err and the errors nested in it, and reports whether err came
// from a decoder.
func (f *fault) follow(err error) bool {
	for ; err != nil; err = errors.Unwrap(err) {
		switch e := err.(type) { //nolint:errorlint // the chain is walked here, outermost first
		case *json.SemanticError:
			f.pointer += e.JSONPointer
			f.offset += e.ByteOffset
			f.atKey = e.Err == json.ErrUnknownName //nolint:errorlint // only this link's own cause
			f.cause = semanticCause(e)
			f.follow(e.Err)
			return true
		case *jsontext.SyntacticError:
			f.pointer += e.JSONPointer
			f.offset += e.ByteOffset
			f.syntax = true
			f.cause = syntaxCause(e)
			if e.Err != nil && e.Err.Error() == "exceeded max depth" { // the library exports no such error
				f.pointer, f.cause = "", "the JSON is nested past the limit of 10000 levels"
			}
			return true
		case *Error:
			if e.err == nil {
				f.pointer += jsontext.Pointer(e.Pointer)
				f.cause = e.Cause
				return true
			}
		}
	}
	return false
}

func syntaxCause(e *jsontext.SyntacticError) string {
	switch {
	case errors.Is(e.Err, io.ErrUnexpectedEOF):
		return "the JSON ends too soon"
	case errors.Is(e.Err, jsontext.ErrDuplicateName):
		return fmt.Sprintf("the key %q appears twice", e.JSONPointer.LastToken())
	case e.Err == nil:
		return "invalid JSON"
	}
	return oneLine(e.Err.Error())
}

// locate returns the offset at which the value that p names begins, or its key.
func locate(data []byte, p jsontext.Pointer, atKey bool) (int, bool) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	next := func() int {
		return len(data) - len(bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n,:"))
	}
	key := next()
	for want := range p.Tokens() {
		open, err := dec.ReadToken()
		kind := open.Kind()
		if err != nil || kind != '{' && kind != '[' {
			return 0, false
		}
		for i := 0; ; i++ {
			if k := dec.PeekKind(); k == '}' || k == ']' {
				return 0, false
			}
			key = next()
			name := jsontext.Int(int64(i))
			if kind == '{' {
				if name, err = dec.ReadToken(); err != nil {
					return 0, false
				}
			}
			if name.String() == want {
				break
			}
			if dec.SkipValue() != nil {
				return 0, false
			}
		}
	}
	if atKey {
		return key, true
	}
	return next(), true
}

func place(data []byte, offset int, pointer, cause string) *Error {
	before := data[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &Error{
		Line:    bytes.Count(before, []byte("\n")) + 1,
		Column:  utf8.RuneCount(line) + 1,
		Pointer: pointer,
		Cause:   cause,
	}
}

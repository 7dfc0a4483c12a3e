package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture/check"
)

// Isolation judges each rule in a process of its own, so that a library that
// crashes, exits or hangs fails that rule and no other.
type Isolation struct {
	// Command returns the command line of a process that calls [Answer].
	Command func(rule, answerFile string) []string
	// Timeout is how long one rule may take.
	Timeout time.Duration
}

// answer is what Judge returned in the other process. It travels in a file, since
// a library may print what it likes.
type answer struct {
	Result      check.Result
	Error       string
	Environment bool // Error is an *adapter.EnvironmentError
}

// Answer judges a rule for an [Isolation].
func Answer(rule string, open Factory, answerFile string) error {
	result, err := Judge(rule, open)
	a := answer{Result: result}
	if err != nil {
		a.Error = err.Error()
		_, a.Environment = errors.AsType[*adapter.EnvironmentError](err)
	}
	data, err := json.Marshal(a, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return os.WriteFile(answerFile, data, 0o600)
}

// Judge is as the function [Judge].
func (i Isolation) Judge(ctx context.Context, rule string) (check.Result, error) {
	file, err := os.CreateTemp("", "rendercap-check")
	if err != nil {
		return check.Result{}, &adapter.EnvironmentError{Err: err}
	}
	defer os.Remove(file.Name())
	defer file.Close()

	limited, cancel := context.WithTimeout(ctx, i.Timeout)
	defer cancel()
	args := i.Command(rule, file.Name())
	cmd := exec.CommandContext(limited, args[0], args[1:]...)
	var said lastWords
	cmd.Stderr, cmd.WaitDelay = &said, time.Second
	err = cmd.Run()

	var a answer
	switch {
	case ctx.Err() != nil:
		return a.Result, ctx.Err()
	case cmd.ProcessState == nil && limited.Err() == nil:
		return a.Result, &adapter.EnvironmentError{Err: err}
	case err != nil && limited.Err() != nil:
		return failure(rule, "it hangs", fmt.Sprintf("no answer after %v", i.Timeout)), nil
	case !cmd.ProcessState.Success() || json.UnmarshalRead(file, &a) != nil:
		cause := fmt.Sprintf("%s%v; --rule %s runs this in one process, for a debugger", said.cause(), cmd.ProcessState, rule)
		return failure(rule, "it ends the process", cause), nil
	case a.Environment:
		return a.Result, adapter.Environmentf("%s", a.Error)
	case a.Error != "":
		return a.Result, errors.New(a.Error)
	}
	return a.Result, nil
}

// lastWords keeps the end of what a process writes.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	const keep = 256 << 10
	*w = append(*w, p...)
	*w = (*w)[max(0, len(*w)-keep):]
	return len(p), nil
}

// cause returns the line in which Go's runtime names a fatal signal or error.
func (w lastWords) cause() string {
	for line := range strings.Lines(string(w)) {
		for _, prefix := range []string{"SIG", "Exception 0x", "panic: ", "fatal error: "} {
			if strings.HasPrefix(line, prefix) {
				return strings.TrimSpace(line) + ", "
			}
		}
	}
	return ""
}

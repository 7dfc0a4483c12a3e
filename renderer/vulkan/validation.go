package vulkan

import (
	"log/slog"
	"slices"
	"sync"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// messageLog gathers validation messages. The layer raises them inside the
// call at fault, so those gathered since the last frame belong to this one.
type messageLog struct {
	mu       sync.Mutex
	messages []adapter.Message
}

func (l *messageLog) add(isError bool, id, text string) {
	m := adapter.Message{Severity: adapter.SeverityWarning, ID: id, Text: text}
	if isError {
		m.Severity = adapter.SeverityError
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.messages = append(l.messages, m)
}

// forget drops the messages of some rules.
func (l *messageLog) forget(ids []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.messages = slices.DeleteFunc(l.messages, func(m adapter.Message) bool { return slices.Contains(ids, m.ID) })
}

func (l *messageLog) take() []adapter.Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := l.messages
	l.messages = nil
	return messages
}

// listener returns what turns validation on, or nil to leave it off.
func (l *messageLog) listener(mode adapter.Validation) (vk.Listener, error) {
	if mode == adapter.ValidationOff {
		return nil, nil
	}
	layers, err := vk.Layers()
	switch {
	case err != nil:
		return nil, explain(err)
	case slices.Contains(layers, vk.ValidationLayer):
		return l.add, nil
	case mode == adapter.ValidationOn:
		return nil, adapter.Environmentf("validation is required, but %s is missing; %s", vk.ValidationLayer, layerCure)
	}
	slog.Warn("running without validation: " + vk.ValidationLayer + " is missing; " + layerCure)
	return nil, nil
}

//go:build !headless

package window

import "github.com/go-gl/glfw/v3.3/glfw"

func (w *window) Gamepad() map[string]float32 {
	if !w.state.Focused {
		return nil
	}
	for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
		if pad := joystick.GetGamepadState(); pad != nil {
			return controls(pad)
		}
	}
	return nil
}

// controls gives a pad's state the names and ranges of [GamepadControls].
func controls(pad *glfw.GamepadState) map[string]float32 {
	values := map[string]float32{}
	for i, v := range pad.Axes {
		switch glfw.GamepadAxis(i) {
		case glfw.AxisLeftY, glfw.AxisRightY:
			v = -v
		case glfw.AxisLeftTrigger, glfw.AxisRightTrigger:
			v = (v + 1) / 2
		}
		values[padAxes[i]] = v
	}
	for i, action := range pad.Buttons {
		if action == glfw.Press {
			values[padButtons[i]] = 1
		}
	}
	return values
}

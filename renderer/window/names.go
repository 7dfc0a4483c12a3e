package window

import (
	"maps"
	"slices"
	"strings"

	"rendercap/adapter/screen"
)

// keyNames is by GLFW's key codes, which are part of its ABI. They are written
// out so that a headless build knows the names too.
var keyNames = func() map[int]screen.Key {
	names := map[int]screen.Key{}
	for first, run := range map[int]string{
		' ': "space", '\'': "apostrophe", ',': "comma minus period slash 0 1 2 3 4 5 6 7 8 9",
		';': "semicolon", '=': "equal", '`': "grave_accent",
		'A': "a b c d e f g h i j k l m n o p q r s t u v w x y z left_bracket backslash right_bracket",
		256: "escape enter tab backspace insert delete right left down up page_up page_down home end",
		280: "caps_lock scroll_lock num_lock print_screen pause",
		290: "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12",
		320: "kp_0 kp_1 kp_2 kp_3 kp_4 kp_5 kp_6 kp_7 kp_8 kp_9 kp_decimal kp_divide kp_multiply kp_subtract kp_add kp_enter kp_equal",
		340: "left_shift left_control left_alt left_super right_shift right_control right_alt right_super menu",
	} {
		for i, name := range strings.Fields(run) {
			names[first+i] = screen.Key(name)
		}
	}
	return names
}()

// These are in GLFW's order.
var (
	mouseButtons = [...]screen.Key{screen.MouseLeft, screen.MouseRight, screen.MouseMiddle}
	padAxes      = [...]string{"left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"}
	padButtons   = [...]string{
		"a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start", "guide",
		"left_thumb", "right_thumb", "dpad_up", "dpad_right", "dpad_down", "dpad_left",
	}
)

// Keys lists the keys and mouse buttons that a window reports.
func Keys() []screen.Key {
	return append(slices.Sorted(maps.Values(keyNames)), mouseButtons[:]...)
}

// GamepadControls lists the controls of a gamepad, in the Xbox layout. A stick's
// axis runs from -1 to 1, x right and y up; a trigger or button from 0 to 1.
func GamepadControls() []string { return slices.Concat(padAxes[:], padButtons[:]) }

package adapter

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// Particle is a soft, unlit disc that faces the camera.
type Particle struct {
	// Position is in world space, and Size is the diameter, both in metres.
	Position mgl32.Vec3
	Size     float32
	// Previous and PreviousSize held one frame ago; a new particle has its present ones.
	Previous     mgl32.Vec3
	PreviousSize float32
	// Color is linear and premultiplied. An alpha of 0 adds light and hides nothing.
	Color mgl32.Vec4
}

// Effect says what one emitter, drawn or not, has done since the frame before.
type Effect struct {
	Object scene.ObjectID
	// Instance counts the emitters that the object's id has had, from 1.
	Instance int
	// Time is the emitter's age, in seconds.
	Time float64
	// Events lists the kinds of the ops that reached it, in order.
	Events []string
	// Emitted counts the particles born, and RandomCalls the numbers drawn for them.
	Emitted, RandomCalls int
	Alive                int
	// RandomState is the generator's state afterwards.
	RandomState uint64
}

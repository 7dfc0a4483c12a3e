package serve

import (
	"errors"
	"fmt"

	"rendercap/scene"
)

// checkCameras refuses a request's cameras unless each can have its frame.
func (s *session) checkCameras(cameras []scene.SetCamera) error {
	r := s.live.Renderer
	switch left := s.live.Frames - r.NextFrame(); {
	case cameras == nil:
		return nil
	case len(cameras) == 0:
		return errors.New(`"cameras" is empty; leave it out for a frame from the scene's camera`)
	case s.pace != nil:
		return errors.New(`"cameras" needs lockstep, since a free-running renderer draws from the scene's camera`)
	case s.live.Frames > 0 && len(cameras) > left:
		return fmt.Errorf("%d cameras need a frame each, but the run has %d left", len(cameras), left)
	}
	for i := range cameras {
		c := s.live.Camera().With(&cameras[i])
		if err := c.Check(); err != nil {
			return fmt.Errorf("camera %d: %w", i, err)
		}
		if c.Parent != 0 && r.Scene().Object(c.Parent) == nil {
			return fmt.Errorf("camera %d: its parent, object %d, does not exist", i, c.Parent)
		}
	}
	return nil
}

// camera returns that of a request's frame i, or nil for the scene's.
func (r *request) camera(i int) *scene.SetCamera {
	if r == nil || r.cameras == nil {
		return nil
	}
	return &r.cameras[i]
}

// frames returns how many a request is for. A nil one is for one, which gets no answer.
func (r *request) frames() int {
	if r == nil {
		return 1
	}
	return max(len(r.cameras), 1)
}

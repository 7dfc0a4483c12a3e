package vulkan

import (
	"errors"
	"time"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// acquireTimeout keeps a hidden window, which may give no image, from holding up the caller.
const acquireTimeout = 100 * time.Millisecond

// extentRules are one rule, as older and newer layers name it. It is broken,
// through no fault of ours, if the window is resized between asking for its size and
// creating the swapchain.
var extentRules = []string{"VUID-VkSwapchainCreateInfoKHR-imageExtent-01274", "VUID-VkSwapchainCreateInfoKHR-pNext-07781"}

// swapchain is a window's images. It is made on first use, and again when stale.
type swapchain struct {
	vk.SwapchainInfo
	handle vk.Swapchain
	images []screenImage
	free   vk.Semaphore // signalled when the image acquired may be drawn
	stale  bool

	// acquiring, if set, can fail an acquisition. Tests make the swapchain out of date with it.
	acquiring func() error
}

type screenImage struct {
	image
	framebuffer vk.Framebuffer
	drawn       vk.Semaphore
}

// passInfo describes the pass that draws on the swapchain's images.
func (s *swapchain) passInfo() vk.PassInfo {
	return vk.PassInfo{Samples: 1, Colors: [vk.MaxColors]vk.Attachment{adapter.Color: {Format: s.Format, Load: vk.Overwrite}}}
}

// acquire returns the index of the image to draw in a window of a size in
// pixels, or -1 if the window has none to give now.
func (s *swapchain) acquire(e *Engine, width, height int) (int, error) {
	for range 2 {
		// Some drivers never report a resize, so the sizes are compared too.
		if s.handle == 0 || s.stale || width != s.Width || height != s.Height {
			if err := s.rebuild(e, width, height); err != nil || s.stale {
				return -1, err
			}
		}
		var index int
		var err error
		if s.acquiring != nil {
			err = s.acquiring()
		}
		if err == nil {
			index, err = e.gpu.Acquire(s.handle, s.free, acquireTimeout)
		}
		switch {
		case errors.Is(err, vk.Timeout), errors.Is(err, vk.NotReady):
			return -1, nil
		case !errors.Is(err, vk.OutOfDate):
			return index, s.note(err)
		}
		s.stale = true
	}
	return -1, nil
}

// note returns err, unless it only says that the swapchain is stale.
func (s *swapchain) note(err error) error {
	if errors.Is(err, vk.Suboptimal) || errors.Is(err, vk.OutOfDate) {
		s.stale = true
		return nil
	}
	return err
}

// rebuild leaves the swapchain stale if the window has no area.
func (s *swapchain) rebuild(e *Engine, width, height int) (err error) {
	g := &e.gpu
	s.stale = true
	if err := e.settle(); err != nil { // Drain has no timeout
		return err
	}
	if err := g.Drain(); err != nil {
		return err
	}
	if s.Width, s.Height, err = g.SurfaceSize(width, height); err != nil || s.Width == 0 || s.Height == 0 {
		return err
	}
	if s.Format, err = g.SurfaceFormat(); err != nil {
		return err
	}
	handle, err := g.CreateSwapchain(s.SwapchainInfo, s.handle)
	e.log.forget(extentRules) // the size was the surface's own, and may even be so again by now
	s.destroy(g)
	if err != nil {
		return s.note(err)
	}
	s.handle = handle
	if err := s.adoptImages(e); err != nil {
		return err
	}
	s.free, err = g.CreateSemaphore()
	s.stale = false
	return err
}

func (s *swapchain) adoptImages(e *Engine) error {
	g := &e.gpu
	pass, err := e.renderPass(s.passInfo())
	if err != nil {
		return err
	}
	handles, err := g.SwapchainImages(s.handle)
	if err != nil {
		return err
	}
	s.images = make([]screenImage, len(handles))
	for i, h := range handles {
		im := &s.images[i]
		im.handle, im.Format, im.last = h, s.Format, make([]vk.Access, 1)
		if im.view, err = g.CreateImageView(h, im.ImageInfo, nil); err != nil {
			return err
		}
		if im.framebuffer, err = g.CreateFramebuffer(pass, []vk.ImageView{im.view}, s.Width, s.Height); err != nil {
			return err
		}
		if im.drawn, err = g.CreateSemaphore(); err != nil {
			return err
		}
	}
	return nil
}

// destroy needs a drained queue.
func (s *swapchain) destroy(g *gpu) {
	for i := range s.images {
		im := &s.images[i]
		g.Destroy(im.framebuffer, im.view, im.drawn)
	}
	g.Destroy(s.free, s.handle)
	s.handle, s.images, s.free = 0, nil, 0
}

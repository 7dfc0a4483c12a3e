//go:build !headless

package window

// The calls for which the Go binding will not do. It panics on some errors and
// only logs others, a missing display among them, and it returns a surface as a
// pointer that is no longer valid.

/*
#include <stddef.h>
#include <vulkan/vulkan.h>

typedef struct GLFWwindow GLFWwindow;
typedef void (*GLFWerrorfun)(int, const char *);
GLFWerrorfun glfwSetErrorCallback(GLFWerrorfun);
int glfwGetError(const char **description);
int glfwInit(void);
VkResult glfwCreateWindowSurface(VkInstance, GLFWwindow *, const VkAllocationCallbacks *, VkSurfaceKHR *);

static VkResult createSurface(void *instance, void *window, uint64_t *surface) {
	return glfwCreateWindowSurface(instance, window, NULL, (VkSurfaceKHR *)surface);
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"rendercap/adapter"
)

// start starts GLFW, and leaves its errors for lastError to collect.
func start() (ok bool) {
	C.glfwSetErrorCallback(nil)
	return C.glfwInit() != 0
}

// lastError returns and clears this thread's latest GLFW error.
func lastError() error {
	var text *C.char
	if C.glfwGetError(&text) == 0 {
		return nil
	}
	return errors.New(C.GoString(text))
}

func (w *window) CreateSurface(instance unsafe.Pointer) (uint64, error) {
	var surface C.uint64_t
	if result := C.createSurface(instance, w.glfw.Handle(), &surface); result != C.VK_SUCCESS {
		return 0, adapter.Environmentf("Vulkan cannot draw to the window (%v); %s", lastError(), tryCapture)
	}
	return uint64(surface), nil
}

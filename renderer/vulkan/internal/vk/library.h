// Opens the Vulkan loader and finds its symbols, on each system.
#pragma once

#ifdef _WIN32
#include <windows.h>
#define LOADER_NAME "vulkan-1.dll"
#define openLibrary(name) LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
#define dlsym(library, name) (void (*)(void)) GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define LOADER_NAME "libvulkan.so.1"
#define openLibrary(name) dlopen(name, RTLD_NOW | RTLD_LOCAL)
#endif

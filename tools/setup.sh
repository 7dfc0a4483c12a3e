#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that a purpose needs and the machine lacks.
set -euo pipefail

usage() {
  cat <<'TEXT'
Usage: tools/setup.sh [--dry-run] PURPOSE...

  build    C and C++ compilers, the Vulkan headers and the Draco library
  window   the X11 and GL headers that GLFW is built with
  run      the Vulkan loader, the lavapipe driver and the validation layers
  shaders  the GLSL compiler
  packages lintian, git and the programs that tools/distcheck.sh runs
  test     the outside tools that tests compare against, and an X server with xdotool
  python   Python with numpy and pip, for the tests of tools/python
  node     Node and npm, for the tests that run glTF optimisers
  bench    f3d, and an X server for it
  dist     the tools that make a .deb
  windows  the compilers for Windows, and what fetches Draco's source and packs a zip
  wine     Wine, and an X server for it

--dry-run names the missing packages and installs nothing.
TEXT
}

say() { echo "setup: $*" >&2; }

dry_run=false
wanted=()
for argument in "$@"; do
  case $argument in
    build) wanted+=(gcc g++ libc6-dev libvulkan-dev libdraco-dev) ;;
    window) wanted+=(libx11-dev libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev libgl-dev) ;;
    run) wanted+=(libvulkan1 mesa-vulkan-drivers vulkan-validationlayers) ;;
    shaders) wanted+=(glslc) ;;
    packages) wanted+=(lintian git draco xvfb xauth vulkan-tools) ;;
    test) wanted+=(draco openexr openimageio-tools ffmpeg chromium firefox-esr xvfb xauth xdotool groff-base
      vulkan-tools mesa-utils libgl1-mesa-dri vkd3d-demos gfxreconstruct) ;;
    python) wanted+=(python3 python3-numpy python3-pip python3-setuptools python3-wheel) ;;
    node) wanted+=(nodejs npm) ;;
    bench) wanted+=(f3d xvfb xauth) ;;
    dist) wanted+=(dpkg-dev) ;;
    windows) wanted+=(gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 dpkg-dev zip) ;;
    wine) wanted+=(wine wine64 xvfb xauth) ;;
    --dry-run) dry_run=true ;;
    -h | --help) usage; exit 0 ;;
    *) say "unknown purpose '$argument'; see tools/setup.sh --help"; exit 2 ;;
  esac
done
if ((${#wanted[@]} == 0)); then
  usage >&2
  exit 2
fi

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
  say "this is not Debian or Ubuntu; going on as if it has their: ${wanted[*]}"
  exit 0
fi

native=$(dpkg --print-architecture)
missing=()
for package in "${wanted[@]}"; do
  state=$(dpkg-query --show --showformat '${db:Status-Status}' "$package:$native" "$package:all" 2>/dev/null || true)
  [[ $state == installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

if $dry_run; then
  say "missing: ${missing[*]}"
  exit 0
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    say "sudo is missing; as root, run: apt-get install ${missing[*]}"
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi

say "installing the missing system packages: ${missing[*]}"
"${apt[@]}" update || say "some package lists could not be refreshed; trying those at hand"
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
say "installed ${missing[*]}"

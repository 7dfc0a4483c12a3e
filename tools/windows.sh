#!/usr/bin/env bash
# Runs a command with Go set to cross-compile for Windows, through Debian's mingw-w64.
# DRACO_SOURCE may name a folder with Draco's source, for a machine that cannot fetch Debian's.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rendercap/windows
mingw=x86_64-w64-mingw32
say() { echo "windows: $*" >&2; }

# Fetches Debian's source package of Draco into the working folder, with package lists of its own.
fetch_draco() {
  mkdir -p lists/partial
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
    grep -E ' (main|universe)$' | grep -E 'debian|ubuntu' | sort -u >sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists"
    -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update 2>/dev/null || true # a mirror need not have sources, as long as one does
  "${apt[@]}" source draco >/dev/null
}

# Builds the decoder alone, as one file, which takes a fraction of the whole library's time.
build_draco() (
  say "building Draco from Debian's source package"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  [[ -n ${DRACO_SOURCE:-} ]] || (cd "$work" && fetch_draco)
  mkdir -p "$work/made/include"
  cp -R "${DRACO_SOURCE:-$(echo "$work"/draco-*/)}"/src/draco "$work/made/include"
  cd "$work"
  grep -v TRANSCODER /usr/include/draco/draco_features.h >made/include/draco/draco_features.h
  find made/include/draco/{attributes,compression,core,mesh,metadata,point_cloud} -name '*.cc' |
    grep -Ev 'test|encod|/encode|_builder|mesh_(cleanup|splitter|stripifier|utils|are_equivalent)' |
    sort | sed 's/.*/#include "&"/' >decoder.cc
  $mingw-g++ -std=c++17 -O2 -DNDEBUG -w -I made/include -c decoder.cc
  $mingw-ar rcsD made/libdraco.a decoder.o
  find made/include -type f ! -name '*.h' -delete
  rm -rf "$draco" && mv made "$draco"
)

mkdir -p "$cache/include"
ln -sfn /usr/include/vulkan /usr/include/vk_video "$cache/include" # /usr/include itself holds Linux's C library
draco=$cache/draco-$(dpkg-query --show --showformat '${Version}' libdraco-dev)
[[ -f $draco/libdraco.a ]] || build_draco

export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$mingw-gcc CXX=$mingw-g++
export CGO_CPPFLAGS="-isystem $cache/include -isystem $draco/include" CGO_LDFLAGS="-static -L$draco"
# See internal/platform/wine_windows.go.
GOFLAGS="$("${GO:-go}" env GOFLAGS) -tags=wine -ldflags=-checklinkname=0"
export GOFLAGS

exec "$@"

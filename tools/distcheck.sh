#!/usr/bin/env bash
# Packs and installs the files of this tree as a user would, from clones and an archive. Then it
# deletes those, and uses what was installed. But for system packages, it changes only a temporary folder.
set -Eeuo pipefail
cd "$(dirname "$0")/.."
tools/setup.sh build window run shaders dist packages
work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
trap 'echo "distcheck: line $LINENO failed: $BASH_COMMAND" >&2' ERR
unset DIST DESTDIR TAGS MAKEFLAGS SOURCE_DATE_EPOCH "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

step() { echo "distcheck: ${SECONDS}s: $*"; }
make() { command make --silent "$@"; }

# The files as they are now become a release in a new repository, so this tree needs none of its own.
publish() {
  local git=(git --git-dir="$work/origin.git" --work-tree=. -c user.name=distcheck -c user.email=distcheck@example.org)
  git init --quiet --bare --initial-branch=main "$work/origin.git"
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --message=Release
  "${git[@]}" tag v1.2.3
}

build() {
  step "packing a clone"
  git clone --quiet "file://$work/origin.git" source/first
  make -C source/first dist DIST="$work/dist"

  step "installing another, which must give the same bytes"
  (
    umask 077
    export TZ=Pacific/Kiritimati
    git clone --quiet "file://$work/origin.git" source/second
    make -C source/second install PREFIX="$work/from clone"
    cd source/second
    BUILDVCS=true tools/dist.sh pack >/dev/null
    for file in dist/*.{deb,tar.gz}; do cmp "$file" "$work/$file"; done
    # The examples that are staged in the checkout are no packages of the module.
    [[ $("${GO:-go}" list -e ./...) != *rendercap/dist* ]]
  ) &
  local second=$!

  step "packing an archive, with no window"
  git -C origin.git archive --prefix=archive/ v1.2.3 | tar -x -C source
  make -C source/archive dist DIST="$work/dist" TAGS=headless
  wait "$second"
}

unpack() {
  step "lintian"
  lintian --allow-root --fail-on error,warning dist/*.deb
  for name in rendercap rendercap-headless; do
    dpkg-deb --extract dist/"$name"_*.deb "$name.deb"
    [[ $(dpkg-deb --field dist/"$name"_*.deb Depends) == *libc6*libvulkan1* ]]
    for file in "$name.deb"/usr/{bin/rendercap,lib/rendercap/*}; do
      [[ $(readelf --dynamic --dyn-syms --wide "$file") == *BIND_NOW*__stack_chk_fail* ]]
    done
  done
  [[ $(dpkg-deb --field dist/rendercap-headless_*.deb Depends) != *libx11* ]]
  mkdir tarball
  tar -xf dist/rendercap-[0-9]*.tar.gz -C tarball --strip-components=1
  # It is not the tag if this tree is from an archive, which has its version written in.
  version=$(tarball/bin/rendercap --version)
  [[ $version == "rendercap v"* && $version != *dirty ]]
  diff -r tarball "from clone"
  diff -r --exclude={zsh,copyright,changelog.gz} tarball rendercap.deb/usr
}

check_documents() {
  local doc=tarball/share/doc/rendercap page link
  for credit in 'none is granted' 'The Go Authors' Draco Khronos GLFW/LICENSE 'Bigelow & Holmes' spf13/cobra; do
    grep -qi "$credit" "$doc/copyright"
    grep -qi "$credit" rendercap.deb/usr/share/doc/rendercap/copyright
  done
  grep -q 'TERMS AND CONDITIONS FOR USE' "$doc/copyright"
  grep -roP --include='*.md' '(\]\(|src=")\K[^)"#:]+(?=[)"#])' "$doc" | while IFS=: read -r page link; do
    [[ -e ${page%/*}/$link ]] || { echo "distcheck: ${page#"$doc/"} links to $link, which is not installed" >&2; false; }
  done
  [[ $(zcat tarball/share/man/man1/rendercap-capture.1.gz) == *'.SH OPTIONS'* ]]
  bash -c '. tarball/share/bash-completion/completions/rendercap && complete -p rendercap' >/dev/null
}

# Writes a square that has no data but Draco's.
make_model() {
  printf '%s\n' 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' 'f 1 2 3' 'f 1 3 4' >square.obj
  draco_encoder -i square.obj -o square.drc >/dev/null
  local bytes
  bytes=$(stat -c %s square.drc)
  cat >square.gltf <<JSON
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "square", "mesh": 0}],
 "extensionsUsed": ["KHR_draco_mesh_compression"], "extensionsRequired": ["KHR_draco_mesh_compression"],
 "buffers": [{"uri": "square.drc", "byteLength": $bytes}], "bufferViews": [{"buffer": 0, "byteLength": $bytes}],
 "accessors": [{"type": "VEC3", "componentType": 5126, "count": 4, "min": [-1, -1, 0], "max": [1, 1, 0]},
               {"type": "SCALAR", "componentType": 5123, "count": 6}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1,
   "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}}]}]}
JSON
  echo 'void surface(inout rc_Surface s) { s.color = vec4(1, 0, 1, 1); s.unlit = true; }' >magenta.glsl
}

# Runs the program that is installed under a prefix, by a link, with an empty cache. With
# no C compiler, only the installed layer can serve `run`.
use() (
  step "using ${1#"$work/"}"
  cd "$(mktemp -d -p "$work")"
  ln -s "$1/bin/rendercap" .
  export HOME=$PWD XDG_CACHE_HOME=$PWD/cache CC=false
  [[ $(./rendercap --version) == "$version" ]]

  ./rendercap capture ../square.gltf -o model --size 64x64 --tonemap none --shader ../magenta.glsl
  pixel=$(./rendercap inspect model --pixel 32,32)
  [[ $pixel == *square* && $pixel == *"255 0 255"* ]] || { echo "$pixel" >&2; false; }

  xvfb-run -a ./rendercap run -o cube --frames 2 -- vkcube
  grep -q '"draw"' cube/frames/000001.json
  ./rendercap check cube --quiet

  examples=$1/share/doc/rendercap/examples
  cc -std=c99 -shared -fPIC -I "$1/include" -o flat.so "$examples/adapter/flat.c" -lm
  ./rendercap capture "$examples/moving-quad.json" -o flat --adapter ./flat.so
)

publish
checkout=$PWD
cd "$work"
build
rm -rf source origin.git
unpack
check_documents
make_model
for prefix in rendercap.deb/usr rendercap-headless.deb/usr tarball "from clone"; do use "$work/$prefix"; done

step "uninstalling"
other="from clone/share/man/man1/rendercap-other.1.gz"
echo '.TH OTHER 1' | gzip >"$other"
make -C "$checkout" uninstall PREFIX="$work/from clone"
[[ $(find "from clone" ! -type d) == "$other" ]]
step ok

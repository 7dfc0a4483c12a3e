#!/usr/bin/env bash
# Makes the tarball and the .deb, installs into a folder too, and uses each of
# the three away from the checkout. It changes nothing outside a temporary folder.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "distcheck: line $LINENO failed: $BASH_COMMAND" >&2' ERR
export DIST=$work/dist XDG_CACHE_HOME=$work/cache GOCACHE=$("${GO:-go}" env GOCACHE)

make --no-print-directory dist
# Staged as in the checkout, beside go.mod, the examples are no packages of the module.
cp go.mod go.sum "$work"
packages=$("${GO:-go}" -C "$work" list -e ./... 2>/dev/null)
[[ $packages != *rendercap/dist* ]]
make --no-print-directory install DESTDIR="$work/made" PREFIX=/usr
mkdir "$work/tar"
tar -xf "$DIST"/*.tar.gz -C "$work/tar" --strip-components=1
dpkg-deb --extract "$DIST"/*.deb "$work/deb"
depends=$(dpkg-deb --field "$DIST"/*.deb Depends)
[[ $depends == *libc6*libvulkan1* ]]
diff -r "$work/tar" "$work/made/usr"
diff -r --exclude=zsh "$work/tar" "$work/deb/usr"

(
  cd "$work"
  PATH=$work/deb/usr/bin:$PATH
  examples=deb/usr/share/doc/rendercap/examples
  rendercap capture -o demo --size 160x90 --frames 2
  rendercap check demo --quiet
  cc -std=c99 -shared -fPIC -I deb/usr/include -o flat.so "$examples/adapter/flat.c" -lm
  rendercap capture "$examples/moving-quad.json" -o flat --adapter ./flat.so
  # With no compiler, only the installed layer can see that a program uses Vulkan. This one never presents.
  ln -s "$work/tar/bin/rendercap" linked
  for installed in deb/usr/bin/rendercap tar/bin/rendercap made/usr/bin/rendercap ./linked; do
    said=$(CC=false "$installed" run -o none -- rendercap capture -o inner --overwrite --size 16x16 --frames 1 2>&1) || true
    [[ $said == *"status 0 before it presented a frame"* ]] || { echo "$installed: $said" >&2; false; }
  done
  grep -q 'spf13/cobra' deb/usr/share/doc/rendercap/THIRD-PARTY-NOTICES
  bash -c '. deb/usr/share/bash-completion/completions/rendercap && complete -p rendercap' >/dev/null
)

make --no-print-directory uninstall DESTDIR="$work/made" PREFIX=/usr
[[ -z $(find "$work/made" ! -type d) ]]
echo "distcheck: ok"

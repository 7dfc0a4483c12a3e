#!/usr/bin/env bash
# Lays out, installs and packs the files that users get. The Makefile runs it.
set -euo pipefail
umask 022
export LC_ALL=C

GO=${GO:-go}
TAGS=${TAGS:-}
BUILDVCS=${BUILDVCS:-false}
DIST=${DIST:-dist}
MAINTAINER=${MAINTAINER:-rendercap maintainers <maintainers@users.noreply.rendercap.example>}
name=rendercap
[[ $TAGS != *headless* ]] || name=rendercap-headless
tree=$DIST/$name.tree

bash_file=share/bash-completion/completions/rendercap
zsh_file=share/zsh/site-functions/_rendercap
fish_file=share/fish/vendor_completions.d/rendercap.fish
doc=share/doc/rendercap
layer=lib/rendercap/librendercap_layer.so
man=share/man/man1
# Everything that is installed but the man pages, relative to the prefix.
owned=(bin/rendercap "${layer%/*}" include/rendercap_adapter.h "$bash_file" "$zsh_file" "$fish_file" "$doc")

fail() { echo "dist: $*" >&2; exit 1; }

# Prints the time of the source, in seconds. An archive gives each file the time of its commit.
source_time() {
  if [[ -n ${SOURCE_DATE_EPOCH:-} ]]; then
    echo "$SOURCE_DATE_EPOCH"
  elif $BUILDVCS; then
    git log -1 --no-show-signature --format=%ct
  else
    stat -c %Y go.mod
  fi
}

# Prints the copyright file of the program for GOOS and TAGS. A Go package's licences are in its
# folder, in the folders above it within its module, and in the C and font sources that two modules carry.
copyright() {
  cat <<'TEXT'
rendercap

Copyright in rendercap is held by its authors. They have not chosen a licence
for it, so none is granted yet.

It includes the following works, each under its own terms.

======== Draco, the Vulkan headers and Cobra

Draco, https://github.com/google/draco, is linked statically.
  Copyright The Draco Authors and Google Inc.
The Vulkan headers, https://github.com/KhronosGroup/Vulkan-Headers, are compiled in.
  Copyright The Khronos Group Inc., LunarG, Inc. and Valve Corporation
Cobra, https://github.com/spf13/cobra, is linked, and wrote the shell completions.
  Copyright The Cobra Authors

Each is licensed under the Apache License, Version 2.0.
See github.com/spf13/cobra below for its text.

======== Unicode

The character tables of Go, golang.org/x/text and github.com/rivo/uniseg are
made from the Unicode Character Database.
  Copyright Unicode, Inc. See https://www.unicode.org/license.html
TEXT
  notice "Go $("$GO" env GOVERSION)" "$("$GO" env GOROOT)/LICENSE"
  CGO_ENABLED=1 "$GO" list -tags "$TAGS" -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}	{{.Dir}}	{{$.Dir}}{{end}}{{end}}' ./cmd/rendercap |
    while IFS=$'\t' read -r module root dir; do
      [[ -n $(find "$root" -maxdepth 1 -iname 'licen[cs]e*') ]] || fail "$module has no licence file"
      while [[ $dir == "$root"* ]]; do
        for file in "$dir"/{[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*,NOTICE*,PATENTS,glfw/LICENSE.md,ttfs/README}; do
          [[ ! -f $file ]] || printf '%s\t%s\n' "$module${file#"$root"}" "$file"
        done
        dir=${dir%/*}
      done
    done | sort -u | while IFS=$'\t' read -r title file; do notice "$title" "$file"; done
}

notice() {
  printf '\n======== %s\n\n' "$1"
  # Some distributions keep Go's licence elsewhere. Its x modules have the same text.
  if [[ -f $2 ]]; then cat "$2"; else echo "See golang.org/x/sys below."; fi
}

# The manual keeps the checkout's layout, so that its links and commands hold.
copy_manual() {
  tar -c --exclude={.gitignore,baselines,schema.go,examples.go,__pycache__,'*.egg-info'} \
    README.md CHANGELOG.md docs examples tools/python/{pyproject.toml,src} | tar -x --no-same-owner -C "$1"
}

stage() {
  rm -rf "$tree"
  local harden='-fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2'
  CGO_CPPFLAGS="$harden $("$GO" env CGO_CPPFLAGS)" "$GO" build -tags "$TAGS" -trimpath -buildvcs="$BUILDVCS" \
    -buildmode=pie -ldflags='-s -w -bindnow' -o "$tree/bin/rendercap" ./cmd/rendercap
  install -D -m 644 -t "$tree/include" adapter/native/rendercap_adapter.h
  mkdir -p "$tree"/{"${bash_file%/*}","${zsh_file%/*}","${fish_file%/*}","$doc/adapter/native","${layer%/*}","$man"}
  sh cmd/internal/program/layer/build.sh "$tree/$layer"
  strip --strip-unneeded --remove-section=.comment "$tree/bin/rendercap" "$tree/$layer"
  chmod -x "$tree/$layer"
  "$tree/bin/rendercap" completion bash >"$tree/$bash_file"
  "$tree/bin/rendercap" completion zsh >"$tree/$zsh_file"
  "$tree/bin/rendercap" completion fish >"$tree/$fish_file"
  "$tree/bin/rendercap" man "$tree/$man" "$(date -u -d "@$(source_time)" +%F)"
  gzip -9n "$tree/$man"/*
  copy_manual "$tree/$doc"
  ln -s ../../../../../include/rendercap_adapter.h "$tree/$doc/adapter/native/"
  copyright >"$tree/$doc/copyright"
  chmod -R u=rwX,go=rX "$tree"
}

install_to() {
  [[ -x $tree/bin/rendercap ]] || fail "go is not on the PATH, and nothing is built; run 'make stage' first"
  for path in "${owned[@]}" "$man/"; do
    { mkdir -p "$1/${path%/*}" && [[ -w $1/${path%/*} ]]; } ||
      fail "cannot write to $1; use sudo, or another PREFIX such as \$HOME/.local"
  done
  uninstall_from "$1"
  for path in "${owned[@]}"; do cp -RP "$tree/$path" "$1/$path"; done
  cp "$tree/$man"/* "$1/$man"
  echo "installed $("$tree/bin/rendercap" --version) in $1"
}

uninstall_from() {
  for path in "${owned[@]}"; do rm -rf "${1:?}/$path"; done
  # The first line tells our pages, of any version, from those of another rendercap-SOMETHING.
  for path in "$1/$man"/rendercap*.1.gz; do
    [[ $(gzip -dcq "$path" 2>/dev/null) != '.\" Made by rendercap '* ]] || rm "$path"
  done
}

# Sets the date and the version of a package.
identify() {
  SOURCE_DATE_EPOCH=$(source_time)
  export SOURCE_DATE_EPOCH
  version=$("$GO" run -buildvcs="$BUILDVCS" ./tools/version)
  if [[ $version != v* ]]; then
    echo "dist: this copy has no version; for a release, build from a git clone or the output of git archive" >&2
    version=0.0.0-devel
  fi
  version=${version#v}
}

pack() {
  identify
  local base=$name-$version-linux-$("$GO" env GOARCH)
  tar -c --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" --format=gnu \
    --transform="s,^\.,$base,S" -C "$tree" . | gzip -9n >"$DIST/$base.tar.gz"
  echo "$DIST/$base.tar.gz"
  if command -v dpkg-shlibdeps >/dev/null; then deb; else echo "dist: no .deb, since dpkg-dev is absent" >&2; fi
}

deb() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  local root=$work/debian/$name arch linked recommends='glslc, vulkan-validationlayers' rival=rendercap-headless
  local window="It also shows a scene in a window."
  # In Debian's order, only ~ puts a pre-release before its release.
  local number=${version/-/\~}
  number=${number//-/.}
  arch=$(dpkg --print-architecture)

  install_to "$root/usr" >/dev/null
  mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
  mkdir -p "$root/DEBIAN" "$root/usr/share/doc/$name"
  rm "$root/usr/$doc/copyright"
  # Debian keeps one copy of this licence for all packages.
  sed '/^ *Apache License$/,/such warranty or additional liability\.$/c\
The Apache License, Version 2.0, is in /usr/share/common-licenses/Apache-2.0.' \
    "$tree/$doc/copyright" >"$root/usr/share/doc/$name/copyright"
  gzip -9n >"$root/usr/share/doc/$name/changelog.gz" <<CHANGELOG
$name ($number) unstable; urgency=medium

  * /usr/$doc/CHANGELOG.md lists the changes of each release,
    with their upgrade steps.

 -- $MAINTAINER  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
CHANGELOG
  touch "$work/debian/control"
  linked=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/rendercap" "$root/usr/$layer")
  if [[ $name == rendercap ]]; then
    # GLFW opens these at run time, and does without any that is absent.
    recommends+=", libx11-xcb1, libxcursor1, libxi6, libxinerama1, libxrandr2"
  else
    rival=rendercap window="This build has no window, and links no X library."
  fi
  # The Vulkan loader is opened at run time too, so dpkg-shlibdeps cannot see it.
  cat >"$root/DEBIAN/control" <<CONTROL
Package: $name
Version: $number
Architecture: $arch
Maintainer: $MAINTAINER
Installed-Size: $(find "$root/usr" -type f -printf '%s\n' | awk '{kib += int(($1 + 1023) / 1024)} END {print kib}')
Depends: ${linked#shlibs:Depends=}, libvulkan1, mesa-vulkan-drivers | vulkan-icd
Recommends: $recommends
Suggests: ffmpeg, xvfb, xauth
Conflicts: $rival
Replaces: $rival
Section: graphics
Priority: optional
Description: Vulkan render and capture runtime
 rendercap renders a changing scene through Vulkan, and records each frame so
 that two runs can be compared and their difference explained.
 $window
CONTROL
  (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  find "$root" -exec touch -h -d "@$SOURCE_DATE_EPOCH" {} +
  dpkg-deb --root-owner-group -Zxz --build "$root" "$DIST/${name}_${number}_$arch.deb" >/dev/null
  echo "$DIST/${name}_${number}_$arch.deb"
}

# Lays out the files for Windows in windows.tree, and packs them.
windows() {
  identify
  local tree=$DIST/windows.tree base=$name-$version-windows-amd64
  rm -rf "$tree" "$DIST/$base.zip"
  local root=$tree/$base
  tools/windows.sh "$GO" build -tags "wine $TAGS" -trimpath -buildvcs="$BUILDVCS" -ldflags='-s -w -checklinkname=0' \
    -o "$root/rendercap.exe" ./cmd/rendercap
  local dlls
  dlls=$(x86_64-w64-mingw32-objdump -p "$root/rendercap.exe" | sed -n 's/.*DLL Name: //p')
  ! grep -Eivx '(kernel32|user32|gdi32|shell32|msvcrt|api-ms-win-crt-.*)\.dll' <<<"$dlls" || fail "that DLL is no part of Windows"
  install -D -m 644 -t "$root/adapter/native" adapter/native/rendercap_adapter.h
  copy_manual "$root"
  {
    GOOS=windows GOARCH=amd64 copyright
    printf '\n======== GCC\n\nlibgcc and libstdc++ are linked, under the GCC Runtime Library Exception.\n'
    printf '  Copyright Free Software Foundation, Inc. See https://www.gnu.org/licenses/gcc-exception-3.1.html\n'
    notice "The mingw-w64 runtime" /usr/share/doc/mingw-w64-common/copyright
  } >"$root/copyright.txt"
  chmod -R u=rwX,go=rX "$root"
  find "$root" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
  (cd "$tree" && find "$base" | sort | TZ=UTC zip -q -9 -X -@ "../$base.zip")
  echo "$DIST/$base.zip"
}

cd "$(dirname "$0")/.."
case ${1:-}:$# in
  stage:1) stage ;;
  pack:1) pack ;;
  windows:1) windows ;;
  install:2) install_to "$2" ;;
  uninstall:2) uninstall_from "$2" ;;
  *) fail "usage: tools/dist.sh stage | pack | windows | install PREFIX | uninstall PREFIX" ;;
esac

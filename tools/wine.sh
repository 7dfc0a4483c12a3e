#!/usr/bin/env bash
# Runs a command in which `wine` can start Go programs that draw, with a display and a Wine prefix of their own.
set -euo pipefail

export WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/rendercap/wine
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8

if [[ ! -f $WINEPREFIX/ready ]]; then
  echo "wine: making a prefix in $WINEPREFIX" >&2
  mkdir -p "$WINEPREFIX"
  xvfb-run -a sh -c 'wineboot --init && wineserver --wait' >/dev/null 2>&1
  # Wine 8 lacks the DLL from which Go takes random bytes.
  dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -f $dll ]] || x86_64-w64-mingw32-gcc -shared -Wall -Werror -o "$dll" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
C
  touch "$WINEPREFIX/ready"
fi

# Wine's services must start apart from the command, or they would hold its output open.
exec xvfb-run -a -s '-screen 0 1280x800x24 -noreset' sh -c '
  wineserver --persistent && wineboot </dev/null >/dev/null 2>&1
  "$@"; status=$?
  wineserver --kill; exit $status' sh "$@"

#!/bin/sh
# Compiles the layer into the file that $1 names. It is never unloaded, so that
# its count of presents outlasts an instance.
exec ${CC:-cc} -std=gnu11 -O2 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -Wl,-z,nodelete \
  -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -Wl,-z,relro,-z,now \
  -o "$1" "$(dirname "$0")"/*.c -pthread -ldl

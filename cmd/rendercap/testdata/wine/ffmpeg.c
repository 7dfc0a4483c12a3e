/* Stands in for ffmpeg.exe. It writes how many bytes it was given to the file that its last
 * argument names. With STALL set, it makes that file instead, and never ends. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int wmain(int argc, wchar_t **argv) {
  const wchar_t *last = argv[argc - 1];
  if (wcscmp(last, L"-encoders") == 0) return puts(" V..... libx264  H.264") < 0;
  if (_wgetenv(L"STALL")) {
    fclose(_wfopen(_wgetenv(L"STALL"), L"w"));
    Sleep(INFINITE);
  }
  _setmode(_fileno(stdin), _O_BINARY);
  long bytes = 0;
  while (getchar() != EOF) bytes++;
  FILE *file = _wfopen(wcsncmp(last, L"file:", 5) == 0 ? last + 5 : last, L"wb");
  return !file || fprintf(file, "%ld", bytes) < 0 || fclose(file) != 0;
}

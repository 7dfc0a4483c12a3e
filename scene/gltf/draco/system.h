// What the worker needs of each system: to start quietly, and to bound what the next request may take.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// It needs windows.h first.
#include <psapi.h>

class Allowance {
 public:
  Allowance() : job_(CreateJobObjectW(nullptr, nullptr)) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _set_error_mode(_OUT_TO_STDERR);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS *) -> LONG { return EXCEPTION_EXECUTE_HANDLER; });
    PROCESS_MEMORY_COUNTERS memory;
    if (!job_ || !AssignProcessToJobObject(job_, GetCurrentProcess()) || !K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory)) _exit(1);
    base_ = memory.PagefileUsage;
  }

  void Grant(uint64_t bytes, uint64_t seconds) const {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_JOB_TIME;
    limits.BasicLimitInformation.PerJobUserTimeLimit.QuadPart = seconds * 10'000'000;  // from now on
    limits.ProcessMemoryLimit = base_ + bytes;
    if (!SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof limits)) _exit(1);
  }

 private:
  HANDLE job_;
  size_t base_;  // bytes committed at the start
};

#else
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

class Allowance {
 public:
  Allowance() {
    Limit(RLIMIT_CORE, 0);
    signal(SIGXCPU, SIG_DFL);
    FILE *statm = fopen("/proc/self/statm", "r");
    if (statm == nullptr || fscanf(statm, "%zu", &base_) != 1) _exit(1);
    fclose(statm);
    base_ *= sysconf(_SC_PAGESIZE);
  }

  void Grant(uint64_t bytes, uint64_t seconds) const {
    Limit(RLIMIT_AS, base_ + bytes);
    Limit(RLIMIT_CPU, clock() / CLOCKS_PER_SEC + seconds);
  }

 private:
  static void Limit(int resource, rlim_t most) {
    rlimit limit;
    if (getrlimit(resource, &limit) != 0) _exit(1);
    limit.rlim_cur = std::min(most, limit.rlim_max);
    if (setrlimit(resource, &limit) != 0) _exit(1);
  }

  size_t base_;  // bytes mapped at the start
};
#endif

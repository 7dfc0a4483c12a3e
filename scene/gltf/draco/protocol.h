// What draco.go and worker.cc say to each other through the child's standard input and output.
#pragma once
#include <stdint.h>

// A program that starts with this in its environment is a worker.
#define WORKER_VARIABLE "RENDERCAP_DRACO_WORKER"

// A Request is followed by a Wanted for each attribute, and then by the stream.
typedef struct {
  uint64_t memory_bytes, cpu_seconds, attributes, data_bytes;
} Request;

typedef struct {
  uint32_t id, component_type, components, normalized;
} Wanted;

// A Reply is followed by the text of an error, or else by the indices and each attribute.
typedef struct {
  uint32_t vertices, indices, error_bytes;
} Reply;

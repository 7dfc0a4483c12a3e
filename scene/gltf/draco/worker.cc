//go:build (linux || windows) && cgo

// The child process in which the Draco library runs.

#include <draco/compression/decode.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "protocol.h"
#include "system.h"

namespace {

using Bytes = std::vector<char>;

void Read(void *into, size_t size) {
  if (size > 0 && fread(into, size, 1, stdin) != 1) _exit(0);  // the parent is done
}

void Write(const void *from, size_t size) {
  if (size > 0 && fwrite(from, size, 1, stdout) != 1) _exit(0);
}

// Convert returns an attribute's value at each point, with components of type To.
// Where the stream's type is not the accessor's, a fraction keeps its meaning.
template <typename From, typename To>
Bytes Convert(const draco::PointAttribute &a, uint32_t points, const Wanted &wanted) {
  using from = std::numeric_limits<From>;
  using to = std::numeric_limits<To>;
  const bool fraction = wanted.normalized || (!to::is_integer && a.normalized());
  const double scale = !fraction ? 1 : (to::is_integer ? double(to::max()) : 1) / (from::is_integer ? double(from::max()) : 1);
  const size_t stride = sizeof(From) * wanted.components, stored = a.buffer() ? a.buffer()->data_size() / stride : 0;
  if (!a.is_mapping_identity() && a.indices_map_size() < points) throw std::runtime_error("lacks some vertices");

  Bytes out(sizeof(To) * wanted.components * points);
  To *next = reinterpret_cast<To *>(out.data());
  for (draco::PointIndex point(0); point < points; ++point) {
    const size_t index = a.mapped_index(point).value();
    if (index >= stored) throw std::runtime_error("lacks some vertices");
    const From *values = reinterpret_cast<const From *>(a.buffer()->data() + index * stride);
    for (uint32_t c = 0; c < wanted.components; c++) {
      double value = values[c] * scale;
      if (to::is_integer) {
        value = fraction ? std::clamp<double>(std::round(value), to::min(), to::max()) : std::round(value);
        if (!(value >= to::min() && value <= to::max())) throw std::runtime_error("has a value that its accessor cannot hold");
      }
      *next++ = To(value);
    }
  }
  return out;
}

template <typename From>
Bytes ConvertFrom(const draco::PointAttribute &a, uint32_t points, const Wanted &wanted) {
  switch (wanted.component_type) {
    case 5120: return Convert<From, int8_t>(a, points, wanted);
    case 5121: return Convert<From, uint8_t>(a, points, wanted);
    case 5122: return Convert<From, int16_t>(a, points, wanted);
    case 5123: return Convert<From, uint16_t>(a, points, wanted);
    case 5125: return Convert<From, uint32_t>(a, points, wanted);
    default: return Convert<From, float>(a, points, wanted);
  }
}

Bytes Attribute(const draco::PointCloud &cloud, const Wanted &wanted) try {
  const draco::PointAttribute *a = cloud.GetAttributeByUniqueId(wanted.id);
  if (a == nullptr) throw std::runtime_error("is missing");
  if (a->num_components() != wanted.components) {
    throw std::runtime_error("has " + std::to_string(a->num_components()) + " components, but its accessor has " +
                             std::to_string(wanted.components));
  }
  switch (a->data_type()) {
    case draco::DT_INT8: return ConvertFrom<int8_t>(*a, cloud.num_points(), wanted);
    case draco::DT_UINT8: return ConvertFrom<uint8_t>(*a, cloud.num_points(), wanted);
    case draco::DT_INT16: return ConvertFrom<int16_t>(*a, cloud.num_points(), wanted);
    case draco::DT_UINT16: return ConvertFrom<uint16_t>(*a, cloud.num_points(), wanted);
    case draco::DT_INT32: return ConvertFrom<int32_t>(*a, cloud.num_points(), wanted);
    case draco::DT_UINT32: return ConvertFrom<uint32_t>(*a, cloud.num_points(), wanted);
    case draco::DT_FLOAT32: return ConvertFrom<float>(*a, cloud.num_points(), wanted);
    default: throw std::runtime_error("has a type that glTF lacks");
  }
} catch (const std::runtime_error &e) {
  throw std::runtime_error("attribute " + std::to_string(wanted.id) + " " + e.what());
}

// Answer writes nothing unless it succeeds.
void Answer(const Bytes &data, const std::vector<Wanted> &wanted) {
  draco::DecoderBuffer buffer;
  buffer.Init(data.data(), data.size());
  auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);  // or a mesh, which is one
  if (!decoded.ok()) throw std::runtime_error(decoded.status().error_msg_string());
  const draco::PointCloud &cloud = *decoded.value();

  std::vector<uint32_t> indices;
  if (const auto *mesh = dynamic_cast<const draco::Mesh *>(&cloud)) {
    indices.reserve(size_t{3} * mesh->num_faces());
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
      for (const draco::PointIndex &corner : mesh->face(face)) {
        if (corner >= cloud.num_points()) throw std::runtime_error("a triangle has a vertex that does not exist");
        indices.push_back(corner.value());
      }
    }
  }
  std::vector<Bytes> attributes;
  for (const Wanted &w : wanted) attributes.push_back(Attribute(cloud, w));

  const Reply reply{cloud.num_points(), uint32_t(indices.size()), 0};
  Write(&reply, sizeof reply);
  Write(indices.data(), sizeof(uint32_t) * indices.size());
  for (const Bytes &a : attributes) Write(a.data(), a.size());
}

void Refuse(std::string cause) {
  if (cause.empty()) cause = "it is corrupt";
  const Reply reply{0, 0, uint32_t(cause.size())};
  Write(&reply, sizeof reply);
  Write(cause.data(), cause.size());
}

// Serve runs before main in every program that links this file, and returns
// unless the program was started as a worker.
__attribute__((constructor)) void Serve() {
  if (getenv(WORKER_VARIABLE) == nullptr) return;
  for (const Allowance allowance;; fflush(stdout)) {
    Request request;
    Read(&request, sizeof request);
    allowance.Grant(request.memory_bytes, request.cpu_seconds);
    std::vector<Wanted> wanted(request.attributes);
    Read(wanted.data(), sizeof(Wanted) * wanted.size());
    Bytes data(request.data_bytes);
    Read(data.data(), data.size());
    try {
      Answer(data, wanted);
    } catch (const std::bad_alloc &) {
      Refuse("it needs far more memory than its accessors declare");
    } catch (const std::exception &e) {
      Refuse(e.what());
    }
  }
}

}  // namespace

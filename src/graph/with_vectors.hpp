#pragma once

#include "graph/observables.hpp"

namespace netfit::graph {

#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const auto& work) { return work(); }
#endif

/// Calls `work`, and all that is inlined in it, as compiled for the vector path in use. It gets no
/// fused multiplication, so the bits are the same on every path.
auto with_vectors(const auto& work) {
#ifdef __x86_64__
  if (vector_path() != "portable") return with_avx2(work);
#endif
  return work();
}

}  // namespace netfit::graph

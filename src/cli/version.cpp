#include "cli/version.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <array>

#include "core/build_info.hpp"
#include "graph/observables.hpp"

namespace netfit::cli {
namespace {

/// Asked of the library itself, since on a cluster the loaded modules choose it. Needs no MPI_Init.
std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string whole = text.data();
  return whole.substr(0, whole.find_first_of(",\n"));
}

}  // namespace

std::string version_text() {
  return fmt::format("netfit {}\nvector path: {}\nMPI: {}\nbuilt with: {}", build_id(),
                     graph::vector_path(), mpi_library(), NETFIT_BUILT_WITH);
}

}  // namespace netfit::cli

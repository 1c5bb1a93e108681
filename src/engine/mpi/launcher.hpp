#pragma once

#include <cstddef>
#include <optional>

namespace netfit::engine {

/// The rank that mpirun, or srun with MPI, gave this process; nothing without such a launcher,
/// as the only task of an srun, or in its shell.
std::optional<std::size_t> launcher_rank();

/// Whether the rank is one of several that srun started.
bool has_srun_siblings();

/// Whether srun started this process as the second of several that MPI does not connect.
bool is_second_unconnected_copy();

}  // namespace netfit::engine

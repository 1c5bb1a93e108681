#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace netfit::cli {

struct SlurmJob {
  std::string name;
  /// Without `tasks` and `threads` the job takes whole nodes, with one rank on each.
  std::optional<std::int64_t> nodes, tasks, threads;
  std::int64_t minutes = 60;
  std::optional<std::string> partition, account;
  std::string launcher = "mpirun";
  /// In a row that store nothing, before the job gives up.
  std::int64_t attempts = 3;
  std::string program, folder;
  std::vector<std::string> arguments;  ///< of `netfit run`
};

/// A time as sbatch reads it (`90` is minutes; `1:30:00`, `2-12`), or with units (`90m`, `2h`).
/// Rounds up to whole minutes, as Slurm does. Throws InputError.
std::int64_t parse_job_minutes(std::string_view text);

/// A script for sbatch. Throws InputError for a job that Slurm could not run.
std::string batch_script(const SlurmJob& job);

}  // namespace netfit::cli

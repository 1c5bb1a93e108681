#include <fmt/core.h>

#include <set>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "cli/slurm/batch_script.hpp"
#include "cli/studies.hpp"
#include "core/durations.hpp"
#include "core/numbers.hpp"
#include "store/folder/checkpoint.hpp"
#include "store/folder/file_names.hpp"

namespace netfit::cli {
namespace {

constexpr std::int64_t most_of_any_count = 1'000'000;

struct SlurmArguments {
  StudyFiles studies;
  Destination destination;
  std::optional<std::string> nodes, tasks, threads, time, partition, account, launcher, attempts;
  std::optional<std::string> time_limit;
  bool no_report = false, count_stored = false;
};

std::optional<std::int64_t> count_of(std::string_view option,
                                     const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  return require_count(option, *text, 1, most_of_any_count);
}

/// Paths are absolute and values are joined to their options, so that neither a launcher nor netfit
/// can take one for an option.
std::vector<std::string> run_arguments(const SlurmArguments& arguments) {
  const auto whole = [](const std::string& path) {
    return std::filesystem::absolute(path).string();
  };
  std::vector<std::string> words;
  words.reserve(arguments.studies.files.size());
  for (const auto& file : arguments.studies.files) words.push_back(whole(file));
  for (const auto& setting : arguments.studies.overrides) words.push_back("--set=" + setting);
  const auto& [out, results] = arguments.destination;
  if (out) words.push_back("--out=" + whole(*out));
  if (results) words.push_back("--results=" + whole(*results));
  if (arguments.time_limit) {
    parse_duration("--time-limit", *arguments.time_limit);
    words.push_back("--time-limit=" + *arguments.time_limit);
  }
  if (arguments.no_report) words.emplace_back("--no-report");
  return words;
}

SlurmJob job_of(const SlurmArguments& arguments, const std::vector<study::Study>& studies) {
  SlurmJob job;
  job.name = studies.size() == 1 ? studies[0].name : fmt::format("{}-studies", studies.size());
  job.nodes = count_of("--nodes", arguments.nodes);
  job.tasks = count_of("--tasks", arguments.tasks);
  job.threads = count_of("--threads", arguments.threads);
  job.attempts = count_of("--attempts", arguments.attempts).value_or(job.attempts);
  if (arguments.time) job.minutes = parse_job_minutes(*arguments.time);
  job.partition = arguments.partition;
  job.account = arguments.account;
  job.launcher = arguments.launcher.value_or(job.launcher);
  job.program = std::filesystem::read_symlink("/proc/self/exe");
  job.folder = std::filesystem::current_path();
  job.arguments = run_arguments(arguments);
  return job;
}

std::uint64_t stored_results(const std::set<std::filesystem::path>& folders) {
  std::uint64_t results = 0;
  for (const auto& folder : folders) {
    const auto checkpoint = store::read_checkpoint(folder / store::checkpoint_name);
    if (checkpoint) results += checkpoint->journal_records;
  }
  return results;
}

/// The studies are checked now, so that a mistake does not cost a wait in the queue.
ExitStatus print_script(const SlurmArguments& arguments) {
  arguments.destination.check(arguments.studies.files.size());
  const std::vector<study::Study> studies = arguments.studies.load();
  std::set<std::filesystem::path> folders;
  for (const study::Study& study : studies) {
    if (folders.insert(arguments.destination.folder_of(study.name)).second) continue;
    throw InputError(fmt::format("two studies are named {}; give each its own name", study.name));
  }
  if (arguments.count_stored) {
    fmt::print("{}\n", stored_results(folders));
  } else {
    fmt::print("{}", batch_script(job_of(arguments, studies)));
  }
  return ExitStatus::done;
}

void add_job_options(CLI::App& command, SlurmArguments& arguments) {
  command
      .add_option("--nodes", arguments.nodes,
                  "Nodes; whole ones unless --tasks or --threads is given (default: 1)")
      ->type_name("N");
  command
      .add_option("--tasks,--ntasks", arguments.tasks,
                  "Ranks on all nodes together (default: one a node)")
      ->type_name("N");
  command.add_option("--threads", arguments.threads, "Cores and computing threads of each rank")
      ->type_name("T");
  command
      .add_option("--time", arguments.time,
                  "Limit of each turn, such as 90m, 2h or 1:30:00 (default: 1h)")
      ->type_name("TIME");
  command.add_option("--partition", arguments.partition, "Slurm partition")->type_name("NAME");
  command.add_option("--account", arguments.account, "Account to charge")->type_name("NAME");
  command.add_option("--launcher", arguments.launcher, "mpirun (the default) or srun")
      ->type_name("NAME");
  command
      .add_option("--attempts", arguments.attempts,
                  "Give up after so many in a row store nothing (default: 3)")
      ->type_name("N");
}

}  // namespace

void add_slurm(CLI::App& root) {
  const auto arguments = std::make_shared<SlurmArguments>();
  CLI::App& slurm = add_command(
      root, "slurm", "Print a batch script that requeues itself until the studies are done",
      "netfit slurm sweeps/hybrid.yaml --nodes 2 --time 2h > job.sbatch && sbatch job.sbatch\n"
      "netfit slurm fitting/*.yaml --tasks 64 --launcher srun | sbatch");
  arguments->studies.add_to(slurm);
  arguments->destination.add_to(slurm);
  add_job_options(slurm, *arguments);
  slurm
      .add_option("--time-limit", arguments->time_limit,
                  "Requeue after this long, without waiting for Slurm's warning")
      ->type_name("TIME");
  slurm.add_flag("--no-report", arguments->no_report, "Do not write report.html at the end");
  slurm.add_flag("--count-stored", arguments->count_stored,
                 "Print only the number of stored results, by which the script judges progress");
  set_action(slurm, [arguments] { return print_script(*arguments); });
}

}  // namespace netfit::cli

#include "cli/slurm/batch_script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/durations.hpp"
#include "core/error.hpp"
#include "core/shell.hpp"

namespace netfit::cli {
namespace {

constexpr const char* batch_logic =
#include "batch_logic.inc"
    ;

constexpr std::string_view plain_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
constexpr std::size_t longest_job_name = 64;
constexpr std::int64_t most_minutes = 366 * 24 * 60;

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

/// Stays on one line, since sbatch looks for directives in any line near the top.
std::string bash_word(std::string_view text) {
  std::string word;
  for (const char letter : shell_word(text)) {
    word += is_control(letter) ? fmt::format("'$'\\x{:02x}''", int{letter}) : std::string{letter};
  }
  return word;
}

/// sbatch has quoting rules of its own, and none for a line break.
std::string directive_word(std::string_view option, std::string_view text) {
  if (text.empty() || std::ranges::any_of(text, is_control)) {
    throw InputError(fmt::format("--{} needs a name, on one line", option));
  }
  if (text.find_first_not_of(plain_letters) == std::string_view::npos) return std::string(text);
  std::string word = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') word += '\\';
    word += letter;
  }
  return word + '"';
}

/// Also names the log, where `%`, `/` and `\` would have meanings.
std::string job_name(const std::string& name) {
  std::string plain = ("netfit-" + name).substr(0, longest_job_name);
  std::ranges::replace_if(
      plain, [](char letter) { return plain_letters.find(letter) == std::string_view::npos; }, '_');
  return plain;
}

/// A tenth of the job, within what a stop needs on a good day and on a bad one.
std::int64_t warning_seconds(std::int64_t minutes) {
  return std::clamp<std::int64_t>(minutes * 6, 15, 120);
}

std::string directives(const SlurmJob& job) {
  std::string lines;
  const auto add = [&](std::string_view option, const auto& value) {
    lines += fmt::format("#SBATCH --{}={}\n", option, value);
  };
  add("job-name", job_name(job.name));
  if (job.nodes) add("nodes", *job.nodes);
  if (job.tasks) add("ntasks", *job.tasks);
  if (job.threads) add("cpus-per-task", *job.threads);
  if (!job.tasks && !job.threads) lines += "#SBATCH --exclusive\n";
  add("time", fmt::format("{}:{:02}:00", job.minutes / 60, job.minutes % 60));
  if (job.partition) add("partition", directive_word("partition", *job.partition));
  if (job.account) add("account", directive_word("account", *job.account));
  add("signal", fmt::format("B:USR1@{}", warning_seconds(job.minutes)));
  lines += "#SBATCH --requeue\n";
  add("open-mode", "append");
  add("output", job_name(job.name) + "-%j.log");
  return lines;
}

/// Fills in the parts that sbatch lets one leave out.
std::string as_clock_time(std::string_view text) {
  if (text.find_first_not_of("0123456789.:-") != std::string_view::npos) return std::string(text);
  const bool has_days = text.find('-') != std::string_view::npos;
  switch (std::ranges::count(text, ':')) {
    case 0:
      return has_days ? fmt::format("{}:0:0", text) : fmt::format("0:{}:0", text);
    case 1:
      return has_days ? fmt::format("{}:0", text) : fmt::format("0:{}", text);
    default:
      return std::string(text);
  }
}

}  // namespace

std::int64_t parse_job_minutes(std::string_view text) {
  try {
    const double minutes = std::ceil(parse_duration("--time", as_clock_time(text)) / 60);
    if (minutes <= most_minutes) return static_cast<std::int64_t>(minutes);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it quotes the text as rewritten
  }
  throw InputError(fmt::format(
      "--time is '{}'; give a time above zero and within a year, such as 90m, 2h or 1:30:00",
      text));
}

std::string batch_script(const SlurmJob& job) {
  if (job.launcher != "mpirun" && job.launcher != "srun") {
    throw InputError(fmt::format("--launcher is '{}'; give mpirun or srun", job.launcher));
  }
  if (job.nodes && job.tasks && *job.tasks < *job.nodes) {
    throw InputError(
        fmt::format("{} task(s) cannot fill {} nodes; --tasks counts those of all nodes",
                    *job.tasks, *job.nodes));
  }
  std::string arguments;
  for (const std::string& argument : job.arguments)
    arguments += "    " + bash_word(argument) + '\n';
  return fmt::format(
      "#!/bin/bash\n# Written by `netfit slurm`. Submit it with sbatch; scancel ends it for good.\n"
      "{}\n# Load modules or activate an environment here.\n\n"
      "netfit={}\nlauncher={}\nattempts={}\nfolder={}\narguments=(\n{})\n\n{}",
      directives(job), bash_word(job.program), job.launcher, job.attempts, bash_word(job.folder),
      arguments, batch_logic);
}

}  // namespace netfit::cli

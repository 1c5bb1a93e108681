// The commands `run` and `resume`. Every rank parses the command line; rank 0 alone does the rest.
#include "cli/campaign.hpp"
#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "cli/studies.hpp"
#include "core/build_info.hpp"
#include "core/durations.hpp"
#include "core/numbers.hpp"
#include "fit/fit.hpp"
#include "sweep/job.hpp"
#include "sweep/sweep.hpp"

namespace netfit::cli {
namespace running {
namespace {

constexpr std::int64_t most_threads = 4096;

struct Arguments {
  StudyFiles studies;
  std::vector<std::string> checkpoints;
  Destination destination;
  std::optional<std::string> threads, time_limit;
  bool no_report = false;
};

void add_engine_options(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--threads", arguments.threads,
                  "Computing threads of each rank (default: 1 under a launcher, else all cores)")
      ->type_name("T");
  command
      .add_option("--time-limit", arguments.time_limit,
                  "Save and stop after this long, such as 90m, 2h or 1:30:00")
      ->type_name("TIME");
  command.add_flag("--no-report", arguments.no_report, "Do not write report.html at the end");
}

engine::Options engine_options(const Arguments& arguments) {
  engine::Options options;
  if (arguments.threads) {
    options.threads =
        static_cast<int>(require_count("--threads", *arguments.threads, 1, most_threads));
  }
  if (arguments.time_limit) {
    options.time_limit = parse_duration("--time-limit", *arguments.time_limit);
  }
  return options;
}

void add_studies(const Arguments& arguments, Campaign& campaign) {
  arguments.destination.check(arguments.studies.files.size());
  for (auto& study : arguments.studies.load()) {
    const auto folder = arguments.destination.folder_of(study.name);
    campaign.add(folder, std::move(study));
  }
}

engine::Evaluator evaluator_for(const std::string& job) {
  const auto study = std::make_shared<const study::Study>(sweep::study_of(job));
  const auto evaluate = study->fit ? fit::make_evaluator(*study) : sweep::make_evaluator(*study);
  return [study, evaluate](Row task, std::vector<double>& result) { evaluate(task, result); };
}

ExitStatus launch(const Arguments& arguments) {
  return engine::launch(build_id(), evaluator_for, [&](engine::Master& master) {
    const engine::Options options = engine_options(arguments);
    Campaign campaign;
    add_studies(arguments, campaign);
    for (const auto& checkpoint : arguments.checkpoints) {
      campaign.add(run_folder(checkpoint), std::nullopt);
    }
    const ExitStatus status = campaign.run(master, options);
    if (status == ExitStatus::stopped || arguments.no_report) return status;
    return campaign.write_reports() ? status : ExitStatus::stopped;
  });
}

}  // namespace
}  // namespace running

void add_run(CLI::App& root) {
  const auto arguments = std::make_shared<running::Arguments>();
  CLI::App& run =
      add_command(root, "run", "Run sweeps and fits; the same command again resumes",
                  "mpirun -n 2 netfit run fitting/hep-th.yaml\n"
                  "netfit run sweeps/hybrid.yaml --set replicates=100 --time-limit 90m");
  arguments->studies.add_to(run);
  arguments->destination.add_to(run);
  running::add_engine_options(run, *arguments);
  set_action(run, [arguments] { return running::launch(*arguments); });
}

void add_resume(CLI::App& root) {
  const auto arguments = std::make_shared<running::Arguments>();
  CLI::App& resume = add_command(root, "resume", "Continue a run from its folder alone",
                                 "mpirun -n 2 netfit resume results/hybrid/checkpoint.yaml");
  resume
      .add_option("CHECKPOINT", arguments->checkpoints,
                  "The checkpoint.yaml of each run, or its folder")
      ->type_name("FILE")
      ->required();
  running::add_engine_options(resume, *arguments);
  set_action(resume, [arguments] { return running::launch(*arguments); });
}

}  // namespace netfit::cli

#include <fmt/core.h>

#include <cmath>

#include "cli/commands.hpp"
#include "cli/studies.hpp"
#include "store/lease/lease_watcher.hpp"

namespace netfit::cli {
namespace {

std::string state_in_words(const store::RunStatus& status) {
  if (status.progress.state == store::State::finished) return "finished";
  if (status.holder) return fmt::format("running ({})", *status.holder);
  return status.progress.state == store::State::stopped ? "stopped" : "stopped (it was cut off)";
}

std::string progress_in_words(const store::Progress& progress) {
  std::string words = fmt::format("{} tasks done", progress.done);
  if (progress.total > 0) {
    const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
    words = fmt::format("{} of {} tasks done ({}%)", progress.done, progress.total,
                        std::floor(100 * share));
  }
  return progress.activity.empty() ? words : words + "; " + progress.activity;
}

/// Such as ", but results.h5 is missing"; empty if a finished run has all its files.
std::string missing_in_words(const std::filesystem::path& folder, bool fit) {
  const bool results = exists(folder / "results.h5");
  if (!fit || exists(folder / "fit.yaml")) return results ? "" : ", but results.h5 is missing";
  return results ? ", but fit.yaml is missing" : ", but results.h5 and fit.yaml are missing";
}

void print_status(const std::filesystem::path& folder, store::LeaseWatcher& watcher) {
  const store::RunStatus status = store::read_status(folder, &watcher);
  show_notes(status.warnings);
  study::Headline headline{folder.string()};
  if (!status.study.empty()) headline = study::headline_of(status.study);
  const bool finished = status.progress.state == store::State::finished;
  const std::string missing = finished ? missing_in_words(folder, headline.fit) : "";
  fmt::print("{}: {}{}\n", headline.name, state_in_words(status), missing);
  if (!headline.model.empty()) {
    fmt::print("  study:    a {} of {}\n", headline.fit ? "fit" : "sweep", headline.model);
  }
  fmt::print("  progress: {}\n", progress_in_words(status.progress));
  if (const auto problems = status.progress.problems; problems > 0) {
    fmt::print("  problems: {}\n", headline.fit
                                       ? "the fit did not converge; fit.yaml says why"
                                       : fmt::format("{} of the points lack a result; the column "
                                                     "problem of the summary says why",
                                                     problems));
  }
  if (status.holder) return;
  if (!finished) fmt::print("  continue: {}\n", resume_command({folder}));
  if (!missing.empty()) fmt::print("  rebuild:  {}\n", resume_command({folder}));
}

}  // namespace

void add_status(CLI::App& root) {
  const auto folders = std::make_shared<std::vector<std::string>>();
  CLI::App& status =
      add_command(root, "status", "Show how far a running, stopped or finished run is",
                  "netfit status results/hybrid");
  status.add_option("DIR", *folders, "The folder of each run")->type_name("FOLDER")->required();
  set_action(status, [folders] {
    store::LeaseWatcher watcher;
    for (const auto& folder : *folders) watcher.watch(run_folder(folder));
    for (const auto& folder : *folders) print_status(run_folder(folder), watcher);
    return ExitStatus::done;
  });
}

}  // namespace netfit::cli

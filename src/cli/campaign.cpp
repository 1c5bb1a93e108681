#include "cli/campaign.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "cli/progress_line.hpp"
#include "cli/studies.hpp"
#include "core/build_info.hpp"
#include "fit/fit.hpp"
#include "report/report.hpp"
#include "store/lease/lease_watcher.hpp"
#include "study/identity.hpp"
#include "sweep/sweep.hpp"

namespace netfit::cli {
namespace campaign {
namespace {

std::filesystem::path identity_of(const std::filesystem::path& folder) {
  std::error_code unreachable;
  const auto resolved = weakly_canonical(absolute(folder), unreachable);
  return (unreachable ? absolute(folder) : resolved) / "";
}

/// Each study keeps its journal open, and the usual soft limit is 1024 files.
void allow_many_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Never throws: the other studies must go on although nobody reads this any more.
void show_findings(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

/// A stop may have ended gnuplot too. The next run draws a report that is older than its results.
void outdate_report(const std::filesystem::path& folder) {
  std::error_code absent;
  const auto published = last_write_time(folder / "results.h5", absent);
  if (!absent) last_write_time(folder / "report.html", published - std::chrono::minutes(1), absent);
}

store::Progress progress_of(const sweep::StudyRun& run, store::State state) {
  engine::Progress progress = run.progress();
  return {state, progress.done, progress.total, 0, std::move(progress.activity)};
}

void refuse_conflicts(const study::Study& stored, const study::Study& wanted,
                      const std::filesystem::path& folder) {
  std::string differences;
  for (const auto& line : study::conflicts(stored, wanted)) differences += "  " + line + '\n';
  if (differences.empty()) return;
  throw InputError(fmt::format(
      "{} holds results that must not be mixed with those of this study:\n{}Nothing was changed. "
      "Undo the change, or choose another folder with --out or --results.",
      folder.string(), differences));
}

}  // namespace
}  // namespace campaign

void Campaign::add(const std::filesystem::path& folder, std::optional<study::Study> study) {
  for (const Member& other : members_) {
    if (campaign::identity_of(other.folder) != campaign::identity_of(folder)) continue;
    throw InputError(fmt::format("two studies would share the folder {}; {}", folder.string(),
                                 study ? "give each its own name" : "give it once"));
  }
  const bool resumed = !study;
  members_.push_back({folder, std::move(study), resumed});
}

void Campaign::open(Member& member, store::LeaseWatcher& watcher) {
  if (member.resumed && !store::holds_run(member.folder)) {
    throw InputError(fmt::format(
        "{} holds no run; give a run's checkpoint.yaml, or start a study with `netfit run`",
        member.folder.string()));
  }
  const store::Store& store =
      member.store.emplace(store::Store::open_to_write(member.folder, {}, &watcher));
  show_notes(store.warnings());
  if (member.resumed) {
    member.study = stored_study(store, member.folder);
  } else if (store.manifest() || store.size() > 0) {
    campaign::refuse_conflicts(stored_study(store, member.folder), *member.study, member.folder);
  }
}

/// Only a folder that exists can be refused, so none is created until all of those have passed.
void Campaign::open_folders() {
  store::LeaseWatcher watcher(
      {[](const std::string& note) { show_notes({note}); }, engine::stop_signalled});
  for (const Member& member : members_) watcher.watch(member.folder);
  std::error_code unreachable;
  for (Member& member : members_) {
    if (member.resumed || exists(member.folder, unreachable)) open(member, watcher);
  }
  for (Member& member : members_) {
    if (!member.store) open(member, watcher);
  }
}

void Campaign::begin(Member& member) {
  store::Store& store = *member.store;
  const study::Study& study = *member.study;
  if (!member.resumed) store.set_manifest(study::to_manifest(study));
  if (store.progress().state == store::State::finished && store.published()) {
    show_notes({fmt::format("{} is already finished", member.folder.string())});
    return conclude(member, study.fit ? fit::stored_findings(member.folder)
                                      : sweep::stored_findings(study, member.folder));
  }
  member.run = make_study_run(study, store);
}

void Campaign::save(store::State state) {
  for (Member& member : members_) {
    if (member.run) member.store->commit(campaign::progress_of(*member.run, state));
  }
}

void Campaign::complete(Member& member) {
  sweep::StudyRun& run = *member.run;
  store::Outputs outputs = run.outputs();
  outputs.attributes["build"] = build_id();
  // The problems are counted as the tables are written, so only then is the run finished.
  store::Progress progress = campaign::progress_of(run, store::State::running);
  member.store->commit(progress);
  member.store->publish(outputs, progress);
  progress.problems = run.problems();
  progress.state = run.worth_retrying() ? store::State::stopped : store::State::finished;
  progress.activity = run.worth_retrying() ? "some tasks failed" : "";
  member.store->commit(progress);
  conclude(member, run.findings());
}

void Campaign::conclude(Member& member, const std::string& findings) {
  problems_ = problems_ || member.store->progress().problems > 0;
  member.run.reset();
  member.store.reset();
  campaign::show_findings(fmt::format("{}  results in {}\n", findings, member.folder.string()));
}

ExitStatus Campaign::stop() {
  save(store::State::stopped);
  std::vector<std::filesystem::path> unfinished;
  for (const Member& member : members_) {
    if (member.run) unfinished.push_back(member.folder);
  }
  show_notes({"the finished work is saved; to continue, give the same command again, or\n  " +
              resume_command(unfinished)});
  return ExitStatus::stopped;
}

void Campaign::compare_fits() const {
  std::vector<std::filesystem::path> fits;
  for (const Member& member : members_) {
    if (member.study->fit) fits.push_back(member.folder);
  }
  if (fits.size() < 2) return;
  const std::string table = fit::compare(fits);
  if (!table.empty()) campaign::show_findings('\n' + table);
}

bool Campaign::write_reports() const {
  for (const Member& member : members_) {
    if (engine::stop_signalled()) break;
    std::fputs(report::report_after_run(member.folder).c_str(), stderr);
    if (engine::stop_signalled()) campaign::outdate_report(member.folder);
  }
  if (!engine::stop_signalled()) return true;
  show_notes({"the results are complete; for the remaining reports, give the same command again"});
  return false;
}

ExitStatus Campaign::run(engine::Master& master, const engine::Options& options) {
  campaign::allow_many_open_files();
  try {
    open_folders();
  } catch (const store::LeaseWatcher::GivenUp&) {
    show_notes({"stopping before any work began; to continue, give the same command again"});
    return ExitStatus::stopped;
  }
  std::vector<engine::TaskSource*> sources;
  for (Member& member : members_) {
    begin(member);
    if (member.run) sources.push_back(member.run.get());
  }
  save(store::State::running);
  ProgressLine line;
  const auto completed = [&](engine::TaskSource& source) {
    line.erase();
    complete(*std::ranges::find(members_, &source, [](const Member& member) -> engine::TaskSource* {
      return member.run.get();
    }));
  };
  const engine::Hooks hooks{[this] { save(store::State::running); }, completed,
                            [&](const engine::RunProgress& progress) { line.show(progress); },
                            [&](const std::string& text) { line.note(text); }};
  if (!sources.empty() && master.run(options, sources, hooks) == engine::Ending::stopped) {
    return stop();
  }
  compare_fits();
  return problems_ ? ExitStatus::incomplete : ExitStatus::done;
}

}  // namespace netfit::cli

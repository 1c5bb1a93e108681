// The share of a simulation sweep that goes into keeping its results safe. It counts the master's
// whole wait for the disk, although the workers compute meanwhile.
#include <unistd.h>

#include <cstdlib>

#include "engine/engine.hpp"
#include "row.hpp"
#include "runner/runner.hpp"

namespace netfit::bench {
namespace {

/// The run adds results between its other work, so that part is timed on a copy.
double seconds_to_add(const store::Store& results, const std::filesystem::path& folder) {
  auto copy = store::Store::open_to_write(folder);
  copy.set_manifest(*results.manifest());
  return best_seconds(
      1, [&] { results.for_each([&](auto key, auto result) { copy.add(key, result); }); });
}

void measure_checkpoints(engine::Master& master, const std::filesystem::path& scratch) {
  const auto study = study::load(NETFIT_SOURCE_DIR "/sweeps/hybrid.yaml");
  auto store = store::Store::open_to_write(scratch / "run");
  store.set_manifest(study::to_manifest(study));
  const auto run = std::make_unique<runner::StudyRun>(study, store, methods::method_for(study),
                                                      runner::Observer{}.note);
  double saving = 0;
  const auto save = [&] {
    saving += best_seconds(1, [&] { store.commit({.done = run->progress().done}); });
  };
  const double whole = best_seconds(1, [&] {
    master.run({}, {run.get()}, {save, [&](engine::TaskSource&) { save(); }});
  });
  saving += seconds_to_add(store, scratch / "copy");
  print({.name = "hybrid",
         .work = "journal and checkpoints, as a share of sweeps/hybrid.yaml",
         .value = 100 * saving / whole,
         .unit = "%",
         .floor = 2,
         .at_most = true,
         .agree = store.size() == run->progress().total});
}

}  // namespace
}  // namespace netfit::bench

int main(int, char** argv) {
  using namespace netfit;
  // Beside the program, since the system's temporary folder may be in memory.
  const std::filesystem::path scratch = argv[0] + std::to_string(getpid());
  const ExitStatus status = engine::launch("", runner::workers_of(), [&](engine::Master& master) {
    bench::measure_checkpoints(master, scratch);
    return ExitStatus::done;
  });
  std::error_code left_behind;
  remove_all(scratch, left_behind);
  std::_Exit(static_cast<int>(status));
}

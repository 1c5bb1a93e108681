#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <set>

#include "core/csv_writer.hpp"
#include "core/error.hpp"
#include "store/results_file.hpp"
#include "store/sample_run.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace netfit::store::sample {
namespace {

/// A run that finishes, and is then extended.
void whole_life(const fs::path& folder) {
  Store store = Store::open_to_write(folder);
  finish(store, 10);
  store.set_manifest({"more: points"});
  add(store, 10, 20);
  store.publish(outputs(20), finished(20));
}

/// What a kill just before each change would leave, and then what no kill leaves.
std::vector<fs::path> after_each_kill(const Scratch& scratch, const std::function<void()>& work) {
  std::vector<fs::path> copies;
  const auto copy = [&] {
    copies.push_back(scratch.path() / std::to_string(copies.size()));
    fs::copy(scratch.path() / "run", copies.back());
  };
  const Watch watch([&](std::string_view, const fs::path&) { copy(); });
  work();
  copy();
  return copies;
}

void check_that_it_finishes(const fs::path& folder, int count) {
  finish(folder, count);
  const Store store = Store::open_to_read(folder);
  CHECK(all_warnings(store).empty());
  CHECK(store.published());
  CHECK(store.size() == static_cast<std::uint64_t>(count));
  CHECK(count_stored(store, count) == count);
  CHECK(to_csv(ResultsFile(folder / results_name).read("summary")) ==
        "count\n" + std::to_string(count) + "\n");
}

/// Without the outputs of earlier studies.
std::set<std::string> names_of(const fs::path& folder) {
  auto names = names_in(folder, "");
  std::erase_if(names, [](const std::string& name) { return name.find(".old-") != name.npos; });
  return {names.begin(), names.end()};
}

const std::set<std::string> usual_names{checkpoint_name, journal_name, spare_manifest_name,
                                        results_name, "fit.yaml"};

class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lowered{bytes, before_.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
#ifdef __SANITIZE_ADDRESS__
  /// HDF5 never frees a file that it failed to close, and has no call that would.
  __lsan::ScopedDisabler hdf5_leaks_;
#endif
};

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "";
}

}  // namespace

TEST_CASE("a kill before any write, sync or rename loses nothing that was committed") {
  const Scratch scratch;
  const auto copies = after_each_kill(scratch, [&] { whole_life(scratch.path() / "run"); });
  CHECK(copies.size() > 40);
  int stored_before = 0;
  for (const fs::path& folder : copies) {
    CAPTURE(folder);
    const auto committed = holds_run(folder) ? read_status(folder).progress.done : 0;
    if (holds_run(folder)) CHECK(all_warnings(Store::open_to_read(folder)).empty());
    {
      const Store store = Store::open_to_write(folder);
      CHECK(all_warnings(store).empty());
      const int stored = count_stored(store, 20);
      CHECK(stored >= std::max(stored_before, static_cast<int>(committed)));
      stored_before = stored;
      if (store.manifest() != manifest && fs::exists(folder / "fit.yaml")) {
        CHECK(read_bytes(folder / "fit.yaml") == "20");
      }
      if (store.published()) CHECK(read_bytes(folder / "fit.yaml") == std::to_string(stored));
      if (store.progress().state == State::finished) CHECK(store.published());
    }
    check_that_it_finishes(folder, 20);
    CHECK(names_of(folder) == usual_names);
  }
}

TEST_CASE("a kill at any step of a repair loses nothing more") {
  const Scratch scratch;
  const fs::path run = scratch.path() / "run";
  finish(run, 30);
  std::string journal = read_bytes(run / journal_name);
  journal.replace(0, 300, 300, '\0');
  scratch.write(std::string("run/") + journal_name, journal);
  scratch.write(std::string("run/") + checkpoint_name, "");
  for (const fs::path& folder : after_each_kill(scratch, [&] { Store::open_to_write(run); })) {
    CAPTURE(folder);
    CHECK(count_stored(Store::open_to_write(folder), 30) == 20);
    CHECK(Store::open_to_read(folder).manifest() == manifest);
    CHECK((read_bytes(folder / "journal.netfit.damaged-1") == journal));
    check_that_it_finishes(folder, 30);
  }
}

TEST_CASE("a disk that fills at any write, sync or rename gives a Failure and a run that resumes") {
  for (int allowed = 0;; ++allowed) {
    CAPTURE(allowed);
    const Scratch scratch;
    const std::string failure = failure_of([&] {
      const Watch watch([left = allowed](std::string_view, const fs::path& file) mutable {
        if (left-- <= 0) fail_to("write", file, ENOSPC);
      });
      whole_life(scratch.path());
    });
    if (failure.empty()) {
      CHECK(allowed > 40);
      break;
    }
    CHECK_THAT(failure, Says("No space left on device; free some space"));
    CHECK(all_warnings(Store::open_to_write(scratch.path())).empty());
    check_that_it_finishes(scratch.path(), 20);
    CHECK(names_of(scratch.path()) == usual_names);
  }
}

TEST_CASE("a limit on file size gives a Failure and a run that resumes") {
  const Scratch scratch;
  const auto [limit, file] = GENERATE(table<rlim_t, std::string>({{0, spare_manifest_name},
                                                                  {500, journal_name},
                                                                  {2000, results_name},
                                                                  {30'000, results_name}}));
  Outputs large = outputs(20);
  large.tables.push_back({"large", [](const TableSink& sink) { sink({{{"x", Numbers(5000)}}}); }});
  const std::string failure = failure_of([&, bytes = limit] {
    Store store = Store::open_to_write(scratch.path());
    const FileSizeLimit lowered(bytes);
    store.set_manifest(manifest);
    add(store, 0, 20);
    store.publish(large, finished(20));
  });
  CHECK_THAT(failure, Says("/" + file + ": File too large; raise the limit"));
  check_that_it_finishes(scratch.path(), 20);
  CHECK(names_of(scratch.path()) == usual_names);
}

TEST_CASE("nothing is renamed or counted before it is synced") {
  const Scratch scratch;
  std::set<std::string> unsynced;
  int renames = 0;
  const Watch watch([&](std::string_view action, const fs::path& file) {
    const std::string name = file.filename().string();
    if (action == "write" || action == "open") unsynced.insert(name);
    if (action == "sync") unsynced.erase(name);
    if (action != "rename") return;
    ++renames;
    CHECK(!unsynced.contains(name));
    CHECK(!unsynced.contains(journal_name));
  });
  whole_life(scratch.path());
  CHECK(renames > 8);
}

}  // namespace netfit::store::sample

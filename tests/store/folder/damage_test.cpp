#include <cstring>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/random.hpp"
#include "store/sample_run.hpp"

namespace netfit::store::sample {
namespace {

/// A finished run of 30 results, in three blocks.
struct FinishedRun : Scratch {
  FinishedRun() { finish(path(), 30); }
  std::string read(const std::string& name) const { return read_bytes(path() / name); }
};

void check_repaired(const FinishedRun& run) {
  finish(run.path(), 30);
  const Store store = Store::open_to_write(run.path());
  CHECK(all_warnings(store).empty());
  CHECK(store.published());
  CHECK(store.size() == 30);
  CHECK(count_stored(store, 30) == 30);
}

}  // namespace

TEST_CASE("a torn tail of any length is dropped without a word") {
  const Scratch scratch;
  Store master = Store::open_to_write(scratch.path() / "run");
  master.set_manifest(manifest);
  add(master, 0, 10);
  master.commit({});
  fs::copy(scratch.path() / "run", scratch.path() / "torn");
  const auto committed = fs::file_size(scratch.path() / "run" / journal_name);
  add(master, 10, 14);
  master.commit({});
  const std::string journal = read_bytes(scratch.path() / "run" / journal_name);
  for (std::size_t size = committed; size < journal.size(); ++size) {
    scratch.write(std::string("torn/") + journal_name, journal.substr(0, size));
    const Store store = Store::open_to_read(scratch.path() / "torn");
    REQUIRE(all_warnings(store).empty());
    REQUIRE(count_stored(store, 14) == 10);
  }
  Store store = Store::open_to_write(scratch.path() / "torn");
  CHECK(all_warnings(store).empty());
  add(store, 12, 13);
  store.commit({});
  CHECK(fs::file_size(scratch.path() / "torn" / journal_name) == committed + 48 + 24);
  CHECK(count_stored(Store::open_to_read(scratch.path() / "torn"), 14) == 11);
}

TEST_CASE("any changed byte of the journal is reported, and costs one block at most") {
  const FinishedRun run;
  const std::string sound = run.read(journal_name);
  std::fstream file(run.path() / journal_name);
  for (std::size_t at = 0; at < sound.size(); ++at) {
    CAPTURE(at);
    const auto position = static_cast<std::streamoff>(at);
    file.seekp(position).put(static_cast<char>(sound[at] ^ 2)).flush();
    const Store store = Store::open_to_read(run.path());
    REQUIRE_THAT(all_warnings(store), Says("journal.netfit is damaged"));
    REQUIRE(count_stored(store, 30) >= 20);
    REQUIRE(store.manifest() == manifest);
    REQUIRE(!store.published());
    file.seekp(position).put(sound[at]).flush();
  }
}

TEST_CASE("a journal with bytes zeroed, added, taken out or cut off is set aside and repaired") {
  Random random(4);
  for (int trial = 0; trial < 12; ++trial) {
    CAPTURE(trial);
    const FinishedRun run;
    std::string bytes = run.read(journal_name);
    const std::size_t at = 1 + random.below(bytes.size() - 100);
    if (trial % 4 == 0) bytes.replace(at, 50, 50, '\0');
    if (trial % 4 == 1) bytes.insert(at, "odd");
    if (trial % 4 == 2) bytes.erase(at, 5);
    if (trial % 4 == 3) bytes.resize(at);
    run.write(journal_name, bytes);
    {
      const Store store = Store::open_to_write(run.path());
      CHECK_THAT(all_warnings(store), Says("kept as journal.netfit.damaged-1"));
      CHECK(store.manifest() == manifest);
      CHECK(store.progress().state == State::stopped);
      CHECK(count_stored(store, 30) >= (trial % 4 == 3 ? 0 : 10));
    }
    CHECK((run.read("journal.netfit.damaged-1") == bytes));
    check_repaired(run);
  }
}

TEST_CASE("the study outlives the journal") {
  const FinishedRun run;
  fs::remove(run.path() / journal_name);
  CHECK_THAT(read_status(run.path()).warnings.at(0), Says("journal.netfit is missing"));
  CHECK(Store::open_to_write(run.path()).manifest() == manifest);
  check_repaired(run);
  CHECK(fs::exists(run.path() / "results.h5.old-1"));
}

TEST_CASE("a study that names no files is recovered from the checkpoint alone") {
  const Scratch scratch;
  Store::open_to_write(scratch.path()).set_manifest({"model: dm\n"});
  fs::remove(scratch.path() / journal_name);
  fs::remove(scratch.path() / spare_manifest_name);
  CHECK(Store::open_to_write(scratch.path()).manifest() == Manifest{"model: dm\n"});
}

TEST_CASE("results whose study is lost are set aside, not mixed with another's") {
  const FinishedRun run;
  run.write(journal_name, run.read(journal_name).substr(10));
  run.write(spare_manifest_name, "");
  CHECK_THROWS_WITH(Store::open_to_read(run.path()), Says("no sound copy of the study"));
  {
    const Store store = Store::open_to_write(run.path());
    CHECK_THAT(all_warnings(store), Says("starts anew"));
    CHECK(store.size() == 0);
    CHECK(!store.manifest());
  }
  CHECK_THAT(run.read("checkpoint.yaml.damaged-1"), Says("model: hybrid"));
  check_repaired(run);
}

TEST_CASE("a checkpoint that is cut short anywhere is not believed") {
  const FinishedRun run;
  for (auto size = fs::file_size(run.path() / checkpoint_name); size-- > 0;) {
    fs::resize_file(run.path() / checkpoint_name, size);
    const RunStatus seen = read_status(run.path());
    REQUIRE_THAT(seen.warnings.at(0), Says("checkpoint.yaml is damaged"));
    REQUIRE(seen.study == manifest.study);
  }
}

TEST_CASE("an edited, missing or foreign checkpoint is rebuilt from the journal") {
  const FinishedRun run;
  const std::string sound = run.read(checkpoint_name);
  std::string bad = sound;
  SECTION("edited") { bad.replace(bad.find("[1, 2]"), 6, "[1, 3]"); }
  SECTION("added to") { bad += "seed: 2\n"; }
  SECTION("of another run") { bad = FinishedRun().read(checkpoint_name); }
  SECTION("missing") { bad.clear(); }
  run.write(checkpoint_name, bad);
  if (bad.empty()) fs::remove(run.path() / checkpoint_name);

  const Store store = Store::open_to_write(run.path());
  CHECK_THAT(all_warnings(store), Says("rebuilt from the journal"));
  CHECK(store.published());
  CHECK(run.read(checkpoint_name) == sound);
  if (!bad.empty()) CHECK(run.read("checkpoint.yaml.damaged-1") == bad);
}

TEST_CASE("a changed output is set aside and written again") {
  const FinishedRun run;
  const std::string name =
      GENERATE(as<std::string>{}, results_name, "fit.yaml", spare_manifest_name);
  const std::string sound = run.read(name);
  run.write(name, sound.substr(1));
  CHECK_THAT(all_warnings(Store::open_to_read(run.path())), Says(name + " is damaged"));
  CHECK_THAT(all_warnings(Store::open_to_write(run.path())), Says(name + ".damaged-1"));
  check_repaired(run);
  CHECK((run.read(name) == sound));
  CHECK((run.read(name + ".damaged-1") == sound.substr(1)));
}

TEST_CASE("a newer format is refused untouched") {
  const FinishedRun run;
  SECTION("checkpoint") {
    std::string text = run.read(checkpoint_name);
    run.write(checkpoint_name, text.replace(text.find("format: 1"), 9, "format: 2"));
  }
  SECTION("journal") {
    std::string bytes = run.read(journal_name);
    bytes[8] = 2;
    const std::uint64_t checksum = hash_bytes(bytes.substr(0, 40));
    std::memcpy(&bytes[40], &checksum, sizeof checksum);
    run.write(journal_name, bytes);
  }
  const auto before = contents(run.path());
  CHECK_THROWS_WITH(Store::open_to_write(run.path()), Says("has format 2"));
  CHECK_THROWS_AS(Store::open_to_read(run.path()), InputError);
  CHECK((contents(run.path()) == before));
}

}  // namespace netfit::store::sample

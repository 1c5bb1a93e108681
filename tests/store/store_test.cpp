#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/random.hpp"
#include "store/file.hpp"
#include "store/sample_run.hpp"

namespace netfit::store::sample {

TEST_CASE("results are found at once and after reopening, in any order") {
  const Scratch scratch;
  constexpr int count = 30'000;
  {
    Store store = Store::open_to_write(scratch.path() / "new" / "run");
    CHECK(!store.manifest());
    store.set_manifest(manifest);
    add(store, 0, count);
    add(store, count - 100, count);
    add(store, 0, 100);
    CHECK(store.size() == count);
    CHECK(count_stored(store, 2 * count) == count);
    store.commit({State::stopped, 7, 9, 1, "a \"stage\":\nstudy:\n#"});
  }
  const Store store = Store::open_to_read(scratch.path() / "new" / "run");
  CHECK(store.warnings().empty());
  CHECK(store.manifest() == manifest);
  CHECK(store.progress() == Progress{State::stopped, 7, 9, 1, "a \"stage\":\nstudy:\n#"});
  CHECK(count_stored(store, 2 * count) == count);

  Random random(1);
  std::vector<double> stored;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto number = static_cast<int>(random.below(count));
    REQUIRE((store.find(key(number), stored) && stored == result(number)));
  }
}

TEST_CASE("expecting more results, or fewer, loses none") {
  const Scratch scratch;
  Store store = Store::open_to_write(scratch.path());
  add(store, 0, 10'000);
  store.expect(GENERATE(0, 20'000, 1'000'000));
  add(store, 5000, 60'000);
  CHECK(store.size() == 60'000);
  CHECK(count_stored(store, 70'000) == 60'000);
}

TEST_CASE("for_each gives written and waiting results in the order of storing") {
  const Scratch scratch;
  Store store = Store::open_to_write(scratch.path());
  add(store, 0, 10'000);
  int next = 0;
  store.for_each([&](Row stored_key, Row stored) {
    if (std::ranges::equal(stored_key, key(next)) && std::ranges::equal(stored, result(next))) {
      ++next;
    }
  });
  CHECK(next == 10'000);
}

TEST_CASE("keys are compared bit for bit, and rows may have any length") {
  const Scratch scratch;
  const std::vector<std::vector<double>> keys{
      {}, {0.0}, {-0.0}, {0.0, 0.0}, {std::nan("")}, std::vector<double>(50'000, 1)};
  const auto result_of = [](std::size_t i) { return std::vector<double>(i * 20'000, 0.5); };
  {
    Store store = Store::open_to_write(scratch.path());
    for (std::size_t i = 0; i < keys.size(); ++i) store.add(keys[i], result_of(i));
    store.commit({});
  }
  const Store store = Store::open_to_read(scratch.path());
  std::vector<double> stored;
  for (std::size_t i = keys.size(); i-- > 0;) {
    CHECK((store.find(keys[i], stored) && stored == result_of(i)));
  }
}

TEST_CASE("the checkpoint gives back any study byte for byte") {
  const Scratch scratch;
  Store store = Store::open_to_write(scratch.path());
  for (const char* study : {"a: 1", "a: 1\n", "", "\n\n  a:\n\n   - α\nstudy:\nformat: 9\n\n"}) {
    store.set_manifest({study});
    CHECK(read_status(scratch.path()).study == study);
  }
}

TEST_CASE("opening a finished run writes nothing") {
  const Scratch scratch;
  finish(scratch.path(), 20);
  const auto before = contents(scratch.path());
  int changes = 0;
  const Watch watch([&](std::string_view action, const fs::path&) { changes += action != "sync"; });
  {
    Store store = Store::open_to_write(scratch.path());
    store.set_manifest(manifest);
    add(store, 0, 20);
    store.commit(finished(20));
    CHECK(store.published());
  }
  CHECK(changes == 0);
  CHECK((contents(scratch.path()) == before));
}

TEST_CASE("another manifest or a new result makes a run unpublished") {
  const Scratch scratch;
  finish(scratch.path(), 20);
  Store store = Store::open_to_write(scratch.path());
  SECTION("manifest") {
    store.set_manifest({"other: study"});
    CHECK(read_status(scratch.path()).progress.state == State::running);
  }
  SECTION("result") {
    add(store, 20, 21);
    store.commit({});
  }
  CHECK(!store.published());
  CHECK(!Store::open_to_read(scratch.path()).published());
  CHECK(count_stored(store, 20) == 20);
}

TEST_CASE("another study sets the outputs and the report aside, under one number") {
  const Scratch scratch;
  finish(scratch.path(), 10);
  scratch.write("results.h5.old-1", "older");
  scratch.write("report.html", "page");
  fs::create_directory(scratch.path() / "figures");
  scratch.write("figures/mine.gp", "mine");
  const auto kept = Store::open_to_write(scratch.path()).set_manifest({"other: study"});
  CHECK(kept == std::vector<std::string>{"report.html.old-2", "figures.old-2", "fit.yaml.old-2",
                                         "results.h5.old-2"});
  CHECK(read_bytes(scratch.path() / "figures.old-2/mine.gp") == "mine");
  CHECK(!fs::exists(scratch.path() / results_name));
}

TEST_CASE("new outputs of the same study set the report aside, and equal ones do not") {
  const Scratch scratch;
  finish(scratch.path(), 10);
  scratch.write("report.html", "page");
  Store store = Store::open_to_write(scratch.path());
  store.publish(outputs(10), finished(10));
  CHECK(fs::exists(scratch.path() / "report.html"));
  store.publish(outputs(20), finished(20));
  CHECK(read_bytes(scratch.path() / "report.html.old-1") == "page");
}

TEST_CASE("a finished study stays finished when only its numbers are spelled anew") {
  const Scratch scratch;
  Store store = Store::open_to_write(scratch.path());
  store.set_manifest({"a: [1e-05, 2e+20]"});
  store.publish(outputs(0), finished(0));
  CHECK(store.set_manifest({"a: [1.0e-05, 2.0e+20]"}).empty());
  CHECK(store.published());
  CHECK(!store.set_manifest({"a: [1.0e-06, 2.0e+20]"}).empty());
}

TEST_CASE("an output that the run no longer makes is set aside") {
  const Scratch scratch;
  finish(scratch.path(), 10);
  Store::open_to_write(scratch.path()).publish({}, finished(10));
  CHECK(!fs::exists(scratch.path() / "fit.yaml"));
  CHECK(read_bytes(scratch.path() / "fit.yaml.old-1") == "10");
}

TEST_CASE("a reader is a snapshot beside a live master") {
  const Scratch scratch;
  Store master = Store::open_to_write(scratch.path());
  finish(master, 10);
  Store reader = Store::open_to_read(scratch.path());
  finish(master, 30);
  CHECK(count_stored(reader, 30) == 10);
  CHECK(read_status(scratch.path()).progress == finished(30));
  CHECK(read_status(scratch.path()).holder);
  CHECK_THROWS_AS(reader.commit({}), std::logic_error);
}

TEST_CASE("files of a folder that is not a run are never overwritten") {
  const Scratch scratch;
  const std::string name =
      GENERATE(as<std::string>{}, "checkpoint.yaml", "results.h5", "fit.yaml", "report.html");
  scratch.write(name, "mine");
  CHECK(!holds_run(scratch.path()));
  CHECK_THROWS_WITH(Store::open_to_write(scratch.path()), Says("would overwrite its " + name));
  CHECK_THROWS_AS(Store::open_to_write(scratch.path() / name), InputError);
  CHECK_THROWS_AS(Store::open_to_read(scratch.path()), InputError);
  CHECK_THROWS_AS(read_status(scratch.path()), InputError);
  CHECK((contents(scratch.path()) == std::map<std::string, std::string>{{name, "mine"}}));
}

TEST_CASE("other files may lie beside a run") {
  const Scratch scratch;
  scratch.write("notes.txt", "mine");
  finish(scratch.path(), 10);
  CHECK(read_bytes(scratch.path() / "notes.txt") == "mine");
}

}  // namespace netfit::store::sample

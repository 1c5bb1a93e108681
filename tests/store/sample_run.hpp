#pragma once

// A small run whose every result is known from its number.

#include <fstream>

#include "store/file.hpp"
#include "store/folder/file_names.hpp"
#include "store/store.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::store::sample {

namespace fs = std::filesystem;
using testing::read_bytes;
using testing::Scratch;

inline const Manifest manifest{"model: hybrid\nparameters:\n  m: [1, 2]\n",
                               {{"target", std::string("n,aspl\n\0\xff", 9)}}};

inline std::vector<double> key(int number) { return {1.5, static_cast<double>(number)}; }
inline std::vector<double> result(int number) {
  return std::vector<double>(number % 4, number / 8.0);
}

inline void add(Store& store, int from, int to) {
  for (int number = from; number < to; ++number) store.add(key(number), result(number));
}

/// How many of the first results are there. None may be wrong.
inline int count_stored(const Store& store, int first) {
  int found = 0;
  std::vector<double> stored;
  for (int number = 0; number < first; ++number) {
    if (!store.find(key(number), stored)) continue;
    if (stored != result(number)) FAIL("result " << number << " is wrong");
    ++found;
  }
  return found;
}

inline Outputs outputs(std::int64_t count) {
  const auto write = [count](const TableSink& sink) { sink({{{"count", Counts{count}}}}); };
  return {{{"summary", write}}, {{"name", "sample"}}, {{"fit.yaml", std::to_string(count)}}};
}

inline Progress finished(std::uint64_t count) { return {State::finished, count, count, 1, "end"}; }

/// Does what is left of a run of `count` results, with a commit after every ten.
inline void finish(Store& store, int count) {
  store.set_manifest(manifest);
  if (store.published() && store.progress() == finished(count)) return;
  for (int done = 10; done <= count; done += 10) {
    add(store, done - 10, done);
    store.commit({State::running, static_cast<std::uint64_t>(done)});
  }
  store.publish(outputs(count), finished(count));
}

inline void finish(const fs::path& folder, int count) {
  Store store = Store::open_to_write(folder);
  finish(store, count);
}

inline std::map<std::string, std::string> contents(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    files[entry.path().filename().string()] = read_bytes(entry.path());
  }
  return files;
}

/// Watches the store's changes to the disk until the end of the scope.
struct Watch {
  explicit Watch(ChangeWatcher watcher) { watch_changes(std::move(watcher)); }
  ~Watch() { watch_changes({}); }
};

inline std::string all_warnings(const Store& store) {
  std::string all;
  for (const std::string& warning : store.warnings()) all += warning + '\n';
  return all;
}

}  // namespace netfit::store::sample

// The store alone, with the records of a sweep of analytic points.

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <optional>

#include "row.hpp"
#include "store/store.hpp"

namespace netfit::bench {
namespace {

constexpr std::size_t key_size = 5;
constexpr std::size_t result_size = 9;
constexpr std::uint64_t chunk_rows = 4096;

std::array<double, key_size> key_of(std::uint64_t number) {
  return {1, 0.5, static_cast<double>(number), 2, 0};
}

void add_all(store::Store& run, std::uint64_t count) {
  std::array<double, result_size> result{};
  for (std::uint64_t number = 0; number < count; ++number) {
    result[0] = static_cast<double>(number);
    run.add(key_of(number), result);
  }
  run.commit({});
}

bool find_all(const store::Store& run, std::uint64_t count) {
  std::vector<double> result;
  for (std::uint64_t number = 0; number < count; ++number) {
    if (!run.find(key_of(number), result) || result[0] != static_cast<double>(number)) return false;
  }
  return true;
}

store::Outputs summary_of(std::uint64_t count) {
  Table chunk{{{"problem", Texts(chunk_rows)}}};
  Numbers numbers(chunk_rows, 1);
  numbers.back() = 2;  // a constant column would not be written
  for (std::size_t column = 0; column < key_size + result_size; ++column) {
    chunk.columns.push_back({std::to_string(column), numbers});
  }
  return {{{"summary", [=](const TableSink& sink) {
              for (std::uint64_t rows = 0; rows < count; rows += chunk_rows) sink(chunk);
            }}}};
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void measure(const std::string& name, std::uint64_t count, const std::filesystem::path& folder) {
  const auto report = [&](const std::string& work, auto&& step) {
    bool agree = true;
    const double seconds = best_seconds(1, [&] { agree = step(); });
    print({.name = name, .work = work, .value = seconds, .agree = agree});
  };
  std::optional run(store::Store::open_to_write(folder));
  run->set_manifest({"benchmark"});
  report("add and sync", [&] { return add_all(*run, count), run->size() == count; });
  report("find in order", [&] { return find_all(*run, count); });
  report("publish", [&] { return run->publish(summary_of(count), {}), run->published(); });
  run.reset();
  report("open and check", [&] { return store::Store::open_to_write(folder).size() == count; });
  print({.name = name,
         .work = "peak memory",
         .value = peak_megabytes(),
         .unit = "MB",
         .floor = 300,
         .at_most = true});
}

}  // namespace
}  // namespace netfit::bench

int main(int argc, char** argv) try {
  const auto folder =
      std::filesystem::temp_directory_path() / ("netfit-store-" + std::to_string(getpid()));
  for (const auto& [name, count] : {std::pair{"million", 1'000'000}, {"ten-million", 10'000'000}}) {
    if (netfit::bench::chosen(name, argc, argv)) netfit::bench::measure(name, count, folder);
    std::filesystem::remove_all(folder);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

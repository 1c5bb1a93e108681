#include "evaluate/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace netfit::evaluate {
namespace {

constexpr std::size_t most_threads = 64;
/// Over all the studies of a run, which then keep the workers busy by their number alone.
constexpr std::size_t most_threads_in_all = 512;
std::atomic<std::size_t> threads_in_all = 0;

/// As many of `wanted` as can be had. Fewer only take longer.
std::vector<std::jthread> start_threads(std::size_t wanted, const std::function<void()>& drain) {
  std::vector<std::jthread> threads;
  try {
    while (threads.size() < wanted && threads_in_all < most_threads_in_all) {
      threads.emplace_back([&drain] {
        ++threads_in_all;
        drain();
        --threads_in_all;
      });
    }
  } catch (const std::system_error&) {
    return threads;
  }
  return threads;
}

}  // namespace

void side_by_side(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const std::function<void()> drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    }
  };
  {
    const auto threads = start_threads(std::clamp<std::size_t>(count, 1, most_threads) - 1, drain);
    drain();
  }
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace netfit::evaluate

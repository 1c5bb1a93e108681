#include "core/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace netfit {
namespace {

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    auto part = text.substr(begin, end - begin);
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
    begin = end + 1;
  }
  return parts;
}

}  // namespace

Sizes log_spaced_sizes(std::int64_t from, std::int64_t to, std::int64_t per_decade) {
  Sizes sizes;
  for (double step = 0;; ++step) {
    const double factor = std::pow(10.0, step / static_cast<double>(per_decade));
    const std::int64_t size =
        std::min<std::int64_t>(to, std::llround(static_cast<double>(from) * factor));
    if (sizes.empty() || size > sizes.back()) sizes.push_back(size);
    if (size == to) return sizes;
  }
}

Sizes parse_sizes(std::string_view text) {
  if (text.find(':') != std::string_view::npos) {
    const auto parts = split_at(text, ':');
    if (parts.size() != 3) {
      throw InputError(
          fmt::format("sizes are '{}'; write FROM:TO:PER_DECADE, such as 10:10000:5", text));
    }
    const auto from = require_count("the first size", parts[0], 2, largest_size);
    return log_spaced_sizes(from, require_count("the last size", parts[1], from, largest_size),
                            require_count("sizes per decade", parts[2], 1, most_sizes_per_decade));
  }
  Sizes sizes;
  for (const auto part : split_at(text, ',')) {
    sizes.push_back(require_count("a size", part, 2, largest_size));
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

}  // namespace netfit

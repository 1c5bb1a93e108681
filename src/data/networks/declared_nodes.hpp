#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/labels.hpp"
#include "data/networks/network_builder.hpp"

namespace netfit::data {

/// For formats that declare each node once, before or after the edges that name it.
class DeclaredNodes {
 public:
  explicit DeclaredNodes(std::string file) : file_(std::move(file)) {}

  void declare(std::string_view id, std::size_t line);
  void link(std::string_view source, std::string_view target, std::size_t line);
  /// Throws InputError if an edge names a node that was never declared.
  NetworkBuilder finish();

 private:
  static constexpr std::size_t declared = 0;

  graph::Node mention(std::string_view id, std::size_t line);

  std::string file_;
  Labels ids_;
  std::vector<std::size_t> first_lines_;  ///< [node], until it is `declared`
  NetworkBuilder network_;
};

}  // namespace netfit::data

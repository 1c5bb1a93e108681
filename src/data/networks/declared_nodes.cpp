#include "data/networks/declared_nodes.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"

namespace netfit::data {

graph::Node DeclaredNodes::mention(std::string_view id, std::size_t line) {
  if (id.size() > longest_label_bytes) {
    throw InputError(
        file_, line,
        fmt::format("an id is longer than the limit of {} bytes", longest_label_bytes));
  }
  const graph::Node node = ids_.add(id);
  first_lines_.resize(ids_.size(), line);
  return node;
}

void DeclaredNodes::declare(std::string_view id, std::size_t line) {
  const graph::Node node = mention(id, line);
  if (std::exchange(first_lines_[node], declared) != declared) return;
  throw InputError(file_, line,
                   fmt::format("two nodes have the id {}; give each its own", excerpt(id)));
}

void DeclaredNodes::link(std::string_view source, std::string_view target, std::size_t line) {
  const graph::Node from = mention(source, line);
  network_.link(from, mention(target, line));
}

NetworkBuilder DeclaredNodes::finish() {
  for (graph::Node node = 0; node < ids_.size(); ++node) {
    if (first_lines_[node] == declared) continue;
    throw InputError(file_, first_lines_[node],
                     fmt::format("an edge names the node {}, which the file lacks; add the node",
                                 excerpt(ids_[node])));
  }
  network_.nodes = ids_.size();
  return std::move(network_);
}

}  // namespace netfit::data

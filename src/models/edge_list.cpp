#include "models/edge_list.hpp"

#include <charconv>
#include <cstring>

#include "core/error.hpp"

namespace netfit::models {

void print_edge_list(const Network& network, std::FILE* out) {
  constexpr std::size_t chunk_bytes = 1 << 16;
  std::string text;
  for (const graph::Edge& edge : network.edges) {
    const std::array numbers{edge.from, edge.to, edge.from};
    for (const graph::Node number : std::span(numbers).first(network.dated ? 3 : 2)) {
      char digits[10];
      text.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
      text += ' ';
    }
    text.back() = '\n';
    if (text.size() < chunk_bytes && &edge != &network.edges.back()) continue;
    if (std::fwrite(text.data(), 1, text.size(), out) != text.size()) {
      throw Failure(std::string("cannot write the edges: ") + std::strerror(errno));
    }
    text.clear();
  }
}

}  // namespace netfit::models

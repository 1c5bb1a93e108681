#include "report/graphviz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/program.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

/// Up to here every word can be read, and the slower, finer layout is quick.
constexpr graph::Node small_network = 150;
constexpr std::size_t most_hubs = 6;
constexpr std::size_t least_hub_degree = 4;
constexpr std::size_t longest_word = 24;

std::vector<bool> hubs_of(const std::vector<std::size_t>& degrees) {
  std::vector<std::size_t> order(degrees.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return degrees[a] > degrees[b]; });
  order.resize(std::min(order.size(), most_hubs));
  std::vector<bool> hubs(degrees.size());
  for (const auto node : order) hubs[node] = degrees[node] >= least_hub_degree;
  return hubs;
}

}  // namespace

std::string graphviz_source(graph::NetworkView network, std::span<const std::string> words) {
  std::vector<std::size_t> degrees(network.nodes);
  for (const auto& edge : network.edges) ++degrees[edge.from], ++degrees[edge.to];
  const auto hubs = hubs_of(degrees);
  const bool small = network.nodes <= small_network;
  // The layout widens with the network and is then shrunk to the page, so marks grow with it.
  const double scale = std::max(1.0, std::sqrt(network.nodes / 60.0));

  std::string source = fmt::format(
      "graph network {{\n"
      "  graph [layout={}, start=1, overlap=true, outputorder=edgesfirst, size=\"6,6!\", "
      "ratio=fill, pad=0.2, bgcolor=white, forcelabels=true]\n"
      "  node [shape=circle, fixedsize=true, label=\"\", style=filled, penwidth=0, "
      "fillcolor=\"#0072b2\", fontname=\"sans-serif\", fontsize={:.3g}]\n"
      "  edge [color=\"#8c96a0{}\", penwidth={:.3g}]\n",
      small ? "neato" : "sfdp", (small ? 17 : 9) * scale, small ? "" : "70", small ? 1.6 : 0.6);
  for (graph::Node node = 0; node < network.nodes; ++node) {
    const double width = (small ? 0.11 * scale : 0.018 * scale) * std::pow(degrees[node] + 1, 0.4);
    source += fmt::format("  {} [width={:.3g}", node, width);
    if (hubs[node]) source += ", fillcolor=\"#e69f00\"";
    if (!words.empty() && (small || hubs[node])) {
      source += ", xlabel=" + graphviz_string(shortened(words[node], longest_word));
    }
    source += "]\n";
  }
  for (const auto& edge : network.edges) source += fmt::format("  {} -- {}\n", edge.from, edge.to);
  return source + "}\n";
}

void run_graphviz(const std::filesystem::path& source,
                  const std::vector<std::filesystem::path>& pictures) {
  std::vector<std::string> command{"dot", std::filesystem::absolute(source)};
  for (const auto& picture : pictures) {
    command.push_back("-T" + picture.extension().string().substr(1));
    command.push_back("-o" + std::filesystem::absolute(picture).string());
  }
  run_program(command, "graphviz");
}

}  // namespace netfit::report

#include "cli/grow.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "cli/commands.hpp"
#include "core/numbers.hpp"
#include "core/sizes.hpp"
#include "models/citations.hpp"
#include "models/words.hpp"
#include "report/plots.hpp"

namespace netfit::cli {
namespace modelling {
namespace {

struct GrowArguments {
  PointArguments point;
  Option size, replicate, from, draw;
};

/// Numbers between spaces with no header, which is what igraph's and NetworkX's readers take.
template <class Item>
void print_lines(const std::vector<Item>& items, const auto& numbers_of) {
  constexpr std::size_t chunk_bytes = 1 << 16;
  std::string text;
  for (const Item& item : items) {
    for (const std::uint32_t number : numbers_of(item)) {
      char digits[10];
      text.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
      text += ' ';
    }
    text.back() = '\n';
    if (text.size() < chunk_bytes && &item != &items.back()) continue;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
      throw Failure(fmt::format("cannot write the edges: {}", std::strerror(errno)));
    }
    text.clear();
  }
}

void print_network(const Point& point, std::int64_t size, std::int64_t replicate) {
  const Random random = point.stream(replicate);
  if (point.model->family == models::Family::words) {
    print_lines(word_network(*point.model, point.values, random, size), [](graph::Edge edge) {
      return std::array{edge.from, edge.to};
    });
  } else {
    print_lines(citation_network(*point.model, point.values, random, size),
                [](models::Citation link) {
                  return std::array{link.citing, link.cited, link.citing};
                });
  }
}

void draw_grown(const Point& point, std::int64_t size, std::int64_t replicate,
                const std::string& file) {
  report::check_drawing_file(file);
  require_count("with --draw, --size", std::to_string(size), 2, report::most_nodes_drawn);
  const Random random = point.stream(replicate);
  std::vector<graph::Edge> edges;
  if (point.model->family == models::Family::words) {
    edges = word_network(*point.model, point.values, random, size);
  } else {
    for (const auto link : citation_network(*point.model, point.values, random, size)) {
      edges.push_back({link.citing, link.cited});
    }
  }
  report::draw_network({static_cast<graph::Node>(size), edges}, {}, file);
}

ExitStatus grow(const GrowArguments& given) {
  const RunPoint run =
      given.from ? point_of_run(*given.from, given.point) : RunPoint{given.point.point()};
  require_networks(*run.point.model);
  if (!given.size && !given.from) throw InputError("give the number of nodes, as in --size 1000");
  const std::int64_t size =
      given.size ? require_count("--size", *given.size, 2, largest_size) : run.largest_size;
  const std::int64_t replicate =
      given.replicate ? require_count("--replicate", *given.replicate, 0, run.replicates - 1) : 0;
  if (const auto cause = run.point.refusal(size)) throw InputError(*cause);
  if (given.draw) draw_grown(run.point, size, replicate, *given.draw);
  print_network(run.point, size, replicate);
  return ExitStatus::done;
}

}  // namespace

void require_networks(const models::Model& model) {
  if (model.stochastic) return;
  throw InputError(fmt::format("{} is a formula and has no networks; grow {} instead", model.name,
                               model.family == models::Family::words ? "dm" : "live-dead-sim"));
}

}  // namespace modelling

void add_grow(CLI::App& root) {
  CLI::App& command =
      add_command(root, "grow", "Print one network of a model as an edge list",
                  "netfit grow hybrid c0=0.05 alpha=1 mu=0.075 --size 1000 > edges.txt\n"
                  "netfit grow --from results/scan c0=0.05 --size 1000 --replicate 3");
  const auto given = std::make_shared<modelling::GrowArguments>();
  given->point.add_to(command);
  command.add_option("--size", given->size, "The number of nodes (with --from, the run's largest)")
      ->type_name("N");
  command.add_option("--replicate", given->replicate, "Which network, counted from 0 (0)")
      ->type_name("R");
  command
      .add_option("--from", given->from,
                  "The very network that this run used; NAME=VALUE picks a point of a sweep")
      ->type_name("DIR");
  command.add_option("--draw", given->draw, "Also draw it, as .svg, .pdf, .png or .gv")
      ->type_name("FILE");
  set_action(command, [given] { return modelling::grow(*given); });
}

}  // namespace netfit::cli

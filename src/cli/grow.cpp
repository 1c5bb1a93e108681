#include "cli/model_point.hpp"
#include "cli/studies.hpp"
#include "core/numbers.hpp"
#include "models/edge_list.hpp"
#include "models/texts/text_model.hpp"
#include "report/plots.hpp"
#include "runner/point/grow_request.hpp"

namespace netfit::cli {
namespace {

struct GrowArguments : runner::GrowOptions {
  Option draw;
};

ExitStatus grow(const GrowArguments& given) {
  const auto [point, stream, size] = runner::grow_request(given);
  show_notes(point.notes);
  if (given.words) {
    if (given.draw) throw InputError("--words prints a text; leave out --draw");
    models::print_text(text_of(*point.setup.model, point.values, stream, size), stdout);
    return ExitStatus::done;
  }
  if (given.draw) {
    report::check_drawing_file(*given.draw);
    require_count("with --draw, --size", std::to_string(size), 2, report::most_nodes_drawn);
  }
  const models::Network network = point.setup.model->network(point.values, stream, size);
  if (given.draw)
    report::draw_network({static_cast<graph::Node>(size), network.edges}, {}, *given.draw);
  print_edge_list(network, stdout);
  return ExitStatus::done;
}

}  // namespace

void add_grow(CLI::App& root) {
  CLI::App& command =
      add_command(root, "grow", "Print one network of a model as an edge list, or its text",
                  "netfit grow hybrid c0=0.05 alpha=1 mu=0.075 --size 1000 > edges.txt\n"
                  "netfit grow --from results/scan c0=0.05 --size 1000 --replicate 3");
  const auto given = std::make_shared<GrowArguments>();
  add_point_options(command, given->point);
  command.add_option("--size", given->size, "The number of nodes (with --from, the run's largest)")
      ->type_name("N");
  command.add_option("--words", given->words, "Print a text of T words, if the model writes one")
      ->type_name("T");
  command.add_option("--replicate", given->replicate, "Which network, counted from 0 (0)")
      ->type_name("R");
  command
      .add_option("--from", given->from,
                  "The very network that this run used; NAME=VALUE picks a point of a sweep")
      ->type_name("DIR");
  command.add_option("--draw", given->draw, "Also draw it, as .svg, .pdf, .png or .gv")
      ->type_name("FILE");
  set_action(command, [given] { return grow(*given); });
}

}  // namespace netfit::cli

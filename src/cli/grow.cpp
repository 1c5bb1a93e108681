#include <fmt/core.h>

#include "cli/model_point.hpp"
#include "cli/studies.hpp"
#include "core/sizes.hpp"
#include "models/edge_list.hpp"
#include "models/texts/text_model.hpp"
#include "report/plots.hpp"

namespace netfit::cli {
namespace {

struct GrowArguments {
  PointArguments point;
  Option size, words, replicate, from, draw;
};

/// A point that a sweep used, or the best point of a fit.
struct RunPoint {
  Point point;
  std::int64_t largest_size = 0;
  std::int64_t replicates = most_replicates;  ///< that the run grew, where its study says
};

/// `given` may name the model, and picks among the run's points.
RunPoint run_point(const std::filesystem::path& folder, const PointArguments& given) {
  const auto store = store::Store::open_to_read(folder);
  show_notes(store.warnings());
  const study::Study study = runner::stored_study(store, folder);
  std::span<const std::string> words = given.words;
  if (!words.empty() && words.front().find('=') == std::string::npos) {
    if (models::model_named(words.front()) != study.model) {
      throw InputError(
          fmt::format("that run is of {}; leave out {}", study.model->name, words.front()));
    }
    words = words.subspan(1);
  }
  const runner::Settings settings = parse_settings(*study.model, words);
  if (study.fit && !store.published()) {
    throw InputError("that fit has no result yet; finish it with " + resume_command({folder}));
  }
  RunPoint run{{methods::setup_of(study)}, study.at.empty() ? 0 : std::llround(study.at.back())};
  if (study.model->random) run.point.values = runner::point_of_run(study, folder, settings);
  if (!study.replicates.empty()) run.replicates = std::ranges::max(study.replicates);
  given.apply_options(run.point);
  if (run.point.setup.seed != study.seed) {
    throw InputError(fmt::format("that run used the seed {}; leave out --seed", study.seed));
  }
  return run;
}

ExitStatus grow(const GrowArguments& given) {
  const RunPoint run =
      given.from ? run_point(run_folder(*given.from), given.point) : RunPoint{given.point.point()};
  const auto& [setup, values] = run.point;
  const std::int64_t replicate =
      given.replicate ? require_count("--replicate", *given.replicate, 0, run.replicates - 1) : 0;
  const Random stream = point_stream(setup.seed, values, replicate);
  if (given.words) {
    if (given.size || given.draw)
      throw InputError("--words prints a text; leave out --size and --draw");
    print_text(*setup.model, values, stream,
               require_count("--words", *given.words, 1, largest_size), stdout);
    return ExitStatus::done;
  }
  if (!given.size && !given.from) throw InputError("give the number of nodes, as in --size 1000");
  const std::int64_t size =
      given.size ? require_count("--size", *given.size, 2, largest_size) : run.largest_size;
  if (const auto cause = setup.model->refusal(values, static_cast<double>(size), setup.max_edges)) {
    throw InputError(*cause + " (here --max-edges)");
  }
  if (given.draw) {
    report::check_drawing_file(*given.draw);
    require_count("with --draw, --size", std::to_string(size), 2, report::most_nodes_drawn);
  }
  const models::Network network = setup.model->network(values, stream, size);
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
  given->point.add_to(command);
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

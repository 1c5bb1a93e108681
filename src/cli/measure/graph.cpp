#include "cli/measure/measure.hpp"
#include "core/csv_writer.hpp"
#include "core/numbers.hpp"
#include "data/network_summary.hpp"
#include "data/networks/network.hpp"

namespace netfit::cli::measuring {
namespace {

struct GraphArguments {
  std::string file;
  Option observe, columns, threads, sources, seed;
  data::NetworkOptions reading;
  bool estimate = false;
};

data::Network read_graph(const GraphArguments& given) {
  ToldNotes notes;
  data::NetworkOptions options = given.reading;
  options.columns.names = column_names("--columns", given.columns);
  return data::read_network(given.file, options, notes);
}

std::optional<graph::Sampling> chosen_sampling(const GraphArguments& given) {
  constexpr std::int64_t most_sources = 1'000'000, largest_seed = std::int64_t{1} << 53;
  if (!given.estimate) return {};
  const auto sources = require_count("--sources", given.sources.value_or("256"),
                                     graph::Sampling::fewest_sources, most_sources);
  const auto seed = require_count("--seed", given.seed.value_or("1"), 0, largest_seed);
  return graph::Sampling{static_cast<graph::Node>(sources), Random(seed)};
}

ExitStatus measure_graph(const GraphArguments& given) {
  const auto observables = chosen_observables(given.observe.value_or("all"));
  const int threads = thread_count(given.threads);
  const auto sampling = chosen_sampling(given);
  const data::Network network = read_graph(given);
  const graph::NetworkView view{network.nodes, network.edges};
  Table table;
  if (only_degrees(observables)) {
    table = data::degree_table(view);
  } else {
    data::add_network_summary(table, view, observables, threads, sampling);
  }
  print_csv(table);
  return ExitStatus::done;
}

}  // namespace

void add_graph(CLI::App& measure) {
  CLI::App& command =
      add_command(measure, "graph", "Path lengths and other observables of a network",
                  "netfit measure graph edges.csv\n"
                  "netfit measure graph network.graphml");
  const auto given = std::make_shared<GraphArguments>();
  command
      .add_option("edges", given->file,
                  "An edge list, or Matrix Market, Pajek, GML, GraphML or KONECT; plain or gzip")
      ->type_name("EDGES")
      ->required();
  command
      .add_option("--observe", given->observe,
                  "Observables besides aspl and edges (all); or degrees alone")
      ->type_name("LIST");
  command
      .add_option("--columns", given->columns, "The columns of the two ends, by name or position")
      ->type_name("A,B");
  command.add_flag("--no-header", given->reading.columns.headerless,
                   "The first row is an edge, whatever it looks like");
  CLI::Option* const estimate = command.add_flag(
      "--estimate", given->estimate, "Estimate L from sampled sources, with its standard error");
  command.add_option("--sources", given->sources, "The sources to sample (256)")
      ->type_name("K")
      ->needs(estimate);
  command.add_option("--seed", given->seed, "The seed of the sample (1)")
      ->type_name("X")
      ->needs(estimate);
  command.add_flag("--two-sided", given->reading.two_sided,
                   "The two ends of an edge are numbered apart");
  add_file_options(command, given->reading.file.format, given->reading.file.encoding,
                   data::network_formats);
  add_threads_option(command, given->threads);
  set_action(command, [given] { return measure_graph(*given); });
}

}  // namespace netfit::cli::measuring

#include "cli/measure/measure.hpp"
#include "core/csv_writer.hpp"
#include "data/edge_table.hpp"
#include "data/network_summary.hpp"

namespace netfit::cli::measuring {
namespace {

struct GraphArguments {
  std::string file;
  Option observe, columns, threads;
  bool no_header = false;
};

data::Network read_graph(const GraphArguments& given) {
  ToldNotes notes;
  data::InputFile file(given.file);
  return data::read_network(file, {column_names("--columns", given.columns), given.no_header},
                            notes);
}

ExitStatus measure_graph(const GraphArguments& given) {
  const auto observables = chosen_observables(given.observe.value_or("all"));
  const int threads = thread_count(given.threads);
  const data::Network network = read_graph(given);
  const graph::NetworkView view{network.nodes, network.edges};
  Table table;
  if (only_degrees(observables)) {
    table = data::degree_table(view);
  } else {
    data::add_network_summary(table, view, observables, threads);
  }
  print_csv(table);
  return ExitStatus::done;
}

}  // namespace

void add_graph(CLI::App& measure) {
  CLI::App& command =
      add_command(measure, "graph", "Path lengths and other observables of an edge list",
                  "netfit measure graph edges.csv");
  const auto given = std::make_shared<GraphArguments>();
  command.add_option("edges", given->file, "Two node labels a row, plain or gzip")
      ->type_name("EDGES")
      ->required();
  command
      .add_option("--observe", given->observe,
                  "Observables besides aspl and edges (all); or degrees alone")
      ->type_name("LIST");
  command
      .add_option("--columns", given->columns, "The columns of the two ends, by name or position")
      ->type_name("A,B");
  command.add_flag("--no-header", given->no_header,
                   "The first row is an edge, whatever it looks like");
  add_threads_option(command, given->threads);
  set_action(command, [given] { return measure_graph(*given); });
}

}  // namespace netfit::cli::measuring

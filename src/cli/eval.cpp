#include "cli/measure/measure.hpp"
#include "cli/model_point.hpp"
#include "cli/studies.hpp"
#include "core/collect.hpp"
#include "core/complain.hpp"
#include "core/csv_writer.hpp"
#include "report/plots.hpp"
#include "runner/point/eval_request.hpp"

namespace netfit::cli {
namespace {

struct EvalArguments : runner::EvalOptions {
  Option plot;
};

ExitStatus run_eval(const EvalArguments& given) {
  const runner::Point point = given.point.point(!given.sizes);
  show_notes(point.notes);
  const methods::EvalRequest request = runner::eval_request(point, given);
  if (given.plot) report::check_plot_file(*given.plot);
  if (given.plot && !given.k_max && request.at.empty())
    throw InputError("--plot needs a histogram; add --k-max");
  if (given.plot && given.k_max && given.each)
    throw InputError("--plot shows one histogram; leave out --each");
  Table table;
  const auto problem = evaluate_point(request, given.plot ? collect_into(table) : csv_sink(stdout));
  if (given.plot) {
    print_csv(table);
    const models::Model& model = *request.setup.model;
    report::plot_table(table, model.name + ' ' + model.describe(request.values), *given.plot,
                       model.over);
  }
  return problem ? complain(ExitStatus::incomplete, *problem) : ExitStatus::done;
}

}  // namespace

void add_eval(CLI::App& root) {
  CLI::App& command =
      add_command(root, "eval", "Compute one point of a model, as CSV",
                  "netfit eval live-dead k0=65.6 a=0.436 b=12.4 --moments\n"
                  "netfit eval live-dead k0=65.6 a=0.436 b=12.4 --k-max 1000 --two-power-law\n"
                  "netfit eval hybrid c0=0.05 alpha=1 mu=0.075 --sizes 10:10000:5 --replicates 20\n"
                  "netfit eval examples/any-table.yaml A=5000 k1=10 beta=3 k=1,2,5");
  const auto given = std::make_shared<EvalArguments>();
  add_point_options(command, given->point);
  command.add_flag("--moments", given->moments,
                   "Citation models: the live fraction and the mean citations (the default)");
  command
      .add_option("--k-max", given->k_max,
                  "Citation models: the shares of live and dead papers for k = 0 to K")
      ->type_name("K");
  command.add_flag("--ratio", given->ratio, "With --k-max: also the ratio of live to dead papers");
  command.add_flag("--roots", given->roots, "live-dead: the roots k1 and k2 of its closed form");
  command.add_flag("--two-power-law", given->two_power_law,
                   "live-dead: the exponents of that form, or with --k-max its values");
  command
      .add_option("--sizes", given->sizes, "Numbers of nodes: 10,100,1000 or FROM:TO:PER_DECADE")
      ->type_name("S");
  command.add_option("--replicates", given->replicates, "Networks to average over (10)")
      ->type_name("R");
  command
      .add_option("--observe", given->observe,
                  "Word models: any of aspl, edges, diameter, clustering, transitivity, "
                  "max_degree, assortativity; or all; or degrees (aspl,edges)")
      ->type_name("LIST");
  command.add_flag("--each", given->each, "Print the single replicates instead of their mean");
  command
      .add_option("--plot", given->plot, "Also plot the curve or histogram, as .svg, .pdf or .png")
      ->type_name("FILE");
  measuring::add_threads_option(command, given->threads);
  set_action(command, [given] { return run_eval(*given); });
}

}  // namespace netfit::cli

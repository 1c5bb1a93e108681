#include "methods/eval/eval.hpp"

#include <fmt/core.h>

#include "cli/measure/measure.hpp"
#include "cli/model_point.hpp"
#include "core/collect.hpp"
#include "core/complain.hpp"
#include "core/csv_writer.hpp"
#include "core/sizes.hpp"
#include "report/plots.hpp"

namespace netfit::cli {
namespace {

struct EvalArguments {
  PointArguments point;
  Option k_max, sizes, replicates, observe, threads, plot;
  bool moments = false, roots = false, ratio = false, two_power_law = false, each = false;
};

void refuse_if(bool refused, const char* option, std::string_view reason) {
  if (refused) throw InputError(fmt::format("{}; leave out {}", reason, option));
}

/// The outputs that the options ask for by name.
models::Outputs named_outputs(const models::Model& model, const EvalArguments& given) {
  refuse_if(given.k_max && (given.moments || given.roots), "--k-max",
            "--moments and --roots give a table of their own");
  if (given.ratio && !given.k_max) throw InputError("--ratio is a column for each k; add --k-max");
  models::Outputs outputs;
  const auto add = [&](bool wanted, const char* option, const Texts& names) {
    for (const auto& name : wanted ? names : Texts{}) {
      refuse_if(outputs.emplace_back(model.output(name)) == nullptr, option,
                model.name + " does not give " + name);
    }
  };
  add(given.moments, "--moments", {"live_fraction"});
  if (given.moments) outputs = model.shown({});
  add(given.k_max.has_value(), "--k-max", {"live", "dead"});
  add(given.ratio, "--ratio", {"ratio"});
  add(given.roots, "--roots", {"k1", "k1_imaginary", "k2", "k2_imaginary"});
  add(given.two_power_law, "--two-power-law",
      given.k_max
          ? Texts{"two_power_law"}
          : Texts{"attachment_exponent", "death_exponent", "tail_exponent", "log_constant"});
  return outputs;
}

models::Outputs observed_outputs(const models::Model& model, const Option& list) {
  if (!list) return model.shown(model.outputs_of(models::Output::Use::usual));
  const models::Outputs chosen = model.observables(*list);
  if (chosen.size() > 1 && std::ranges::any_of(chosen, &models::Output::is_histogram)) {
    throw InputError("the degrees are a table of their own; give --observe degrees alone");
  }
  return model.shown(chosen);
}

methods::EvalRequest request_of(const EvalArguments& given) {
  constexpr std::int64_t largest_k_max = 10'000'000, default_replicates = 10;
  auto [setup, values] = given.point.point();
  const models::Model& model = *setup.model;
  methods::EvalRequest request{setup, values, named_outputs(model, given)};
  const models::Outputs observed = observed_outputs(model, given.observe);
  if (request.outputs.empty()) request.outputs = observed;
  refuse_if(given.sizes && !model.has_sizes(), "--sizes",
            model.name + " does not depend on a size");
  refuse_if(given.each && !model.random, "--each", model.name + " has no replicates");
  if (model.has_sizes() && !given.sizes) {
    throw InputError(model.name + " needs sizes; add, say, --sizes 10:10000:5 or --sizes 30000");
  }
  for (const auto size : given.sizes ? parse_sizes(*given.sizes) : Sizes{})
    request.at.push_back(static_cast<double>(size));
  if (given.k_max) request.k_max = require_count("--k-max", *given.k_max, 0, largest_k_max);
  if (given.k_max && request.at.size() > 1) {
    throw InputError("--k-max gives the papers of one size; give --sizes one number");
  }
  const std::int64_t replicates =
      given.replicates ? require_count("--replicates", *given.replicates, 1, most_replicates)
                       : default_replicates;
  request.replicates = model.random ? replicates : 1;
  request.each = given.each;
  request.threads = measuring::thread_count(given.threads);
  return request;
}

ExitStatus run_eval(const EvalArguments& given) {
  const methods::EvalRequest request = request_of(given);
  if (given.plot) report::check_plot_file(*given.plot);
  if (given.plot && !given.k_max && !given.sizes)
    throw InputError("--plot needs a histogram; add --k-max");
  refuse_if(given.plot && given.k_max && given.each, "--each", "--plot shows one histogram");
  Table table;
  const auto problem = evaluate_point(request, given.plot ? collect_into(table) : csv_sink(stdout));
  if (given.plot) {
    print_csv(table);
    const models::Model& model = *request.setup.model;
    report::plot_table(table, model.name + ' ' + model.describe(request.values), *given.plot);
  }
  return problem ? complain(ExitStatus::incomplete, *problem) : ExitStatus::done;
}

}  // namespace

void add_eval(CLI::App& root) {
  CLI::App& command =
      add_command(root, "eval", "Compute one point of a model, as CSV",
                  "netfit eval live-dead k0=65.6 a=0.436 b=12.4 --moments\n"
                  "netfit eval live-dead k0=65.6 a=0.436 b=12.4 --k-max 1000 --two-power-law\n"
                  "netfit eval hybrid c0=0.05 alpha=1 mu=0.075 --sizes 10:10000:5 --replicates 20");
  const auto given = std::make_shared<EvalArguments>();
  given->point.add_to(command);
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

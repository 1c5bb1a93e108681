#include "cli/eval.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/measure/measure.hpp"
#include "core/collect.hpp"
#include "core/complain.hpp"
#include "core/csv_writer.hpp"
#include "core/numbers.hpp"
#include "models/words.hpp"
#include "report/plots.hpp"

namespace netfit::cli {
namespace modelling {
namespace {

struct EvalArguments {
  PointArguments point;
  Option k_max, sizes, replicates, observe, threads, plot;
  bool moments = false, roots = false, ratio = false, two_power_law = false, each = false;
};

void refuse_if(bool refused, const char* option, std::string_view reason) {
  if (refused) throw InputError(fmt::format("{}; leave out {}", reason, option));
}

void check_options_suit(const Point& point, const EvalArguments& given) {
  const models::Model& model = *point.model;
  if (model.family == models::Family::words) {
    const std::string reason = model.name + " is a word model";
    refuse_if(given.k_max.has_value(), "--k-max", reason);
    refuse_if(given.moments, "--moments", reason);
    refuse_if(given.ratio, "--ratio", reason);
  } else {
    refuse_if(given.observe.has_value(), "--observe", model.name + " is a citation model");
    refuse_if(given.sizes && !model.stochastic, "--sizes",
              model.name + " is solved for endlessly many papers");
  }
  refuse_if(given.each && !model.stochastic, "--each", model.name + " has no replicates");
  refuse_if(given.ratio && model.stochastic, "--ratio", "the ratio is that of the solved models");
  const bool closed_form = model.name == "live-dead" && model.rules.rates(point.values).gamma == 1;
  const char* only = "the closed form is that of live-dead with gamma=1";
  refuse_if(given.roots && !closed_form, "--roots", only);
  refuse_if(given.two_power_law && !closed_form, "--two-power-law", only);
  refuse_if(given.k_max && (given.moments || given.roots), "--k-max",
            "--moments and --roots give a table of their own");
  if (given.ratio && !given.k_max) throw InputError("--ratio is a column for each k; add --k-max");
}

std::vector<graph::Observable> observables_for(const models::Model& model, const Option& list) {
  const std::string names = list.value_or("aspl,edges");
  auto observe = graph::parse_observables(names);
  const auto lacking = [&](auto observable) { return !models::provides(model, observable); };
  if (list && *list != "all" && std::ranges::any_of(observe, lacking)) {
    throw InputError(fmt::format("{} gives only aspl; leave out --observe", model.name));
  }
  std::erase_if(observe, lacking);
  measuring::chosen_observables(names);  // refuses `degrees` among others
  return observe;
}

void read_sampling(const EvalArguments& given, Evaluation& evaluation) {
  constexpr std::int64_t default_replicates = 10;
  const models::Model& model = *evaluation.point.model;
  const bool words = model.family == models::Family::words;
  if (!given.sizes) {
    throw InputError(fmt::format("{} needs sizes; add, say, --sizes {}", model.name,
                                 words ? "10:10000:5" : "30000"));
  }
  evaluation.sizes = parse_sizes(*given.sizes);
  if (given.k_max && evaluation.sizes.size() > 1) {
    throw InputError("--k-max gives the papers of one size; give --sizes one number");
  }
  if (words) evaluation.observe = observables_for(model, given.observe);
  const std::int64_t replicates =
      given.replicates ? require_count("--replicates", *given.replicates, 1, most_replicates)
                       : default_replicates;
  evaluation.replicates = model.stochastic ? replicates : 1;
  evaluation.threads = measuring::thread_count(given.threads);
}

Evaluation evaluation_of(const EvalArguments& given) {
  constexpr std::int64_t largest_k_max = 10'000'000;
  Evaluation evaluation{.point = given.point.point(),
                        .moments = given.moments || !(given.roots || given.two_power_law),
                        .roots = given.roots,
                        .ratio = given.ratio,
                        .two_power_law = given.two_power_law,
                        .each = given.each};
  check_options_suit(evaluation.point, given);
  if (given.k_max) evaluation.k_max = require_count("--k-max", *given.k_max, 0, largest_k_max);
  const models::Model& model = *evaluation.point.model;
  if (model.stochastic || model.family == models::Family::words) read_sampling(given, evaluation);
  return evaluation;
}

/// Drops the sizes that pass the budget. Returns why some size will have no result.
std::optional<std::string> settle_sizes(Evaluation& evaluation) {
  const Point& point = evaluation.point;
  Sizes& sizes = evaluation.sizes;
  for (auto size = sizes.begin(); size != sizes.end(); ++size) {
    const auto closed_form = point.model->rules.path_length;
    if (closed_form != nullptr && std::isnan(closed_form(point.values, *size))) {
      return fmt::format("{} is undefined at size {}, and wherever the table has nan",
                         point.model->name, *size);
    }
    if (auto cause = point.refusal(*size)) {
      if (size == sizes.begin()) throw InputError(*cause);
      sizes.erase(size, sizes.end());
      return cause;
    }
  }
  return std::nullopt;
}

ExitStatus evaluate(const EvalArguments& given) {
  Evaluation evaluation = evaluation_of(given);
  if (given.plot) report::check_plot_file(*given.plot);
  if (given.plot && !given.k_max && !given.sizes)
    throw InputError("--plot needs a histogram; add --k-max");
  refuse_if(given.plot && given.k_max && given.each, "--each", "--plot shows one histogram");
  const auto problem = settle_sizes(evaluation);
  Table table;
  (evaluation.sizes.empty() ? write_solved : write_grown)(
      evaluation, given.plot ? collect_into(table) : csv_sink(stdout));
  if (given.plot) {
    print_csv(table);
    const Point& point = evaluation.point;
    report::plot_table(table, point.model->name + ' ' + point.model->describe(point.values),
                       *given.plot);
  }
  return problem ? complain(ExitStatus::incomplete, *problem) : ExitStatus::done;
}

}  // namespace
}  // namespace modelling

void add_eval(CLI::App& root) {
  CLI::App& command =
      add_command(root, "eval", "Compute one point of a model, as CSV",
                  "netfit eval live-dead k0=65.6 a=0.436 b=12.4 --moments\n"
                  "netfit eval live-dead k0=65.6 a=0.436 b=12.4 --k-max 1000 --two-power-law\n"
                  "netfit eval hybrid c0=0.05 alpha=1 mu=0.075 --sizes 10:10000:5 --replicates 20");
  const auto given = std::make_shared<modelling::EvalArguments>();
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
  set_action(command, [given] { return modelling::evaluate(*given); });
}

}  // namespace netfit::cli

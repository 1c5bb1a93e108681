#include "runner/point/eval_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/cores.hpp"
#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/sizes.hpp"

namespace netfit::runner {
namespace {

void refuse_if(bool refused, const char* option, std::string_view reason) {
  if (refused) throw InputError(fmt::format("{}; leave out {}", reason, option));
}

/// The outputs that the options ask for by name.
models::Outputs named_outputs(const models::Model& model, const EvalOptions& given) {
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

}  // namespace

methods::EvalRequest eval_request(const Point& point, const EvalOptions& given) {
  constexpr std::int64_t largest_k_max = 10'000'000, default_replicates = 10;
  const models::Model& model = *point.setup.model;
  methods::EvalRequest request{point.setup, point.values, named_outputs(model, given)};
  const models::Outputs observed = observed_outputs(model, given.observe);
  if (request.outputs.empty()) request.outputs = observed;
  refuse_if(given.sizes && model.over.empty(), "--sizes",
            model.name + " does not depend on a size");
  refuse_if(given.each && !model.random, "--each", model.name + " has no replicates");
  if (!given.sizes) request.at = point.at;
  if (!model.over.empty() && !given.sizes && point.at.empty()) {
    if (!model.has_sizes()) {
      throw InputError(fmt::format(
          "the model needs values of {0}; add, say, {0}=1,2,5 or {0}=0:10:11", model.over));
    }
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
  request.threads = thread_count(given.threads);
  return request;
}

}  // namespace netfit::runner

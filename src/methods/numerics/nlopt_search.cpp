#include "methods/numerics/nlopt_search.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <new>

namespace netfit::methods {
namespace {

struct Callback {
  const std::function<double(const Vector&)>& loss;
  nlopt_opt optimiser;
  std::exception_ptr error;
  double scale = 0;
  double worst = 0;

  /// Losses span many decades, which would wreck NLopt's quadratic models, so large ones are
  /// compressed. A failure counts as a little worse than anything seen.
  double tamed(double value) {
    if (!std::isfinite(value)) return worst + 1;
    if (scale == 0) scale = value + 1e-300;
    const double compressed = std::log1p(std::min(value / scale, 1e300));
    worst = std::max(worst, compressed);
    return compressed;
  }
};

double call_loss(unsigned count, const double* position, double* /*gradient*/, void* data) {
  auto& callback = *static_cast<Callback*>(data);
  if (callback.error || std::any_of(position, position + count, [](double x) { return x != x; })) {
    return callback.tamed(HUGE_VAL);
  }
  try {
    return callback.tamed(callback.loss(clamped_to_cube(vector_of(std::span(position, count)))));
  } catch (...) {
    callback.error = std::current_exception();
    nlopt_force_stop(callback.optimiser);
    return callback.tamed(HUGE_VAL);
  }
}

nlopt_algorithm nlopt_name(study::Algorithm algorithm) {
  switch (algorithm) {
    case study::Algorithm::nelder_mead:
      return NLOPT_LN_NELDERMEAD;
    case study::Algorithm::subplex:
      return NLOPT_LN_SBPLX;
    case study::Algorithm::cobyla:
      return NLOPT_LN_COBYLA;
    case study::Algorithm::bobyqa:
      break;
  }
  return NLOPT_LN_BOBYQA;
}

}  // namespace

void search_locally(const LocalSearch& settings, const Vector& start,
                    const std::function<double(const Vector&)>& loss) {
  if (start.size() == 0 || settings.budget <= 0) return;
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(nlopt_name(settings.algorithm), static_cast<unsigned>(start.size())),
      nlopt_destroy);
  if (!optimiser) throw std::bad_alloc();
  Callback callback{loss, optimiser.get()};
  nlopt_set_min_objective(optimiser.get(), call_loss, &callback);
  nlopt_set_lower_bounds1(optimiser.get(), 0);
  nlopt_set_upper_bounds1(optimiser.get(), 1);
  // The default step shrinks to nothing beside a bound.
  nlopt_set_initial_step1(optimiser.get(), settings.first_step);
  nlopt_set_xtol_abs1(optimiser.get(), settings.last_step);
  nlopt_set_maxeval(optimiser.get(), settings.budget);
  nlopt_srand(1);

  Vector position = start;
  double value = 0;
  const nlopt_result result = nlopt_optimize(optimiser.get(), position.data(), &value);
  if (callback.error) std::rethrow_exception(callback.error);
  if (result == NLOPT_OUT_OF_MEMORY) throw std::bad_alloc();
}

}  // namespace netfit::methods

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "data/text/overlap.hpp"
#include "problem/blocks/blocks.hpp"

namespace netfit::problem {
namespace {

constexpr std::size_t least_pieces = 5;

/// How many starts a piece reads across. Where the table does not say, the likeness of neighbouring
/// pieces does.
double span_of(const data::Curve& curve, std::size_t size, const Numbers& offsets) {
  const auto count = static_cast<double>(offsets.size());
  if (curve.words.size() == offsets.size() && curve.starts.size() == offsets.size()) {
    Tally words;
    for (const auto& piece : curve.words) words.add(piece[size]);
    return words.mean() * (count - 1) / (curve.starts.back() - curve.starts.front());
  }
  double squares = 0, steps = 0;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    squares += offsets[i] * offsets[i];
    steps += std::pow(offsets[i] - offsets[(i + 1) % offsets.size()], 2);
  }
  return steps > 0 ? std::min(2 * squares / steps, count / 3) : 1;
}

void add_pieces(const data::Curve& curve, const data::Series& series, std::size_t size,
                Datum& datum, Noise& noise) {
  Numbers& offsets = noise.offsets.emplace_back();
  for (const auto& piece : series.pieces) offsets.push_back(piece[size] - datum.observed);
  const data::Overlap overlap(offsets.size(), span_of(curve, size, offsets));
  double variance = 0;
  for (double& offset : offsets) {
    offset *= std::sqrt(overlap.variance_share);
    variance += offset * offset;
  }
  datum.error = std::sqrt(variance);
  noise.freedom.push_back(overlap.freedom);
}

double weight_of(const Datum& datum, const std::string& quantity) {
  if (datum.observed == 0) return 1;
  if (!(datum.error > 0)) {
    throw InputError(fmt::format(
        "the target has no error for {0} at n = {1}, so it cannot be weighted; give single pieces "
        "or a column {0}_sem, leave that size out with target.from, or drop target.weighted",
        quantity, datum.at));
  }
  return std::abs(datum.observed) / datum.error;
}

void add_series(const data::Curve& curve, const data::Series& series, const std::string& quantity,
                const TargetSettings& settings, const models::Model& model, Blocks& all) {
  const bool wanted = std::ranges::count(settings.observables, quantity) > 0;
  const bool erring = std::ranges::any_of(series.sem, [](double sem) { return sem > 0; });
  Noise noise{series.pieces.size() >= least_pieces ? Noise::Kind::pieces
              : erring                             ? Noise::Kind::errors
                                                   : Noise::Kind::unknown};
  for (std::size_t i = 0; i < curve.sizes.size(); ++i) {
    const auto n = static_cast<double>(curve.sizes[i]);
    Datum datum{n, n, series.mean[i], series.sem.empty() ? not_a_number : series.sem[i]};
    datum.at = n;
    datum.fitted = wanted && settings.in_range(n, n) && std::isfinite(datum.observed);
    if (const models::Output* output = model.output(quantity)) datum.terms = {{output}};
    if (series.pieces.size() > 1) add_pieces(curve, series, i, datum, noise);
    if (datum.fitted && settings.weighted) datum.weight = weight_of(datum, quantity);
    all.data.push_back(std::move(datum));
  }
  all.end_block(quantity, std::move(noise));
}

}  // namespace

Blocks blocks_of(const data::Curve& curve, const TargetSettings& settings,
                 const models::Model& model) {
  for (const auto& quantity : settings.observables) {
    needed_output(model, quantity, "is a curve");
    if (!curve.series.contains(graph::observable_named(quantity))) {
      throw InputError(fmt::format(
          "the target has no column {0}; make it with `netfit measure text --observe aspl,{0}`",
          quantity));
    }
  }
  Blocks all;
  for (const auto& [observable, series] : curve.series) {
    add_series(curve, series, std::string(graph::name_of(observable)), settings, model, all);
  }
  return all;
}

}  // namespace netfit::problem

// Both kinds give the seven moments, and the histograms `live` and `dead` as shares of all papers.
#pragma once

#include "models/citations/rates.hpp"

namespace netfit::models {

class SolvedCitations : public Model {
 public:
  /// `closed_form` adds what Eqs. 7, 8 and 19 tell, as further outputs.
  SolvedCitations(Description description, RatesOf rates_of, bool closed_form = false);
  Evaluate evaluator() const override;

  const RatesOf rates;
};

class SimulatedCitations : public Model {
 public:
  SimulatedCitations(Description description, RatesOf rates_of);
  Evaluate evaluator() const override;
  Cost cost(Values values, double at, RecordMask records) const override;
  Network network(Values values, Random stream, std::int64_t size) const override;

  const RatesOf rates;
};

}  // namespace netfit::models

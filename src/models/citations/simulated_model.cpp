// The one record is a census: k, live and dead for each k that has papers.
#include "models/citations/citation_models.hpp"
#include "models/citations/own_rates.hpp"
#include "models/citations/simulation.hpp"
#include "models/citations/solution.hpp"
#include "models/formula/pool.hpp"

namespace netfit::models {
namespace {

constexpr std::size_t census_width = 3;

Numbers census_record(const Census& census) {
  Numbers numbers;
  for (std::size_t k = 0; k < census.live.size(); ++k) {
    if (census.live[k] + census.dead[k] == 0) continue;
    numbers.insert(numbers.end(), {static_cast<double>(k), static_cast<double>(census.live[k]),
                                   static_cast<double>(census.dead[k])});
  }
  return numbers;
}

Moments census_moments(Row record) {
  PaperSums uncited, cited;
  for (std::size_t i = 0; i < record.size(); i += census_width) {
    const double k = record[i], live = record[i + 1], dead = record[i + 2];
    (k == 0 ? uncited : cited).add({live, dead, k * live, k * dead}, 1);
  }
  return moments_of(uncited, cited);
}

class SimulatedByRules : public SimulatedCitations {
 public:
  explicit SimulatedByRules(Description description)
      : SimulatedCitations(std::move(description), nullptr) {}

  Evaluate evaluator() const override {
    return [own = std::make_shared<OwnRates>(*this)](Values values, Random stream,
                                                     const Request& request, Rows& records) {
      own->set_parameters(values);
      try {
        for (const Census& census : simulate_citations(*own, stream, request.at)) {
          records.push_back(census_record(census));
        }
      } catch (const Undefined&) {
        // In the smaller networks no paper may have come so far.
        for (const double& size : request.at) {
          records.push_back(census_record(simulate_citations(*own, stream, {&size, 1}).front()));
        }
      }
    };
  }
  Cost cost(Values values, double at, RecordMask /*records*/) const override {
    return pool_.lend(*this, values, [&](OwnRates& own) { return simulation_cost(own, at); });
  }
  Network network(Values values, Random stream, std::int64_t size) const override {
    return pool_.lend(*this, values, [&](OwnRates& own) {
      return Network{citation_network(own, stream, size), true};
    });
  }

 private:
  mutable Pool<OwnRates> pool_;
};

}  // namespace

ModelPointer simulated_by_rules(Description description) {
  return std::make_shared<SimulatedByRules>(std::move(description));
}

SimulatedCitations::SimulatedCitations(Description description, RatesOf rates_of)
    : Model(std::move(description)), rates(rates_of) {
  subject = "citations";
  random = true;
  over = "n";
  for (std::size_t i = 0; i < Moments::names.size(); ++i) {
    outputs.push_back({.name = std::string(Moments::names[i]),
                       .use = Output::Use::always,
                       .read = [i](Row record, double, Bounds, Numbers& cells) {
                         cells.push_back(census_moments(record).values()[i]);
                       }});
  }
  for (std::size_t column = 1; const char* population : {"live", "dead"}) {
    outputs.push_back(listed_histogram(
        {.name = population, .use = Output::Use::extra, .binned_by = "k"}, census_width, column++));
  }
}

Evaluate SimulatedCitations::evaluator() const {
  return [this](Values values, Random stream, const Request& request, Rows& records) {
    for (const Census& census : simulate_citations(rates(values), stream, request.at)) {
      records.push_back(census_record(census));
    }
  };
}

Cost SimulatedCitations::cost(Values values, double at, RecordMask /*records*/) const {
  return simulation_cost(rates(values), at);
}

Network SimulatedCitations::network(Values values, Random stream, std::int64_t size) const {
  return {citation_network(rates(values), stream, size), true};
}

}  // namespace netfit::models

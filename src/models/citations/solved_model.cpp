#include "core/error.hpp"
#include "models/citations/citation_models.hpp"
#include "models/citations/own_rates.hpp"
#include "models/citations/solution.hpp"
#include "models/citations/two_power_law.hpp"

namespace netfit::models {
namespace {

enum SolvedRecord : unsigned { live_bins, dead_bins, moments, ratios, closed_figures, closed_bins };

Output whole_record(std::string name, SolvedRecord record) {
  return {.name = std::move(name),
          .use = Output::Use::extra,
          .record = record,
          .binned_by = "k",
          .read = [](Row numbers, double, Bounds, Numbers& cells) {
            cells.insert(cells.end(), numbers.begin(), numbers.end());
          }};
}

Numbers at_each_bin(Bounds bounds, const std::function<double(double)>& function) {
  Numbers numbers;
  for (const std::int64_t k : bounds.first(bounds.size() - 1)) {
    numbers.push_back(function(static_cast<double>(k)));
  }
  return numbers;
}

bool wants(const Request& request, SolvedRecord record) {
  return (request.records & mask_of(record)) != 0;
}

void append_solution(const auto& rates, const BinnedPapers& papers, const Moments& solved,
                     const Request& request, Rows& records) {
  if (wants(request, live_bins)) records.push_back(papers.live);
  if (wants(request, dead_bins)) records.push_back(papers.dead);
  if (wants(request, moments)) records.push_back(solved.values());
  if (!wants(request, ratios)) return;
  // From the rate, since far in the tail both shares can be too small for a number.
  records.push_back(
      at_each_bin(request.bounds, [&](double k) { return 1 / death_rate(rates, k); }));
}

void append_closed_forms(const Rates& rates, const Request& request, Rows& records) {
  if (request.records < mask_of(closed_figures)) return;
  if (rates.gamma != 1) throw InputError("the closed form is that of live-dead with gamma=1");
  const TwoPowerLaw law(rates);
  if (wants(request, closed_figures)) {
    const auto [k1, k2] = roots_of(rates);
    records.push_back(Numbers{k1.real(), k1.imag(), k2.real(), k2.imag(), law.attachment_exponent,
                              law.death_exponent, 1 + 1 / rates.slope, law.log_constant});
  }
  if (wants(request, closed_bins)) {
    records.push_back(at_each_bin(request.bounds, [&](double k) { return law.live(k); }));
  }
}

class SolvedByRules : public SolvedCitations {
 public:
  explicit SolvedByRules(Description description)
      : SolvedCitations(std::move(description), nullptr) {}

  Evaluate evaluator() const override {
    return [own = std::make_shared<OwnRates>(*this), papers = BinnedPapers{}](
               Values values, Random, const Request& request, Rows& records) mutable {
      own->set_parameters(values);
      const Moments solved = solve_own_rates(*own, request.bounds, wants(request, moments), papers);
      append_solution(*own, papers, solved, request, records);
    };
  }
};

}  // namespace

ModelPointer solved_by_rules(Description description) {
  return std::make_shared<SolvedByRules>(std::move(description));
}

SolvedCitations::SolvedCitations(Description description, RatesOf rates_of, bool closed_form)
    : Model(std::move(description)), rates(rates_of) {
  subject = "citations";
  quick = true;
  for (const auto moment : Moments::names) {
    outputs.push_back({std::string(moment), Output::Use::always, moments, outputs.size()});
  }
  outputs.insert(outputs.end(), {whole_record("live", live_bins), whole_record("dead", dead_bins),
                                 whole_record("ratio", ratios)});
  if (!closed_form) return;
  outputs.push_back(whole_record("two_power_law", closed_bins));
  std::size_t position = 0;
  for (const char* figure : {"k1", "k1_imaginary", "k2", "k2_imaginary", "attachment_exponent",
                             "death_exponent", "tail_exponent", "log_constant"}) {
    outputs.push_back({figure, Output::Use::extra, closed_figures, position++});
  }
}

Evaluate SolvedCitations::evaluator() const {
  return [this, papers = BinnedPapers{}](Values values, Random, const Request& request,
                                         Rows& records) mutable {
    const Rates point = rates(values);
    const bool bins = wants(request, live_bins) || wants(request, dead_bins);
    Moments solved{};
    if (wants(request, moments)) {
      solved = bins ? solve_bins_and_moments(point, request.bounds, papers) : solve_moments(point);
    } else if (bins) {
      solve_bins(point, request.bounds, papers);
    }
    append_solution(point, papers, solved, request, records);
    append_closed_forms(point, request, records);
  };
}

}  // namespace netfit::models

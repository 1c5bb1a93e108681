// A model and a method that netfit knows nothing of, added from here alone.
#include "results/run.hpp"
#include "runner/runner.hpp"
#include "support/catch.hpp"
#include "support/sample_study.hpp"

namespace netfit::runner {
namespace {

/// L = scale N^power, with noise of 2%.
class NoisyPower : public models::Model {
 public:
  NoisyPower()
      : Model({.name = "noisy-power",
               .random = true,
               .over = "n",
               .parameters = {{.name = "scale", .highest = 100}, {.name = "power", .highest = 1}},
               .outputs = {{"aspl"}}}) {}

  models::Evaluate evaluator() const override {
    return [](models::Values values, Random stream, const models::Request& request, Rows& records) {
      const std::uint64_t key = stream.next();
      for (const double n : request.at) {
        const double noise = 1 + 0.02 * Random(key + std::llround(n)).normal();
        records.push_back(std::array{values[0] * std::pow(n, values[1]) * noise});
      }
    };
  }
};

/// The median of the replicates at the study's first point and size.
class Median : public methods::Method {
 public:
  explicit Median(const study::Study& study) : study_(study) {}

  void run(evaluate::Evaluator& evaluator) override {
    const models::Probe probe{{study_.at[0]}, study_.observe};
    const Numbers point{study_.axes[0].values[0], study_.axes[1].values[0]};
    lengths_ = evaluator.evaluate({point, &probe, {}, {study_.replicates[0]}}).replicates.values;
    std::ranges::sort(lengths_);
  }
  methods::Results results(const store::Store& /*store*/) override {
    methods::Results all;
    all.add("summary", {{{"scale", study_.axes[0].values},
                         {"power", study_.axes[1].values},
                         {"n", study_.at},
                         {"median", Numbers{lengths_.at(lengths_.size() / 2)}}}});
    return all;
  }

 private:
  const study::Study& study_;
  Numbers lengths_;
};

Finding run_in(const std::filesystem::path& folder, const std::string& yaml,
               const methods::MethodFactory& method = methods::method_for) {
  static const auto added = models::catalogue().emplace_back(std::make_shared<NoisyPower>());
  Runner runner({}, method);
  runner.add(folder, testing::study_from("model: noisy-power\n" + yaml));
  return runner.run(*engine::local_master(workers_of(method)), {.threads = 2}).findings.at(0);
}

}  // namespace

TEST_CASE("a new method gets each replicate of a new model, the very ones of a sweep") {
  const testing::Scratch scratch;
  const std::string study = "parameters: {scale: 2, power: 0.5}\nsizes: [100]\nreplicates: 101";
  CHECK(run_in(scratch.path() / "sweep", study).complete);
  CHECK(run_in(scratch.path() / "median", study, [](const auto& of) {
          return std::make_unique<Median>(of);
        }).complete);
  Numbers lengths =
      results::numbers_in(results::Run(scratch.path() / "sweep").table("replicates"), "aspl");
  std::ranges::sort(lengths);
  CHECK(results::numbers_in(results::Run(scratch.path() / "median").table("summary"), "median") ==
        Numbers{lengths.at(50)});
  CHECK(lengths[50] == Approx(20).epsilon(0.01));
}

TEST_CASE("a new simulated model is fitted, with the intervals of its closed form") {
  const testing::Scratch scratch;
  const auto fit = std::get<results::FitResult>(
      run_in(scratch.path() / "fit",
             "parameters: {scale: {from: 0.1, to: 10, scale: log}, power: {from: 0, to: 1}}\n"
             "target: {file: curve.csv}\nfit: {bootstrap: 2000, profiles: true}")
          .result);
  // The target is L(10) = 3 and L(30) = 4, taken as one replicate.
  const double power = std::log(4.0 / 3) / std::log(3),
               margin = 1.98 * 0.02 * std::sqrt(2) / std::log(3);
  REQUIRE(fit.converged());
  CHECK(*results::find_named(fit.parameters, "power") == Approx(power).margin(0.1 * margin));
  for (const auto* intervals : {&fit.intervals, &fit.bootstrap_intervals}) {
    CHECK(find_named(*intervals, "power")->low == Approx(power - margin).margin(0.25 * margin));
    CHECK(find_named(*intervals, "power")->high == Approx(power + margin).margin(0.25 * margin));
  }
}

}  // namespace netfit::runner

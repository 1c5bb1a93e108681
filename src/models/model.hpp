#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "core/random.hpp"
#include "graph/edge.hpp"
#include "models/output.hpp"

namespace netfit::models {

/// A value for each of a model's parameters, in the model's order.
using Values = std::span<const double>;

struct Parameter {
  std::string name;
  std::string greek;  ///< another spelling, or empty
  std::string meaning;
  double lowest = 0;
  bool lowest_excluded = false;
  double highest = 0;
  bool whole = false;
  std::optional<double> fallback;  ///< the default, if it has one

  bool allows(double value) const;
  /// Such as "a number above 0".
  std::string rule() const;
};

/// What one replicate is expected to take at one place. It shapes tasks and so results, which is
/// why it is a formula and never a measurement.
struct Cost {
  double edges = 0;
  /// Further work that the budget counts like edges, such as rewiring moves, and what it is.
  double extra = 0;
  std::string_view extra_name;
  double microseconds = 1;
  double saved_by_estimate = 0;  ///< of those, where L need not be exact
};

struct Request {
  std::span<const double> at;  ///< rising; empty for a model without a variable
  RecordMask records = 0;
  Bounds bounds;
  Measuring measuring;
  int threads = 1;  ///< changes only the time taken
  /// Unless it is empty, the model adds its controls here, for each place in turn.
  std::span<double> controls;
};

/// Appends one replicate's records: for each place in turn those asked for, by rising number. A
/// record does not depend on what else is asked for. For one thread.
using Evaluate = std::function<void(Values, Random, const Request&, Rows& records)>;

/// Thrown by a model that has no result at a point, from the next place on. Unlike any other
/// exception it is a result: it is stored, and never tried again.
class Undefined : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Network {
  std::vector<graph::Edge> edges;
  bool dated = false;  ///< an edge is a citation, made at the time of its `from`
};

/// A formula: a step of a built-in model that a study may replace, or a closed form.
struct Rule {
  std::string name;
  Texts variables;
  std::string formula, meaning;
};

/// Tasks with which a model can be tried before a run.
struct Trial {
  std::vector<Numbers> points;
  Numbers at;
  std::function<bool()> stop_wanted = [] { return false; };
};

class Model;

struct Description {
  std::string name;
  std::string summary;
  std::string subject;  ///< such as "words", for people to read
  /// Raised whenever results change, so that a run never mixes old and new ones.
  int version = 1;
  bool random = false;
  /// Takes so little time that a whole search, not one evaluation, makes a task.
  bool quick = false;
  /// Its networks are those of a text, which it can measure in pieces.
  bool writes_text = false;
  /// How many control variates it has at each place: numbers whose mean is 0, and which go with the
  /// noise of its outputs.
  std::size_t controls = 0;
  /// The variable that the outputs depend on, if any. "n" is a number of nodes.
  std::string over;
  std::vector<Parameter> parameters;
  std::vector<Output> outputs;
  /// The parameters that a sum rule may be solved for, best first: the mean is monotonic in each.
  Texts sum_rule;
  std::vector<Rule> rules;
  /// Makes the model that follows the formulas in `rules`, whatever they are.
  std::shared_ptr<const Model> (*by_rules)(Description) = nullptr;
  /// Its variable and outputs mean nothing to netfit, and its target is any table of them.
  bool plain_numbers = false;
  /// For a user's own model: the value of a study's key `model`, and all that shapes its results.
  std::string definition, fingerprint;
};

/// Built-in or not, this is all that the rest of netfit knows of a model.
class Model : public Description {
 public:
  explicit Model(Description description) : Description(std::move(description)) {}
  virtual ~Model() = default;

  virtual Evaluate evaluator() const = 0;
  /// Quick, since budgets and time estimates call it for every point.
  virtual Cost cost(Values /*values*/, double /*at*/, RecordMask /*records*/) const { return {}; }
  /// The very network that is measured at `size` with the same stream. Throws InputError if the
  /// model has none.
  virtual Network network(Values values, Random stream, std::int64_t size) const;
  /// Equal for two models only if their results are.
  virtual std::string identity() const { return fingerprint.empty() ? name : fingerprint; }
  /// Called before a run or a plan, and never for reading results, since it may run a program.
  /// Throws InputError if the model cannot work.
  virtual void try_out(const Trial& /*trial*/) const {}

  bool has_sizes() const { return over == "n" && !plain_numbers; }
  /// Takes Greek spellings too. Throws InputError with a suggestion.
  std::size_t parameter_index(std::string_view spelling) const;
  Texts parameter_names() const;
  /// Such as "k0=65.6 a=0.436 b=12.4 gamma=1".
  std::string describe(Values values) const;

  /// Null if the model does not give it.
  const Output* output(std::string_view output_name) const;
  Outputs outputs_of(Output::Use use) const;
  /// The outputs that a list such as `aspl,edges` or `all` chooses. Throws InputError.
  Outputs observables(std::string_view list) const;
  /// Those that a summary shows: the constant ones, the chosen, and what goes along with them.
  Outputs shown(const Outputs& chosen) const;

  /// Why this point is not run at `at`, such as passing the edge budget; nothing if it is run.
  /// Pure, so a refusal needs no storing, and raising the budget lifts it.
  std::optional<std::string> refusal(Values values, double at, std::int64_t max_edges) const;
};
using ModelPointer = std::shared_ptr<const Model>;

inline constexpr std::int64_t default_max_edges = 50'000'000;

/// The built-in models, and those added before any thread began.
std::vector<ModelPointer>& catalogue();
/// Throws InputError with a suggestion.
ModelPointer model_named(std::string_view name);

}  // namespace netfit::models

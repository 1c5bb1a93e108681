#include <cmath>

#include "core/numbers.hpp"
#include "models/builtin/parameters.hpp"

namespace netfit::models {
namespace {

/// Eq. 7 as printed, without the factor 2 of the mean degree.
double accelerated_er_path_length(double c0, double alpha, double size) {
  const double log_size = std::log(size);
  const double log_degree = std::log(c0 / (alpha + 1)) + alpha * log_size;
  return log_degree > 0 ? log_size / log_degree : not_a_number;
}

/// Eq. 7 is no path length below 1, where the mean degree would pass the size. This is decided on
/// reading, so that it holds for every stored result.
void read_er_path_length(Row record, double /*size*/, Bounds /*bounds*/, Numbers& cells) {
  cells.push_back(std::isfinite(record[0]) && record[0] >= 1 ? record[0] : not_a_number);
}

class AcceleratedEr : public Model {
 public:
  using Model::Model;
  Evaluate evaluator() const override {
    return [](Values values, Random, const Request& request, Rows& records) {
      for (const double size : request.at) {
        records.push_back(std::array{accelerated_er_path_length(values[0], values[1], size)});
      }
    };
  }
};

}  // namespace

ModelPointer accelerated_er_model() {
  return std::make_shared<AcceleratedEr>(Description{
      .name = "accelerated-er",
      .summary = "The path length of a random graph with accelerated growth, in closed form",
      .subject = "words",
      .quick = true,
      .over = "n",
      .parameters = {parameter::c0(), parameter::alpha()},
      .outputs = {{.name = "aspl", .read = read_er_path_length}}});
}

}  // namespace netfit::models

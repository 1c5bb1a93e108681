#include "models/formula/functions.hpp"

#include <muParser.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace netfit::models {
namespace {

/// Unlike muParser's own min and max, it never hides an undefined value.
template <class Before>
double extreme_of(const double* values, int count) {
  double best = values[0];
  for (int i = 1; i < count; ++i) {
    if (std::isnan(values[i]) || Before{}(values[i], best)) best = values[i];
  }
  return best;
}

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

}  // namespace

void define_language(mu::Parser& parser) {
  std::string letters = parser.ValidNameChars();
  for (int byte = 0x80; byte <= 0xff; ++byte) letters += static_cast<char>(byte);
  parser.DefineNameChars(letters.c_str());
  // It would multiply out a * (x - b), and so lose digits.
  parser.EnableOptimizer(false);
  parser.ClearConst();
  parser.ClearFun();
  const std::initializer_list<std::pair<const char*, double (*)(double)>> unary{
      {"exp", std::exp},     {"expm1", std::expm1}, {"log", std::log},      {"ln", std::log},
      {"log2", std::log2},   {"log10", std::log10}, {"log1p", std::log1p},  {"sqrt", std::sqrt},
      {"cbrt", std::cbrt},   {"abs", std::fabs},    {"floor", std::floor},  {"ceil", std::ceil},
      {"round", std::round}, {"sin", std::sin},     {"cos", std::cos},      {"tan", std::tan},
      {"asin", std::asin},   {"acos", std::acos},   {"atan", std::atan},    {"arcsin", std::asin},
      {"arccos", std::acos}, {"arctan", std::atan}, {"sinh", std::sinh},    {"cosh", std::cosh},
      {"tanh", std::tanh},   {"asinh", std::asinh}, {"acosh", std::acosh},  {"atanh", std::atanh},
      {"erf", std::erf},     {"erfc", std::erfc},   {"gamma", std::tgamma}, {"lgamma", log_gamma}};
  for (const auto& [name, function] : unary) parser.DefineFun(name, function);
  parser.DefineFun(
      "sign", +[](double x) { return x == 0 ? 0 : x / std::abs(x); });
  parser.DefineFun(
      "pow", +[](double x, double y) { return std::pow(x, y); });
  parser.DefineFun(
      "atan2", +[](double y, double x) { return std::atan2(y, x); });
  parser.DefineFun(
      "mod", +[](double x, double y) { return x - y * std::floor(x / y); });
  parser.DefineFun(
      "if", +[](double test, double yes, double no) { return test != 0 ? yes : no; });
  parser.DefineFun("min", extreme_of<std::less<>>);
  parser.DefineFun("max", extreme_of<std::greater<>>);
}

bool may_change_suddenly(std::string_view formula) {
  constexpr std::array signs{"<",     ">",      "=",     "?",    "&",     "|",     "if(",  "min(",
                             "max(",  "abs(",   "sign(", "mod(", "sin(",  "cos(",  "tan(", "floor(",
                             "ceil(", "round(", "log(",  "ln(",  "log2(", "log10("};
  if (std::ranges::any_of(
          signs, [&](const char* sign) { return formula.find(sign) != std::string_view::npos; }))
    return true;
  // A minus is a difference unless an operator comes before it, or it belongs to a number like
  // 1e-5.
  for (std::size_t at = 0; (at = formula.find('-', at + 1)) != std::string_view::npos;) {
    const std::size_t before = formula.find_last_not_of(' ', at - 1);
    if (before == std::string_view::npos ||
        std::string_view("+-*/^(,").find(formula[before]) != std::string_view::npos)
      continue;
    const std::size_t start = formula.find_last_of("+-*/^(, ", before) + 1;
    const bool in_number = before + 1 == at && std::tolower(formula[before]) == 'e' &&
                           formula.find_first_not_of("0123456789.", start) == before &&
                           start < before;
    if (!in_number) return true;
  }
  return false;
}

}  // namespace netfit::models

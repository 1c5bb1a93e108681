#include "models/formula/names.hpp"

#include <array>

#include "core/numbers.hpp"

namespace netfit::models {
namespace {

/// The last three are other signs for the same letters, as keyboards and TeX give them.
constexpr auto greek_letters = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"α", "alpha"},       {"β", "beta"},  {"γ", "gamma"}, {"δ", "delta"},   {"ε", "epsilon"},
     {"ζ", "zeta"},        {"η", "eta"},   {"θ", "theta"}, {"ι", "iota"},    {"κ", "kappa"},
     {"λ", "lambda"},      {"μ", "mu"},    {"ν", "nu"},    {"ξ", "xi"},      {"π", "pi"},
     {"ρ", "rho"},         {"σ", "sigma"}, {"τ", "tau"},   {"υ", "upsilon"}, {"φ", "phi"},
     {"χ", "chi"},         {"ψ", "psi"},   {"ω", "omega"}, {"\u00b5", "mu"}, {"\u03d5", "phi"},
     {"\u03f5", "epsilon"}});

bool is_ascii_letter(char byte) { return (byte | ' ') >= 'a' && (byte | ' ') <= 'z'; }

}  // namespace

bool is_name(std::string_view text) {
  const auto starts = [](char byte) {
    return is_ascii_letter(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
  };
  const auto continues = [&](char byte) { return starts(byte) || (byte >= '0' && byte <= '9'); };
  return !text.empty() && starts(text.front()) && std::ranges::all_of(text, continues);
}

std::string latin_spelling(std::string_view name) {
  std::string latin(name);
  for (const auto& [letter, word] : greek_letters) {
    for (std::size_t at = 0; (at = latin.find(letter, at)) != std::string::npos;) {
      latin.replace(at, letter.size(), word);
    }
  }
  return latin;
}

std::string other_spelling(std::string_view name) {
  if (std::string latin = latin_spelling(name); latin != name) return latin;
  const std::size_t length = std::ranges::find_if_not(name, is_ascii_letter) - name.begin();
  for (const auto& [letter, word] : greek_letters) {
    if (word == name.substr(0, length)) return std::string(letter).append(name.substr(length));
  }
  return "";
}

Parameter own_parameter(std::string name) {
  std::string greek = other_spelling(name);
  return {.name = std::move(name),
          .greek = std::move(greek),
          .meaning = "a parameter of your own",
          .lowest = -infinity,
          .highest = infinity};
}

}  // namespace netfit::models

#include <fmt/core.h>

#include "core/error.hpp"
#include "models/model.hpp"
#include "study/yaml/document.hpp"

namespace netfit::study {

void Location::refuse(std::string_view message) const {
  if (line > 0) throw InputError(*source, line, message);
  throw InputError(fmt::format("{}: {}", *source, message));
}

std::string plain_key(std::string_view key) {
  // Keyboards give the micro sign, which looks the same as the Greek letter.
  std::string plain(key == "\u00b5" ? "\u03bc" : key);
  for (char& letter : plain) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  for (const auto& model : models::catalogue()) {
    for (const auto& parameter : model->parameters) {
      if (!plain.empty() && parameter.greek == plain) return parameter.name;
    }
  }
  return plain;
}

}  // namespace netfit::study

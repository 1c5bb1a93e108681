#pragma once

#include "models/model.hpp"

namespace netfit::models {

/// Gives the model these outputs, which are its one record. Over n and with `aspl` it is a word
/// model; otherwise it is compared with any table.
Description of_numbers(Description description, const Texts& names);

/// Each of the description's rules is an output. Its variables are `over`, if there is one, and
/// the outputs before it.
ModelPointer closed_forms(Description description);

}  // namespace netfit::models

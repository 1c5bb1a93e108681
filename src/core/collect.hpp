#pragma once

#include "core/table.hpp"

namespace netfit {

/// A sink that joins its chunks into `whole`, which starts empty and must outlive it.
TableSink collect_into(Table& whole);

}  // namespace netfit

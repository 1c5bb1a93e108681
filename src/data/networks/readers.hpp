#pragma once

#include "data/networks/network_builder.hpp"
#include "data/tables/edge_columns.hpp"

// One reader for each format. All stream their file, and throw InputError with the line.
namespace netfit::data {

NetworkBuilder read_edge_list(InputFile& file, const ColumnChoice& choice, bool two_sided,
                              Notes& notes);
NetworkBuilder read_konect(InputFile& file, ColumnChoice choice, bool two_sided, Notes& notes);
NetworkBuilder read_matrix_market(InputFile& file, bool two_sided, Notes& notes);
NetworkBuilder read_pajek(InputFile& file);
NetworkBuilder read_gml(InputFile& file);
NetworkBuilder read_graphml(InputFile& file);

}  // namespace netfit::data

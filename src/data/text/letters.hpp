#pragma once

#include <unicode/uchar.h>

namespace netfit::data {

inline bool is_word_character(UChar32 letter) {
  return (U_GET_GC_MASK(letter) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0;
}
inline bool is_hyphen(UChar32 letter) {
  return letter == u'-' || letter == 0x2010 || letter == 0x2011;
}

}  // namespace netfit::data

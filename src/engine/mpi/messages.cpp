#include "engine/mpi/messages.hpp"

#include <cstring>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace netfit::engine {
namespace {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T>
concept Sequence = requires(T items) {
  items.resize(0);
};

/// The members of each type that cannot travel as one block of memory.
template <class T>
auto members(T& item) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Type, Report>) {
    auto& [a, b, c, d, e, f] = item;
    return std::tie(a, b, c, d, e, f);
  } else if constexpr (std::is_same_v<Type, Batch>) {
    auto& [a, b, c, d] = item;
    return std::tie(a, b, c, d);
  } else {
    auto& [a, b] = item;
    return std::tie(a, b);
  }
}

/// Stands in for the bytes of a message, to learn their number.
struct ByteCounter {
  std::size_t size = 0;
  void append(const char* /*bytes*/, std::size_t count) { size += count; }
};

template <class T>
void pack(auto& bytes, const T& item) {
  if constexpr (std::is_empty_v<T>) {
    return;
  } else if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Rows>>) {
    pack(bytes, *item);
  } else if constexpr (Sequence<T>) {
    pack(bytes, item.size());
    if constexpr (Plain<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(item.data()), item.size() * sizeof item[0]);
    } else {
      for (const auto& element : item) pack(bytes, element);
    }
  } else {
    std::apply([&](const auto&... member) { (pack(bytes, member), ...); }, members(item));
  }
}

void unpack_block(std::string_view& bytes, void* block, std::size_t size) {
  if (size > bytes.size()) throw std::logic_error("a message between ranks was cut short");
  if (size > 0) std::memcpy(block, bytes.data(), size);
  bytes.remove_prefix(size);
}

template <class T>
void unpack(std::string_view& bytes, T& item) {
  if constexpr (std::is_empty_v<T>) {
    return;
  } else if constexpr (Plain<T>) {
    unpack_block(bytes, &item, sizeof item);
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Rows>>) {
    auto rows = std::make_shared<Rows>();
    unpack(bytes, *rows);
    item = std::move(rows);
  } else if constexpr (Sequence<T>) {
    std::size_t size = 0;
    unpack(bytes, size);
    item.resize(size);
    if constexpr (Plain<typename T::value_type>) {
      unpack_block(bytes, item.data(), size * sizeof item[0]);
    } else {
      for (auto& element : item) unpack(bytes, element);
    }
  } else {
    std::apply([&](auto&... member) { (unpack(bytes, member), ...); }, members(item));
  }
}

template <std::size_t Index = 0>
Message empty_message(std::size_t kind) {
  if constexpr (Index == std::variant_size_v<Message>) {
    throw std::logic_error("a message between ranks is of no known kind");
  } else {
    return kind == Index ? Message(std::in_place_index<Index>) : empty_message<Index + 1>(kind);
  }
}

}  // namespace

std::string encode(const Message& message) {
  const auto pack_into = [&](auto& bytes) {
    pack(bytes, message.index());
    std::visit([&](const auto& body) { pack(bytes, body); }, message);
  };
  ByteCounter counter;
  pack_into(counter);
  std::string bytes;
  bytes.reserve(counter.size);
  pack_into(bytes);
  return bytes;
}

Message decode(const std::string& bytes) {
  std::string_view rest = bytes;
  std::size_t kind = 0;
  unpack(rest, kind);
  Message message = empty_message(kind);
  std::visit([&](auto& body) { unpack(rest, body); }, message);
  return message;
}

}  // namespace netfit::engine

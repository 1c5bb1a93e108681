#include "data/citations/inspire_json.hpp"

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace netfit::data {
namespace {

constexpr std::size_t deepest_json = 64;
constexpr std::size_t longest_json_value = 16 * mebibyte;

/// RapidJSON's stream concept, which fixes the names.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(InputFile& file) : file_(file), chunk_(file.read()) {
    if (chunk_.starts_with(byte_order_mark)) chunk_.remove_prefix(byte_order_mark.size());
  }
  Ch Peek() const { return chunk_.empty() ? '\0' : chunk_.front(); }
  Ch Take() {
    if (chunk_.empty()) return '\0';
    const char letter = chunk_.front();
    line_ += letter == '\n' ? 1 : 0;
    ++taken_;
    chunk_.remove_prefix(1);
    if (chunk_.empty()) refill();
    return letter;
  }
  std::size_t Tell() const { return taken_; }
  // Only for parsing in place.
  Ch* PutBegin() { return nullptr; }
  void Put(Ch /*letter*/) {}
  std::size_t PutEnd(Ch* /*begin*/) { return 0; }

  bool ended() const { return chunk_.empty(); }
  std::size_t line() const { return line_; }
  void mark_progress() { progress_ = taken_; }
  [[noreturn]] void refuse(std::string_view message) const {
    throw InputError(file_.name(), line_, message);
  }

 private:
  void refill() {
    if (taken_ - progress_ > longest_json_value) {
      refuse("a JSON value is longer than the limit of 16 MiB; are these INSPIRE records?");
    }
    chunk_ = file_.read();
  }

  InputFile& file_;
  std::string_view chunk_;
  std::size_t line_ = 1, taken_ = 0, progress_ = 0;
};

/// What a JSON value is to us. The elements of an array are what the array is.
enum class JsonRole {
  other,
  record,
  id,
  date,
  citeable,
  total,
  category,
  subject,
  reference,
  link,
  address
};

struct Step {
  JsonRole parent;
  std::string_view key;
  JsonRole child;
};

/// A reply, a hit and a record nest in each other, and any of them may stand at the top.
constexpr auto steps =
    std::to_array<Step>({{JsonRole::record, "hits", JsonRole::record},
                         {JsonRole::record, "metadata", JsonRole::record},
                         {JsonRole::record, "total", JsonRole::total},
                         {JsonRole::record, "control_number", JsonRole::id},
                         {JsonRole::record, "earliest_date", JsonRole::date},
                         {JsonRole::record, "citeable", JsonRole::citeable},
                         {JsonRole::record, "inspire_categories", JsonRole::category},
                         {JsonRole::category, "term", JsonRole::subject},
                         {JsonRole::record, "references", JsonRole::reference},
                         {JsonRole::reference, "record", JsonRole::link},
                         {JsonRole::link, "$ref", JsonRole::address}});

class RecordHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RecordHandler> {
 public:
  RecordHandler(JsonStream& stream, const std::function<void(const InspireRecord&)>& take)
      : stream_(stream), take_(take) {}

  std::size_t claimed_hits = 0;

  bool Default() {
    stream_.mark_progress();
    return true;
  }
  bool StartArray() { return enter(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return leave(); }
  bool StartObject() {
    if (role_ == JsonRole::reference) ++record_.unmatched_references;
    if (role_ == JsonRole::record && open_records_++ == 0) understood_ = false;
    return enter();
  }
  bool EndObject(rapidjson::SizeType /*count*/) {
    leave();
    if (role_ == JsonRole::record) end_record();
    return true;
  }
  bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    const std::string_view key(text, length);
    role_ = JsonRole::other;
    if (parents_.back() == JsonRole::other) return Default();
    for (const Step& step : steps) {
      if (step.parent == parents_.back() && step.key == key) role_ = step.child;
    }
    if (role_ == JsonRole::record && key == "hits") understood_ = true;
    return Default();
  }
  bool Bool(bool value) {
    if (role_ == JsonRole::citeable) record_.citeable = value;
    return Default();
  }
  /// Numbers arrive here too.
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    if (role_ != JsonRole::other) take_text({text, length});
    return Default();
  }

 private:
  bool enter() {
    if (parents_.size() == deepest_json) {
      stream_.refuse(
          fmt::format("JSON is nested beyond the limit of {} levels; are these INSPIRE "
                      "records?",
                      deepest_json));
    }
    parents_.push_back(role_);
    return Default();
  }
  bool leave() {
    role_ = parents_.back();
    parents_.pop_back();
    return Default();
  }

  void take_text(std::string_view text) {
    constexpr std::string_view papers = "/literature/";
    if (role_ == JsonRole::id) record_.id = plain_id(text);
    if (role_ == JsonRole::date) record_.date = text;
    if (role_ == JsonRole::subject) record_.subjects.emplace_back(text);
    if (role_ == JsonRole::citeable)
      record_.citeable = text == "true" || text == "True" || text == "1";
    if (role_ == JsonRole::total)
      claimed_hits = std::max<std::size_t>(claimed_hits, parse_count(text).value_or(0));
    if (role_ == JsonRole::address && text.find(papers) != std::string_view::npos) {
      record_.references.push_back(plain_id(text.substr(text.find(papers) + papers.size())));
      if (record_.unmatched_references > 0) --record_.unmatched_references;
    }
  }

  std::string plain_id(std::string_view text) const {
    if (const auto number = parse_count(text)) return std::to_string(*number);
    stream_.refuse(fmt::format("{} is not the number of an INSPIRE record", excerpt(text)));
  }

  void end_record() {
    if (!record_.id.empty()) {
      record_.line = stream_.line();
      take_(record_);
      understood_ = true;
    } else if (!record_.date.empty() || !record_.references.empty()) {
      stream_.refuse("a record has no control_number; add that to the fields of the search");
    }
    record_ = {};
    if (--open_records_ == 0 && !understood_) {
      stream_.refuse(
          "this JSON has neither hits nor a control_number, so it is no INSPIRE reply "
          "or record; if it is an error message, fetch that page again");
    }
  }

  JsonStream& stream_;
  const std::function<void(const InspireRecord&)>& take_;
  std::vector<JsonRole> parents_;
  JsonRole role_ = JsonRole::record;
  InspireRecord record_;
  std::size_t open_records_ = 0;
  bool understood_ = false;
};

}  // namespace

bool looks_like_json(InputFile& file) {
  std::string_view start = file.peek();
  if (start.starts_with(byte_order_mark)) start.remove_prefix(byte_order_mark.size());
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && (start[first] == '{' || start[first] == '[');
}

std::size_t read_inspire_json(InputFile& file,
                              const std::function<void(const InspireRecord&)>& take) {
  constexpr unsigned flags =
      rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNumbersAsStringsFlag;
  JsonStream stream(file);
  RecordHandler handler(stream, take);
  rapidjson::Reader reader;
  do {
    if (const auto result = reader.Parse<flags>(stream, handler); result.IsError()) {
      stream.refuse(stream.ended() ? "the JSON is cut short; save or download the file again"
                                   : fmt::format("bad JSON at byte {}: {}", result.Offset() + 1,
                                                 rapidjson::GetParseError_En(result.Code())));
    }
    rapidjson::SkipWhitespace(stream);
  } while (!stream.ended());
  return handler.claimed_hits;
}

}  // namespace netfit::data

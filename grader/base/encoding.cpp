#include "base/encoding.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gpulab {
namespace {

void require_success(UErrorCode status) {
  if (U_FAILURE(status) != 0)
    throw KitError(fmt::format("ICU could not convert text ({})", u_errorName(status)));
}

// ICU's detector is believed about Unicode alone. It tells legacy encodings apart by the frequency
// of letters, which fails on a list of names or a short answer. It gives UTF-8 with faults up to
// 25, and takes other text with one stray NUL for UTF-16 at 20.
const std::map<std::string, int> kLeastConfidence{
    {"UTF-8", 80}, {"UTF-16LE", 30}, {"UTF-16BE", 30}};

std::optional<Encoding> detect_unicode(std::string_view bytes) {
  // The detector takes milliseconds, and most files are ASCII or faultless UTF-8.
  const auto is_ascii = [](unsigned char byte) { return byte > 0 && byte < 0x80; };
  if (std::all_of(bytes.begin(), bytes.end(), is_ascii)) return std::nullopt;
  std::string recoded;
  icu::UnicodeString::fromUTF8(bytes).toUTF8String(recoded);
  if (recoded == bytes && bytes.find('\0') == std::string_view::npos) return kUtf8;
  // The detector would overlook an accent in the last byte, as a UTF-8 character that was cut
  // short.
  const std::string ended = std::string(bytes) + "\n\n";
  const auto size = static_cast<std::int32_t>(ended.size());
  UErrorCode status = U_ZERO_ERROR;
  // It would also overrule the mark of a file with one damaged character.
  if (const char* marked = ucnv_detectUnicodeSignature(ended.data(), size, nullptr, &status))
    return Encoding{marked};
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), ended.data(), size, &status);
  require_success(status);
  std::int32_t count = 0;
  const UCharsetMatch** best_first = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(best_first, count)) {
    const auto least = kLeastConfidence.find(ucsdet_getName(match, &status));
    if (least != kLeastConfidence.end() && ucsdet_getConfidence(match, &status) >= least->second)
      return Encoding{least->first};
  }
  return std::nullopt;
}

void read_as_question_mark(const void* /*context*/, UConverterToUnicodeArgs* arguments,
                           const char* /*bytes*/, std::int32_t /*size*/,
                           UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // The converter is being reset or closed.
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"?", 1, 0, status);
}

icu::LocalUConverterPointer open_converter(const Encoding& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.name.c_str(), &status));
  require_success(status);
  ucnv_setSubstString(converter.getAlias(), u"?", 1, &status);
  ucnv_setToUCallBack(converter.getAlias(), read_as_question_mark, nullptr, nullptr, nullptr,
                      &status);
  require_success(status);
  return converter;
}

icu::UnicodeString to_unicode(std::string_view bytes, const Encoding& from) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                          open_converter(from).getAlias(), status);
  require_success(status);
  // ICU reads the five bytes that Windows-1252 leaves unassigned as control characters.
  if (from == kWindows1252) {
    for (const char16_t unassigned : {u'\x81', u'\x8D', u'\x8F', u'\x90', u'\x9D'})
      text.findAndReplace(icu::UnicodeString(unassigned), icu::UnicodeString(u'?'));
  }
  return text;
}

std::string from_unicode(const icu::UnicodeString& text, const Encoding& to) {
  const icu::LocalUConverterPointer converter = open_converter(to);
  std::string bytes(
      UCNV_GET_MAX_BYTES_FOR_STRING(text.length(), ucnv_getMaxCharSize(converter.getAlias())), 0);
  UErrorCode status = U_ZERO_ERROR;
  const std::int32_t size = text.extract(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                         converter.getAlias(), status);
  require_success(status);
  bytes.resize(size);
  return bytes;
}

}  // namespace

Encoding encoding_named(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  if (ucnv_countAliases(name.c_str(), &status) == 0) {
    throw UsageError(fmt::format(
        "there is no encoding called '{}'; give a name such as windows-1251, ISO-8859-2 or GBK",
        printable(name)));
  }
  return {name};
}

bool is_wide(const Encoding& encoding) {
  return ucnv_getMinCharSize(open_converter(encoding).getAlias()) > 1;
}

Decoded decode(std::string_view bytes, const Encoding& legacy) {
  const std::optional<Encoding> unicode = detect_unicode(bytes);
  Decoded decoded{.encoding = unicode.value_or(legacy)};
  decoded.text = recode(bytes, decoded.encoding, kUtf8);
  if (decoded.text == bytes) decoded.encoding = kUtf8;  // So that any text can be added to ASCII.
  decoded.is_legacy = !unicode && decoded.encoding != kUtf8;
  return decoded;
}

std::string recode(std::string_view bytes, const Encoding& from, const Encoding& to) {
  return from == to ? std::string(bytes) : from_unicode(to_unicode(bytes, from), to);
}

std::string normalise_text(std::string_view bytes, const Encoding& legacy) {
  const std::string text = decode(bytes, legacy).text;
  std::string normal;
  for (std::size_t i = text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      normal += text[i];
    } else if (text[i + 1] != '\n') {
      normal += '\n';
    }
  }
  return normal;
}

std::string comparable(std::string_view text) {
  const icu::UnicodeString given = to_unicode(text, kUtf8);
  icu::UnicodeString kept;
  for (std::int32_t i = 0; i < given.length(); i = given.moveIndex32(i, 1)) {
    const UChar32 letter = given.char32At(i);
    if (u_isUWhiteSpace(letter) == 0 && letter != U'_' && letter != U'\uFEFF')
      kept.append(u_tolower(letter));
  }
  return from_unicode(kept, kUtf8);
}

}  // namespace gpulab

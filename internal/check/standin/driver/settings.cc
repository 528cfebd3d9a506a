#include "settings.h"

#include <cctype>
#include <cstdlib>

namespace standin {
namespace {

// Reads digits that are followed by `end`, and moves past both.
bool read_number(const char*& text, char end, u64& number) {
  if (!isdigit(*text)) return false;
  char* rest;
  number = strtoul(text, &rest, 10);
  text = rest + 1;
  return *rest == end;
}

Settings read_settings() {
  Settings s;
  auto read = [&](const char* name, u64& whole, u64* fraction = nullptr) {
    const char* value = getenv(name);
    if (!value) return;
    const char* text = value;
    bool valid = fraction ? read_number(text, '.', whole) && read_number(text, 0, *fraction)
                          : read_number(text, 0, whole);
    if (valid) return;
    s.status = {CUDA_ERROR_INVALID_VALUE, format("%s=%s is not %s", name, value,
                                                 fraction ? "MAJOR.MINOR" : "a whole number")};
  };
  read("MATCH3_STANDIN_DRIVER_VERSION", s.driver_version);
  read("MATCH3_STANDIN_CAPABILITY", s.capability_major, &s.capability_minor);
  read("MATCH3_STANDIN_DEVICES", s.devices);
  read("MATCH3_STANDIN_MULTIPROCESSORS", s.multiprocessors);
  read("MATCH3_STANDIN_MEMORY", s.memory);
  read("MATCH3_STANDIN_SEED", s.seed);
  read("MATCH3_STANDIN_FAULTY_TENSOR_CORES", s.faulty_tensor_cores);
  return s;
}

}  // namespace

const Settings& settings() {
  static const Settings& once = *new Settings(read_settings());
  return once;
}

}  // namespace standin

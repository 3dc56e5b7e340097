// A model stands in for a library function. It always calls the real one, so the program behaves as it would
// have, and then says how labels went through. The pass redirects every function that has a model here.
#pragma once
#include "../back_off.h"
#include "../mail.h"

namespace symfleet {

// Longer strings and blocks are followed only this far.
constexpr size_t MAX_MODELLED_BYTES = 256;

class Call {
public:
  // The offset of the return address in its page tells call sites apart, wherever the program is loaded.
  Call(const void *self, const char *name, const void *caller)
      : tag(uint64_t(self)), site(uintptr_t(caller) % PAGE) {
    if (!has_input)
      return;
    for (const char *letter = name; *letter; letter++)
      site = site * 131 + *letter;
    mail.accept(tag);
    for (unsigned i = 0; i < mail.size() && i < MAX_ARGUMENTS; i++)
      arguments[i] = mail[i].value;
  }

  // A symbolic argument that the model did not take was used as it stood.
  ~Call() {
    for (Sym argument : arguments)
      if (argument.label && !allocates)
        pin_unless_length(argument, site);
  }

  template <class T> Sym take(unsigned number, T value) {
    uint32_t label = arguments[number].label;
    arguments[number].label = 0;
    return checked(uint64_t(value), label, 8 * sizeof(T));
  }

  // A branch inside the library function.
  bool decide(Sym test, unsigned which = 0) {
    record(EventKind::MODEL, test, site + 2 * which);
    return test.value;
  }

  void assume(Sym test) { record(EventKind::PIN, test, site + 1); }

  // The caller checks the expression against the real result, so a model that is wrong costs only the label.
  template <class T> T returns(T real, Sym expression) {
    if (expression.label) {
      mail.send(0, resize(expression, 8 * sizeof(T)), Passing::INTEGER);
      mail.post(tag + RESULT_TAG, nullptr);
    }
    return real;
  }

  // `build` runs only if there is input, and is backed off like any hot site.
  template <class T, class Build> T returns_built(T real, Build build) {
    if (!has_input)
      return real;
    BackOff back_off(site);
    return activity.backed_off ? real : returns(real, build());
  }

  const uint64_t tag;
  uint32_t site;
  // The size of an allocation changes no path.
  bool allocates = false;

private:
  static constexpr unsigned MAX_ARGUMENTS = 6;
  Sym arguments[MAX_ARGUMENTS] = {};
};

inline Sym address_of(const void *pointer) { return concrete(uint64_t(pointer), 64); }
inline size_t at_most(size_t a, size_t b) { return a < b ? a : b; }

// Whether a string may be followed past its end, to `next`: the solver could move a symbolic terminator.
inline bool goes_on(const char *next) { return uintptr_t(next) % PAGE && *marks_at(next); }

inline Sym in_range(Sym c, uint8_t low, uint8_t high) { return c - low < high - low + 1u; }
inline Sym to_lower(Sym c) { return choose(in_range(c, 'A', 'Z'), c + ('a' - 'A'), c); }
inline Sym is_space(Sym c) { return equal(c, ' ') | in_range(c, '\t', '\r'); }

} // namespace symfleet

#define ENTER_MODEL(name)                                                                                    \
  symfleet::Call call(reinterpret_cast<void *>(__symfleet_model_##name), #name, __builtin_return_address(0))

// MODEL(result type, name, (parameters), expression that gives the result)
#define MODEL(type, name, parameters, ...)                                                                   \
  extern "C" type __symfleet_model_##name parameters {                                                       \
    ENTER_MODEL(name);                                                                                       \
    return __VA_ARGS__;                                                                                      \
  }

// A function that not every glibc has, or that only its headers call.
#define OPTIONAL(type, name, parameters)                                                                     \
  extern "C" __attribute__((weak)) type real_##name parameters asm(#name);

// Carries labels through calls and returns. Only a call with a symbolic value posts anything. Mail is tagged
// with the function that it is for, so a callback from uninstrumented code never takes another's labels, and
// mail that nobody took shows which function has no model.
#pragma once
#include "shadow.h"

// Instrumented code tests this on entry and after a call.
extern "C" {
thread_local uint32_t __symfleet_has_mail;
}

namespace symfleet {

struct Parcel {
  Sym value;
  Passing passing;
};

class Mailbox {
public:
  void send(unsigned number, Sym value, Passing passing) {
    if (number >= MAX_MAIL)
      return;
    start_letter();
    while (count < number)
      parcels[count++] = {};
    parcels[count++] = {value, passing};
    worth_posting |= value.label || (passing == Passing::OTHER && value.width == 64);
  }

  void probe(Sym pointer) {
    start_letter();
    worth_posting |= *marks_at(reinterpret_cast<void *>(pointer.value));
  }

  void post(uint64_t new_tag, const char *new_callee) {
    writing = false;
    tag = new_tag, callee = new_callee;
    __symfleet_has_mail = worth_posting;
  }

  void accept(uint64_t own_tag) {
    if (!__symfleet_has_mail || tag != own_tag)
      discard();
    __symfleet_has_mail = false;
  }

  void discard() {
    if (__symfleet_has_mail && callee)
      note(NoteKind::UNMODELLED, callee);
    __symfleet_has_mail = false;
    count = 0;
  }

  // What was accepted. It lasts until the next call is prepared.
  unsigned size() const { return count; }
  const Parcel &operator[](unsigned number) const { return parcels[number]; }
  Sym receive(unsigned number, Sym value) const {
    return checked(value.value, number < count ? parcels[number].value.label : 0, value.width);
  }

private:
  Parcel parcels[MAX_MAIL];
  unsigned count;
  uint64_t tag;
  const char *callee;
  bool writing, worth_posting;

  void start_letter() {
    if (!writing)
      discard(), writing = true, worth_posting = false;
  }
};
inline thread_local Mailbox mail;

// The System V ABI's va_list, fresh from va_start.
struct VariadicList {
  uint32_t integer_offset, float_offset;
  char *stack, *registers;
};

// Labels the places where va_arg will find the accepted values from `first` on.
inline void label_variadic(VariadicList list, unsigned first) {
  constexpr unsigned INTEGER_END = 48, FLOAT_END = 176;
  for (unsigned i = first; i < mail.size() && mail[i].passing != Passing::OTHER; i++) {
    char *place;
    if (mail[i].passing == Passing::INTEGER && list.integer_offset < INTEGER_END)
      place = list.registers + list.integer_offset, list.integer_offset += 8;
    else if (mail[i].passing == Passing::FLOAT && list.float_offset < FLOAT_END)
      place = list.registers + list.float_offset, list.float_offset += 16;
    else
      place = list.stack, list.stack += 8;
    clear_labels(place, 8);
    write_labels(place, mail[i].value);
  }
}

} // namespace symfleet

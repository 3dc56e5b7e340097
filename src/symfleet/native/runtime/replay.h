// Follows a recipe: the slow path of one segment of instrumented code.
#pragma once
#include "back_off.h"
#include "mail.h"
#include "tables.h"

namespace symfleet {

inline Sym compute(const Step &step, const Sym *results) {
  Op op = Op(step.code);
  Sym a = results[step.a];
  if (op == Op::EXTRACT)
    return extract(a, step.b, step.width);
  if (op == Op::ITE)
    return choose(a, results[step.b], results[step.c]);
  return op < Op::CONCAT ? convert(op, a, step.width) : binary(op, step.width, a, results[step.b]);
}

inline void replay(const Step *steps, Cell *cells) {
  unsigned count = steps[0].a;
  uint32_t site = steps[0].imm;
  BackOff back_off(site);
  auto *results = static_cast<Sym *>(__builtin_alloca(count * sizeof(Sym)));
  auto pointer = [&](uint16_t index) { return reinterpret_cast<char *>(results[index].value); };
  auto data = [&](const Step &step) { return reinterpret_cast<const char *>(steps) + step.imm; };
  for (unsigned i = 1; i < count; i++) {
    const Step &step = steps[i];
    Sym &result = results[i];
    switch (Action(step.code)) {
    case Action::LITERAL: result = concrete(int32_t(step.imm), step.width); break;
    case Action::VALUE: result = concrete(cells[step.a].value, step.width); break;
    case Action::IN: result = checked(cells[step.a].value, cells[step.a].label, step.width); break;
    case Action::OUT: cells[step.b].label = results[step.a].label; break;
    case Action::LOAD: result = load(results[step.a], results[step.b], step.c, site); break;
    case Action::STORE:
      pin_unless_length(results[step.a], site);
      write_labels(pointer(step.a), results[step.b]);
      break;
    case Action::COPY:
      pin_unless_length(results[step.a], site);
      pin(results[step.b], site);
      copy_labels(pointer(step.a), pointer(step.b), results[step.c].value);
      break;
    case Action::FILL: fill_labels(pointer(step.a), results[step.b], results[step.c].value); break;
    case Action::DECIDE:
      if (EventKind(step.width) == EventKind::JUMP && !is(results[step.a], Op::LOOKUP))
        pin(results[step.a], step.imm);
      else
        record(EventKind(step.width), results[step.a], step.imm);
      break;
    case Action::CASES:
      result = successor_of(results[step.a], reinterpret_cast<const Row *>(data(step)));
      break;
    case Action::SEND: mail.send(step.b, results[step.a], Passing(step.c)); break;
    case Action::PROBE: mail.probe(results[step.a]); break;
    case Action::POST: mail.post(results[step.a].value, step.imm ? data(step) : nullptr); break;
    case Action::ACCEPT: mail.accept(results[step.a].value); break;
    case Action::RECEIVE: result = mail.receive(step.b, results[step.a]); break;
    case Action::BY_VALUE:
      if (step.b < mail.size())
        copy_labels(pointer(step.a), reinterpret_cast<char *>(mail[step.b].value.value),
                    results[step.c].value);
      else
        clear_labels(pointer(step.a), results[step.c].value);
      break;
    case Action::VARIADIC: label_variadic(*reinterpret_cast<VariadicList *>(pointer(step.a)), step.b); break;
    case Action::UNMODELLED:
      if (results[step.a].label)
        note(NoteKind::UNMODELLED, data(step));
      break;
    default: result = compute(step, results);
    }
  }
}

} // namespace symfleet

extern "C" __attribute__((preserve_most)) void __symfleet_replay(const symfleet::Step *steps,
                                                                 symfleet::Cell *cells) {
  symfleet::replay(steps, cells);
}

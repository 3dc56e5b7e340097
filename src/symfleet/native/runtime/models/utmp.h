// Login records, which glibc reads through a descriptor of its own.
#pragma once
#include "descriptors.h"
#include <utmp.h>
#include <utmpx.h>

namespace symfleet {

// Our own descriptor on the login file while that is the input, and the offset of the next record.
inline int login_fd = -1;
inline off_t login_offset;

inline int named_login_file(int result, const char *path) {
  KeepErrno keep;
  struct stat file;
  if (login_fd >= 0)
    close(login_fd);
  login_fd = !stat(path, &file) && is_input(file) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  login_offset = 0;
  return result;
}

// A search skips records, so the one that it returned is looked for in the file.
template <class Record> Record *next_login(Call &call, Record *record) {
  if (login_fd < 0)
    return cleared(record, record, sizeof(Record));
  KeepErrno keep;
  for (Record stored; call.decide(!(input_length() < login_offset + sizeof stored));) {
    login_offset += sizeof stored;
    if (record && pread(login_fd, &stored, sizeof stored, login_offset - sizeof stored) > 0 &&
        !memcmp(&stored, record, sizeof stored)) {
      label_input(record, login_offset - sizeof stored, sizeof stored);
      break;
    }
  }
  return record;
}

#define LOGIN_MODELS(x)                                                                                      \
  MODEL(int, utmp##x##name, (const char *path), named_login_file(utmp##x##name(path), path))                 \
  MODEL(void, setut##x##ent, (), login_offset = 0, setut##x##ent())                                          \
  MODEL(void, endut##x##ent, (), login_offset = 0, endut##x##ent())                                          \
  MODEL(utmp##x *, getut##x##ent, (), next_login(call, getut##x##ent()))                                     \
  MODEL(utmp##x *, getut##x##id, (const utmp##x *like), next_login(call, getut##x##id(like)))                \
  MODEL(utmp##x *, getut##x##line, (const utmp##x *like), next_login(call, getut##x##line(like)))
LOGIN_MODELS()
LOGIN_MODELS(x)
MODEL(int, getutent_r, (utmp * room, utmp **record), [&] {
  int failure = getutent_r(room, record);
  next_login(call, *record);
  return failure;
}())

} // namespace symfleet

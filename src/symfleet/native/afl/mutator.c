// The live channel's end inside afl-fuzz. It uses only the documented callbacks of a custom mutator.
//
// AFL++'s stage for custom mutators comes once an entry, which can be many seconds apart. So a find takes the
// place of one run of whatever stage is going, through the post-processor, and AFL++ judges and saves it as
// that run's input. Its name then says nothing of where it came from: the receipts do (corpus/receipts.py).

#include "counters.h"
#include "hints.h"
#include "log.h"
#include "openings.h"
#include "pinned.h"
#include "yield.h"

enum { SAVE_MILLISECONDS = 200 };
// A run that CmpLog loses can cost it a comparison, so finds first wait this long for havoc.
enum { PATIENCE_MILLISECONDS = 500 };
static const float MOST_PINNED_SHARE = 0.5f, MOST_HINTED_SHARE = 0.125f;

typedef enum { OTHER, HAVOC, HINTED, PINNED, DELIVERY } RunKind;

static char channel[PATH_MAX], instance[PATH_MAX];
static const char *own_name; // Empty if this instance keeps its finds to itself.
static bool saves_replacements, is_only_mutator;
static Log engine_log = {.name = "engine", .file = -1};
static Log peer_log = {.name = "peers", .file = -1};
static Openings openings;
static Yield yields[DELIVERY];
static uint64_t saved_at;

static RunKind being_made, last_run;
static Log *delivering;
static Pinned *pinned;
static Bytes draft;

static const char *variable(const char *name) { return getenv(name) ? getenv(name) : ""; }

void *afl_custom_init(void *afl, unsigned seed) {
  dice = seed;
  snprintf(channel, sizeof channel, "%s", variable("SYMFLEET_CHANNEL_FOLDER"));
  own_name = variable("SYMFLEET_CHANNEL_NAME");
  saves_replacements = !getenv("AFL_POST_PROCESS_KEEP_ORIGINAL");
  is_only_mutator = !strpbrk(variable("AFL_CUSTOM_MUTATOR_LIBRARY"), ";:,") && !getenv("AFL_PYTHON_MODULE");
  return afl;
}

void afl_custom_deinit(void *afl) {
  if (instance[0])
    save_counters(channel);
}

uint8_t afl_custom_queue_get(void *afl, const char *path) {
  if (!instance[0]) {
    snprintf(instance, sizeof instance, "%.*s", (int)(strrchr(path, '/') - path - strlen("/queue")), path);
    engine_log.caught_up = milliseconds();
    // `symfleet attach` leaves a link here.
    if (!channel[0])
      snprintf(channel, sizeof channel, "%s/.channel", instance);
  }
  begin_entry(&openings, path);
  return true;
}

uint8_t afl_custom_havoc_mutation_probability(void *afl) { return 100; }

// Leaves the run's first input in `draft`, unless it is plain havoc.
static RunKind begin_havoc_run(const uint8_t *data, size_t size, size_t max_size) {
  if (!saves_replacements || engine_log.has_next || peer_log.has_next)
    return HAVOC;
  if ((pinned = next_pinned()) && takes_turn(&yields[PINNED], &yields[HAVOC], MOST_PINNED_SHARE)) {
    assign(&draft, pinned->find.input.data, pinned->find.input.size);
    pinned->runs++;
    counters[PINNED_RUNS]++;
    return PINNED;
  }
  if (patches_seen && takes_turn(&yields[HINTED], &yields[HAVOC], MOST_HINTED_SHARE)) {
    assign(&draft, data, size);
    return apply_hint(&draft, max_size) ? HINTED : HAVOC;
  }
  return HAVOC;
}

// Called before each of the mutations that havoc stacks. Size 0 leaves the input as it is.
size_t afl_custom_havoc_mutation(void *afl, uint8_t *data, size_t size, uint8_t **out, size_t max_size) {
  bool replace = false;
  if (being_made == OTHER) {
    openings.path[0] = 0;
    being_made = begin_havoc_run(data, size, max_size);
    replace = being_made != HAVOC;
    if (openings.displaced && !replace) {
      repair_buffers(&openings, &draft, data, size);
      replace = true;
    }
    openings.displaced = NULL;
  } else if (being_made == PINNED) {
    replace = !keeps_solved_bytes(&pinned->find, data, size);
    if (!replace)
      assign(&draft, data, size);
  }
  *out = replace ? draft.data : data;
  return replace ? draft.size : 0;
}

static bool has_find(Log *log, uint64_t now) { return log_poll(log, channel, own_name, now); }

static const Bytes *deliver(Log *log) {
  const Header *header = &log->next.header;
  log->has_next = false;
  delivering = log;
  last_run = DELIVERY;
  counters[log == &engine_log ? DELIVERED : SHARED_DELIVERED]++;
  if (log == &engine_log)
    counters[SCANNED] = header->id + 1;
  if (header->uses & USE_HINTS && header->offsets)
    learn_hints(&log->next);
  return &log->next.input;
}

static const Bytes *replace_in_havoc(const uint8_t *data, size_t size, uint64_t now) {
  Log *log = has_find(&engine_log, now) ? &engine_log : has_find(&peer_log, now) ? &peer_log : NULL;
  if (log && last_run == HAVOC)
    return deliver(log);
  count_run(&yields[last_run]);
  return last_run == PINNED && !keeps_solved_bytes(&pinned->find, data, size) ? &draft : NULL;
}

static const Bytes *replace_elsewhere(const uint8_t *data, size_t size, uint64_t now) {
  if (data == openings.displaced) {
    repair_buffers(&openings, &draft, data, size);
    return &draft;
  }
  bool overdue = has_find(&engine_log, now) && now - engine_log.caught_up >= PATIENCE_MILLISECONDS;
  // Another mutator's replacements would swap the buffers too.
  if (!overdue || !is_only_mutator || openings.displaced) {
    openings.watched = NULL;
    return NULL;
  }
  if (!is_opening(&openings, data, size))
    return NULL;
  openings.displaced = data;
  counters[OUTSIDE_HAVOC]++;
  return deliver(&engine_log);
}

// Called before every run of the target.
size_t afl_custom_post_process(void *afl, uint8_t *data, size_t size, uint8_t **out) {
  const Bytes *replacement = NULL;
  last_run = being_made;
  being_made = OTHER;
  if (instance[0] && saves_replacements) {
    uint64_t now = milliseconds();
    replacement = (last_run == OTHER ? replace_elsewhere : replace_in_havoc)(data, size, now);
    if (now - saved_at >= SAVE_MILLISECONDS) {
      saved_at = now;
      save_counters(channel);
    }
  }
  *out = replacement ? replacement->data : data;
  return replacement ? replacement->size : size;
}

static void write_receipt(const char *name, const char *source, uint32_t id) {
  int file = open_in(instance, "channel_receipts", O_WRONLY | O_APPEND | O_CREAT);
  if (file < 0)
    return;
  dprintf(file, "1\t%s\t%s\t%06u\n", name, source, id);
  close(file);
}

static void note_import(const char *name, uint32_t id) {
  const Find *find = &delivering->next;
  write_receipt(name, find->header.source, find->header.id);
  counters[delivering == &engine_log ? IMPORTED : SHARED_IMPORTED]++;
  if (find->header.uses & USE_PINNED_HAVOC)
    pin(find, id);
}

static void note_own_find(const char *path, const char *name, uint32_t id) {
  yields[last_run].finds++;
  counters[HINT_FINDS] += last_run == HINTED;
  if (last_run == PINNED) {
    write_receipt(name, "", pinned->entry);
    reward(pinned);
    counters[PINNED_FINDS]++;
  }
  if (!own_name[0])
    return;
  static Bytes input;
  read_input(&input, path);
  if (input.size) {
    log_append(channel, &peer_log, own_name, id, input);
    counters[SHARED]++;
  }
}

// Called when the last run's input has been saved. False says that the file is unchanged.
uint8_t afl_custom_queue_new_entry(void *afl, const char *path, const char *parent) {
  const char *name = strrchr(path, '/') + 1;
  unsigned id = 0;
  sscanf(name, "id:%u", &id);
  if (last_run == DELIVERY)
    note_import(name, id);
  else if (instance[0] && !strstr(name, ",sync:"))
    note_own_find(path, name, id);
  return false;
}

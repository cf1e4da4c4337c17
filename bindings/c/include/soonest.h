// soonest: fast event queues. Events come out by time, then by priority, then in the order of adding.
//
// A call that fails says why in its status and in `soonest_last_error`, and adds or removes nothing.
//
// Any pointer may be null: that is an error, unless the function gives it a meaning or the array is
// empty. Every other pointer must be valid: a queue is not yet freed, an array is as long as it is
// said to be, a string ends in a zero, and no two arguments overlap.
//
// A queue or an agenda may move between threads, but only one may use it at a time.

#ifndef SOONEST_H
#define SOONEST_H

// cbindgen makes this file from the Rust source. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The priority that comes after all others.
#define SOONEST_LOWEST_PRIORITY 4294967295

// What came of a call.
typedef enum soonest_status {
  // It did what was asked.
  SOONEST_STATUS_OK = 0,
  // There is no event, or none that is due. This is not an error, and sets no message.
  SOONEST_STATUS_NO_EVENT = 1,
  // The handle's event has been removed or cancelled, or was never in this agenda.
  SOONEST_STATUS_STALE_HANDLE = 2,
  // A pointer that is needed is null.
  SOONEST_STATUS_NULL_POINTER = 3,
  // A time is NaN.
  SOONEST_STATUS_NOT_A_NUMBER = 4,
  // No backend has that name.
  SOONEST_STATUS_UNKNOWN_BACKEND = 5,
  // No type of time has that number.
  SOONEST_STATUS_UNKNOWN_TIME_TYPE = 6,
  // There is no room for so many events.
  SOONEST_STATUS_NO_ROOM = 7,
  // The trace could not be created or written.
  SOONEST_STATUS_TRACE_FAILED = 8,
  // The library met one of its limits, or has a fault.
  SOONEST_STATUS_PANIC = 9,
  // A time or a priority does not fit its type. Only the C++ header reports this.
  SOONEST_STATUS_OUT_OF_RANGE = 10,
} soonest_status;

// Which member of `soonest_time` a queue or an agenda reads and writes.
typedef enum soonest_time_type {
  // Any `uint64_t`.
  SOONEST_TIME_TYPE_U64 = 0,
  // Any `int64_t`.
  SOONEST_TIME_TYPE_I64 = 1,
  // Any `double` but NaN. `-0.0` is the same time as `0.0`, and comes back as `0.0`.
  SOONEST_TIME_TYPE_F64 = 2,
} soonest_time_type;

// A queue whose events can be looked up, moved and cancelled by a handle.
typedef struct soonest_agenda soonest_agenda;

// Events in order: by time, then by priority, then in the order of adding.
typedef struct soonest_queue soonest_queue;

// What can be chosen for a new queue or agenda. All zeros are the defaults.
typedef struct soonest_options {
  // A `soonest_time_type`.
  uint32_t time_type;
  // Says that payloads are addresses which the program reads when their events come out. A large
  // queue then has the processor fetch them a few events ahead. A wrong address does no harm.
  bool prefetch;
  // "radix", "calendar", "heap" or "skiplist". Null or empty means radix.
  const char *backend;
  // A file to record a trace in, gzip'd if its name ends in ".gz". Null or empty means none.
  const char *trace;
} soonest_options;

// When an event is due. Use the member that `soonest_options.time_type` names.
typedef union soonest_time {
  // For `SOONEST_TIME_TYPE_U64`.
  uint64_t u64;
  // For `SOONEST_TIME_TYPE_I64`.
  int64_t i64;
  // For `SOONEST_TIME_TYPE_F64`.
  double f64;
} soonest_time;

// An event. The library keeps its tag and its payload, and gives them back unchanged.
typedef struct soonest_event {
  // When it is due.
  union soonest_time time;
  // Its place among the events of that time: the smaller number comes first.
  uint32_t priority;
  // Any 32 bits, such as the kind of event.
  uint32_t tag;
  // Any 64 bits, such as an index, or a pointer cast to `uintptr_t`.
  uint64_t payload;
} soonest_event;

// Names one event of one agenda, until it is removed or cancelled. After that it is stale for good,
// as is a handle of all zeros.
typedef struct soonest_handle {
  // The lower half of its bits.
  uint64_t low;
  // The upper half of its bits.
  uint64_t high;
} soonest_handle;

// Is called with an event that was cleared away, to free what its payload owns.
typedef void (*soonest_release)(const struct soonest_event *event, void *context);

// Is called with a pending event, and answers what the function that takes it says.
typedef bool (*soonest_predicate)(const struct soonest_event *event, void *context);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// As `soonest_queue_new`.
enum soonest_status soonest_agenda_new(const struct soonest_options *options,
                                       struct soonest_agenda **agenda);

// As `soonest_queue_free`.
void soonest_agenda_free(struct soonest_agenda *agenda);

// Tells the number of pending events.
enum soonest_status soonest_agenda_size(const struct soonest_agenda *agenda, size_t *size);

// As `soonest_queue_reserve`.
enum soonest_status soonest_agenda_reserve(struct soonest_agenda *agenda, size_t additional);

// Adds an event, after all others of its time and priority, and tells its handle.
enum soonest_status soonest_agenda_add(struct soonest_agenda *agenda,
                                       const struct soonest_event *event,
                                       struct soonest_handle *handle);

// As `soonest_queue_add_many`, and writes `count` handles.
enum soonest_status soonest_agenda_add_many(struct soonest_agenda *agenda,
                                            const struct soonest_event *events,
                                            size_t count,
                                            struct soonest_handle *handles);

// Copies the handle's event, and leaves it in the agenda.
enum soonest_status soonest_agenda_get(const struct soonest_agenda *agenda,
                                       struct soonest_handle handle,
                                       struct soonest_event *event);

// Cancels the handle's event, and gives it back unless `event` is null.
enum soonest_status soonest_agenda_cancel(struct soonest_agenda *agenda,
                                          struct soonest_handle handle,
                                          struct soonest_event *event);

// Moves the handle's event to `time`, where it goes last among its ties. It keeps its handle, and
// also its priority if `priority` is null.
enum soonest_status soonest_agenda_reschedule(struct soonest_agenda *agenda,
                                              struct soonest_handle handle,
                                              union soonest_time time,
                                              const uint32_t *priority);

// As `soonest_queue_peek`.
enum soonest_status soonest_agenda_peek(const struct soonest_agenda *agenda,
                                        struct soonest_event *event);

// As `soonest_queue_remove_first`.
enum soonest_status soonest_agenda_remove_first(struct soonest_agenda *agenda,
                                                struct soonest_event *event);

// As `soonest_queue_remove_due`.
enum soonest_status soonest_agenda_remove_due(struct soonest_agenda *agenda,
                                              union soonest_time now,
                                              struct soonest_event *event);

// As `soonest_queue_remove_many`.
enum soonest_status soonest_agenda_remove_many(struct soonest_agenda *agenda,
                                               struct soonest_event *events,
                                               size_t capacity,
                                               size_t *count);

// As `soonest_queue_clear`.
enum soonest_status soonest_agenda_clear(struct soonest_agenda *agenda,
                                         soonest_release release,
                                         void *context);

// As `soonest_queue_for_each`.
enum soonest_status soonest_agenda_for_each(const struct soonest_agenda *agenda,
                                            soonest_predicate visit,
                                            void *context);

// As `soonest_queue_erase_if`.
enum soonest_status soonest_agenda_erase_if(struct soonest_agenda *agenda,
                                            soonest_predicate erase,
                                            soonest_release release,
                                            void *context);

// As `soonest_queue_shrink_to_fit`. Handles stay good.
enum soonest_status soonest_agenda_shrink_to_fit(struct soonest_agenda *agenda);

// As `soonest_queue_finish_trace`.
enum soonest_status soonest_agenda_finish_trace(struct soonest_agenda *agenda);

// Makes an empty queue, or sets `*queue` to null. A null `options` means the defaults.
enum soonest_status soonest_queue_new(const struct soonest_options *options,
                                      struct soonest_queue **queue);

// Frees a queue, unless it is null. This finishes its trace, and prints any error of that to
// standard error.
void soonest_queue_free(struct soonest_queue *queue);

// Tells the number of events.
enum soonest_status soonest_queue_size(const struct soonest_queue *queue, size_t *size);

// Allocates the room for `additional` more events.
enum soonest_status soonest_queue_reserve(struct soonest_queue *queue, size_t additional);

// Adds an event, after all others of its time and priority.
enum soonest_status soonest_queue_add(struct soonest_queue *queue,
                                      const struct soonest_event *event);

// Adds `count` events in turn, or none of them if one has a time that is NaN.
enum soonest_status soonest_queue_add_many(struct soonest_queue *queue,
                                           const struct soonest_event *events,
                                           size_t count);

// Copies the first event, and leaves it in the queue.
enum soonest_status soonest_queue_peek(const struct soonest_queue *queue,
                                       struct soonest_event *event);

// Copies the first few events in order, and tells how many: those that cost nothing to know, up to
// `capacity`. With room for one, there is at least one unless the queue is empty.
enum soonest_status soonest_queue_upcoming(const struct soonest_queue *queue,
                                           struct soonest_event *events,
                                           size_t capacity,
                                           size_t *count);

// Removes the first event.
enum soonest_status soonest_queue_remove_first(struct soonest_queue *queue,
                                               struct soonest_event *event);

// Removes the first event, if its time is `now` or earlier.
enum soonest_status soonest_queue_remove_due(struct soonest_queue *queue,
                                             union soonest_time now,
                                             struct soonest_event *event);

// Removes the first `capacity` events in order, or all if there are fewer, and tells how many.
enum soonest_status soonest_queue_remove_many(struct soonest_queue *queue,
                                              struct soonest_event *events,
                                              size_t capacity,
                                              size_t *count);

// Removes every event. Then it calls `release`, unless that is null, with each of them in any order
// and with `context`. The function may use the queue.
enum soonest_status soonest_queue_clear(struct soonest_queue *queue,
                                        soonest_release release,
                                        void *context);

// Calls `visit` with each event in order, and with `context`, until it returns false. It works on a
// copy of the events, so the function may use the queue. O(n log n).
enum soonest_status soonest_queue_for_each(const struct soonest_queue *queue,
                                           soonest_predicate visit,
                                           void *context);

// Removes each event for which `erase` returns true. That is called once for each, in any order, and
// must not use the queue. Then `release` is called as by `soonest_queue_clear`. Both get `context`.
// O(n).
enum soonest_status soonest_queue_erase_if(struct soonest_queue *queue,
                                           soonest_predicate erase,
                                           soonest_release release,
                                           void *context);

// Gives back the memory that the present events do not need.
enum soonest_status soonest_queue_shrink_to_fit(struct soonest_queue *queue);

// Ends the trace, if there is one, and fails if any of it could not be written. The queue works on.
enum soonest_status soonest_queue_finish_trace(struct soonest_queue *queue);

// The cause of this thread's last error, or an empty string. It is never null, and is valid until
// the thread's next error.
const char *soonest_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SOONEST_H */

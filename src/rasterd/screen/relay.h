// Carries input from the loop to the gestures on the render thread, and their events back to clients.
#pragma once

#include "display/displays.h"
#include "protocol/protocol.h"
#include "rasterd/config/options.h"
#include "rasterd/screen/blanking.h"
#include "rasterd/screen/desk.h"

// `wake` is called from the loop when there is work.
// Returns NULL with `error` set.
struct relay *relay_create(sd_event *loop, const struct options *options, struct blanking *blanking,
	sd_event_handler_t wake, void *context, struct error *error);
// No task may be running, and the frame is still there. Takes NULL.
void relay_destroy(struct relay *relay);
// The seat is NULL when headless, and then no device is opened.
void relay_start(struct relay *relay, struct protocol *protocol, struct seat *seat);
// Opens or closes the input devices, as the seat is now.
void relay_follow_seat(struct relay *relay);
void relay_follow_desk(struct relay *relay, const struct desk *desk);
// Follows the options' new values.
void relay_configure(struct relay *relay);

struct input *relay_input(const struct relay *relay);
// As for protocol_screen.
void relay_ask(struct relay *relay, frame_question *question, const json_t *params, json_t **answer);
// Whether input waits for a task.
bool relay_has_work(const struct relay *relay);
// Whether the display lacks what the pointer or a gesture has done.
bool relay_wants_frame(const struct relay *relay);

// The steps of each task. The first and last are on the loop's thread, and the others on the render thread.

void relay_hand_over(struct relay *relay);
// In place of frame_update().
uint64_t relay_update(struct relay *relay, struct frame *frame, uint64_t time_ns);
// It also adds the cursor to the job.
void relay_run_gestures(struct relay *relay, struct frame *frame, struct frame_job *job);
void relay_answer(struct relay *relay, struct frame *frame);
void relay_take_back(struct relay *relay, bool is_presented);

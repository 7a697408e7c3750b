#include "gesture/contact.h"

#define SLOP_PIXELS 10.0F
#define SLOWEST_FLICK 50.0 // in pixels a second, like the next
#define FASTEST_FLICK 8000.0
enum { FLICK_WINDOW_NS = 80000000, SHORTEST_FLICK_NS = 4000000 };

void contact_begin(struct contact *contact, int finger, struct point at, uint64_t time_ns) {
	*contact = (struct contact){ .finger = finger, .start = at, .followed = at };
	contact_move(contact, at, time_ns);
}

void contact_move(struct contact *contact, struct point at, uint64_t time_ns) {
	const size_t next = contact->sample_count++ % CONTACT_SAMPLES;
	contact->at = contact->samples[next].at = at;
	contact->samples[next].time_ns = time_ns;
}

static uint64_t latest_time(const struct contact *contact) {
	return contact->samples[(contact->sample_count - 1) % CONTACT_SAMPLES].time_ns;
}

struct point contact_travel(const struct contact *contact) {
	return (struct point){ contact->at.x - contact->start.x, contact->at.y - contact->start.y };
}

bool contact_has_left_start(const struct contact *contact) {
	const struct point travel = contact_travel(contact);
	return hypotf(travel.x, travel.y) >= SLOP_PIXELS;
}

bool contact_pinches(const struct contact *one, const struct contact *other) {
	const float before = hypotf(one->start.x - other->start.x, one->start.y - other->start.y);
	return fabsf(hypotf(one->at.x - other->at.x, one->at.y - other->at.y) - before) >= SLOP_PIXELS;
}

struct point contact_velocity(const struct contact *contact) {
	const uint64_t end_ns = latest_time(contact);
	struct point from = contact->at;
	uint64_t span_ns = 0;
	for (size_t i = 0; i < MIN(contact->sample_count, (size_t)CONTACT_SAMPLES); i++) {
		const uint64_t age_ns = end_ns - contact->samples[i].time_ns;
		if (age_ns <= FLICK_WINDOW_NS && age_ns > span_ns) {
			span_ns = age_ns;
			from = contact->samples[i].at;
		}
	}
	const struct point moved = { contact->at.x - from.x, contact->at.y - from.y };
	const double distance = hypotf(moved.x, moved.y);
	const double speed = span_ns < SHORTEST_FLICK_NS ? 0 : distance * 1e9 / (double)span_ns;
	const float factor = speed < SLOWEST_FLICK ? 0 : (float)(MIN(speed, FASTEST_FLICK) / distance);
	return (struct point){ moved.x * factor, moved.y * factor };
}

void contact_forget_velocity(struct contact *contact) {
	const uint64_t time_ns = latest_time(contact);
	contact->sample_count = 0;
	contact_move(contact, contact->at, time_ns);
}

// Takes over `extra`, which may be NULL.
static void announce(const struct contact *contact, enum news_kind kind, json_t *extra, struct array *news) {
	const bool is_pointer = contact->finger == CONTACT_POINTER;
	json_t *params = json_copy(contact->names);
	json_object_update_new(params,
		json_pack("{s:o, s:o, s:o, s:s, s:i, s:f}", "x", float_write(contact->at.x), "y",
			float_write(contact->at.y), "local", describe_local(subject_of(contact->node), contact->at),
			"source", is_pointer ? "pointer" : "touch", "slot",
			is_pointer ? 0 : contact->finger % INPUT_MAX_SLOTS, "time",
			round((double)latest_time(contact) / 1e3) / 1e6));
	json_object_update_new(params, extra);
	news_add(news, kind, params);
}

static void leave_node(struct contact *contact) {
	json_decref(contact->names);
	contact->names = NULL;
	bookmark_finish(&contact->bookmark);
	contact->state = CONTACT_UP;
}

void contact_press(struct contact *contact, const struct hit *hit, struct spot node, struct array *news) {
	if (!bookmark_set(&contact->bookmark, node)) {
		leave_node(contact);
		return;
	}
	contact->state = CONTACT_PRESSING;
	contact->node = node;
	contact->names = describe_hit(hit);
	contact->is_inside = true;
	announce(contact, NEWS_PRESS, NULL, news);
}

void contact_drag(struct contact *contact, struct array *news) {
	const struct point travel = contact_travel(contact);
	contact->state = CONTACT_DRAGGING;
	announce(contact, NEWS_DRAG,
		json_pack("{s:o, s:o}", "dx", float_write(travel.x), "dy", float_write(travel.y)), news);
}

static bool lands_inside(const struct contact *contact, struct painting *painting, struct point at) {
	const struct spot button = button_of(contact->node);
	const struct spot under = hit_find(painting, NULL, at).spot;
	return contact->node.page ? spot_is_within(under, button.page ? button : contact->node) : !under.page;
}

// A finger that rolls just over the edge is still on the node.
void contact_check_inside(struct contact *contact, struct painting *painting) {
	contact->is_inside = lands_inside(contact, painting, contact->at) ||
		(contact->state == CONTACT_PRESSING && lands_inside(contact, painting, contact->start));
}

void contact_release(struct contact *contact, struct painting *painting, struct array *news) {
	contact_check_inside(contact, painting);
	announce(contact, NEWS_RELEASE, json_pack("{s:b}", "inside", contact->is_inside), news);
	if (contact->is_inside && (contact->state == CONTACT_PRESSING || button_of(contact->node).page)) {
		announce(contact, NEWS_TAP, NULL, news);
	}
	leave_node(contact);
}

void contact_cancel(struct contact *contact, struct array *news) {
	if (contact_is_on_node(contact)) {
		announce(contact, NEWS_CANCEL, NULL, news);
	}
	leave_node(contact);
}

bool contact_refresh(struct contact *contact, struct painting *painting) {
	const bool had_node = contact->node.page;
	contact->node = bookmark_follow(&contact->bookmark, painting);
	return contact->node.page || !had_node;
}
